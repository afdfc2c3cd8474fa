// `fixpick check`: the verdicts, under javac and JUnit.
import fs from "node:fs";

import { expect, test } from "./fixpick.js";
import { CHECK, INVOICE, check, diffOf, verdicts } from "./shop.js";

const fix = (folder) => diffOf(folder, "return net;", "return gross;");

test.beforeEach(({ folder }) => folder.addShop());

test("each of the verdicts", ({ folder }) => {
  folder.write({
    "patches/1.diff": fix(folder).replace("a/src", "/home/me/shop/src").replace("b/src", "src").replaceAll("\n", "\r\n"),
    "patches/2.diff": diffOf(folder, "return net;", "return tax;"),
    "patches/3.diff": diffOf(folder, "return net;", "return total;"),
    "patches/4.diff": fix(folder).replace("-        return net;", "-        return 0;"),
    "patches/5.diff": diffOf(folder, "return net;", "System.exit(0); return net;"),
    "patches/6.diff": diffOf(folder, "return net;", "while (net != -1) {} return net;"),
    "patches/7.diff": diffOf(folder, "return net;", "Runtime.getRuntime().halt(137); return net;"),
  });
  const result = folder.json(check("patches --timeout 15"));
  expect(verdicts(result)).toEqual(["passes", "fails", "no_compile", "not_applied", "fails", "fails", "inconclusive"]);
  expect(result.patches[1]).toMatchObject({ file: "patches/2.diff", failing_targets: result.targets, broken_tests: ["shop.InvoiceTest#isNetWithoutTax"] });
  expect(folder.run(check("patches/2.diff"), { status: 1 }).stdout).toMatch(/2\.diff +fails +tests that fail: shop\.InvoiceTest#/);
});

test("other red tests may stay red, and a green one may not turn", ({ folder }) => {
  const green = `package shop;
    public class ShippingTest { @org.junit.Test public void loads() { new Shipping(); } }`;
  folder.write({ "shop/test/shop/ShippingTest.java": green });
  const breaks = diffOf(folder, "class Shipping {", 'class Shipping { static int rate = Integer.parseInt("");', "src/shop/Shipping.java");
  folder.write({ "fix.diff": fix(folder), "breaks.diff": fix(folder) + breaks });
  const all = `${CHECK} shop.BasketTest shop.ShippingTest`;
  const result = folder.json(check("fix.diff breaks.diff --target InvoiceTest", all));
  expect(result.patches).toMatchObject([{ verdict: "passes" }, { verdict: "fails", broken_tests: ["shop.ShippingTest#loads"] }]);
  expect(result.already_red).toEqual([expect.stringContaining("shop.BasketTest#")]);
  expect(verdicts(folder.json([...check("fix.diff", all), "--failing-test", CHECK]))).toEqual(["passes"]);
  expect(verdicts(folder.json(check("fix.diff", all), { status: 1 }))).toEqual(["fails"]);
  expect(folder.refusal(check("fix.diff --target ShippingTest#loads", all))).toContain("does not fail without a patch");
});

test("a patch may touch main sources only, by where they live", ({ folder }) => {
  const adding = (path) => `--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+// new\n`;
  folder.write({ [`shop/${INVOICE}`]: folder.read(`shop/${INVOICE}`).replace("package shop;", "package shop;\nimport org.junit.Rule;") });
  const others = [
    diffOf(folder, "set -eu", "exit 0", "check.sh"),
    diffOf(folder, 'failonerror="true"', "", "build.xml"),
    diffOf(folder, "@Test", "", "test/shop/InvoiceTest.java"),
    ...["test/shop/expected.txt", "src/shop/DueTest.java", "src/org/junit/Assert.java", ".mvn/Hook.java"].map(adding),
  ];
  others.forEach((other, index) => folder.write({ [`patches/${index}.diff`]: fix(folder) + other }));
  folder.write({ "fix.diff": fix(folder) });
  const result = folder.json(check("fix.diff patches"));
  expect(verdicts(result)).toEqual(["passes", ...others.map(() => "not_applied")]);
  expect(result.patches[1].reason).toBe("check.sh is not a main source, and a patch may change main sources only.");
});

test("a command that exits 0 although tests fail is judged by its tests", ({ folder }) => {
  folder.write({ "fix.diff": fix(folder), "wrong.diff": diffOf(folder, "return net;", "return tax;") });
  expect(verdicts(folder.json(check("wrong.diff fix.diff", `${CHECK}; true`)))).toEqual(["fails", "passes"]);
});

test("a command that exits 0 although nothing compiled passes no patch", ({ folder }) => {
  folder.write({ "garbled.diff": diffOf(folder, "return net;", "return total;") });
  expect(verdicts(folder.json(check("garbled.diff", `${CHECK}; true`), { status: 1 }))).toEqual(["no_compile"]);
});

test("a pass that does not repeat is inconclusive, and the flaky test is named", ({ folder }) => {
  const passesOnRun = (run) => `package shop;
    import java.nio.file.*;
    public class LuckTest {
      @org.junit.Test public void holds() throws Exception {
        Path runs = Files.write(Paths.get("${folder.path("runs")}"), new byte[1], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        org.junit.Assert.assertTrue(Files.size(runs) ${run});
      }
    }`;
  folder.write({ "any.diff": diffOf(folder, "return net;", "return tax;"), "fix.diff": fix(folder) });
  const cases = [
    ["== 2", "any.diff", "shop.LuckTest", "inconclusive"],
    ["> 1", "any.diff", "shop.LuckTest", "inconclusive"],
    ["!= 2", "fix.diff", "shop.LuckTest shop.InvoiceTest", "passes"],
  ];
  for (const [run, patch, classes, verdict] of cases) {
    fs.rmSync(folder.path("runs"), { force: true });
    folder.write({ "shop/test/shop/LuckTest.java": passesOnRun(run) });
    const { patches } = folder.json(check(patch, `./check.sh ${classes}`), { status: verdict === "passes" ? 0 : 2 });
    expect(patches, run).toMatchObject([{ verdict, flaky: ["shop.LuckTest#holds"] }]);
  }
});

test("a command that runs classes built earlier is inconclusive", ({ folder }) => {
  folder.write({ "fix.diff": fix(folder) });
  folder.exec("sh", ["-c", `cd shop && ${CHECK}`], { status: 1 });
  const stale = 'java -cp "build:$JUNIT_CLASSPATH" org.junit.runner.JUnitCore shop.InvoiceTest';
  expect(folder.json(check("fix.diff", stale), { status: 2 }).patches).toMatchObject([{ verdict: "inconclusive", reason: expect.stringContaining("built earlier") }]);
});
