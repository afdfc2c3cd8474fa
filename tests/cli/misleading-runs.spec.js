// Builds and tools whose first run would give a wrong verdict.
import fs from "node:fs";

import { expect, test } from "./fixpick.js";
import { CHECK, FIX, INVOICE, check, diffOf, runTools, script, verdicts } from "./shop.js";

const junitTest = (name, body) => ({
  [`shop/test/shop/${name}.java`]: `package shop; public class ${name} { @org.junit.Test public void holds() throws Exception { ${body} } }`,
});

test.beforeEach(({ folder }) => {
  folder.addShop();
  folder.write({ "fix.diff": diffOf(folder, "return net;", "return gross;") });
});
test.slow();

test("with chosen targets, Maven and Gradle are told to go on after a red test, but not to publish", ({ folder }) => {
  const options = (goal) => {
    folder.run(check("fix.diff --target InvoiceTest", `echo ${goal} "$MAVEN_OPTS $GRADLE_OPTS" > ${folder.path("options")}; ${CHECK}`));
    return folder.read("options");
  };
  expect(options("test")).toMatch(/-Dmaven.test.failure.ignore=true.*-Dorg.gradle.continue=true/);
  expect(options("deploy")).not.toContain("failure.ignore");
});

test("a red test that only the fix lets the command reach is not held against it", ({ folder }) => {
  const { patches } = folder.json(check("fix.diff --target InvoiceTest", `${CHECK} && ./check.sh shop.BasketTest`), { status: 2 });
  expect(patches).toMatchObject([{ verdict: "inconclusive", reason: expect.stringContaining("shop.BasketTest#") }]);
});

test("the old class of a deleted source is gone too", ({ folder }) => {
  folder.write({ "shop/src/shop/Due.java": "package shop; class Due {}\n", ...junitTest("DueTest", "new Due();") });
  const build = 'mkdir -p out && javac -cp "out:$JUNIT_CLASSPATH" -d out src/shop/*.java test/shop/DueTest.java test/shop/InvoiceTest.java';
  folder.exec("sh", ["-c", `cd shop && ${build}`]);
  folder.write({ "deletes.diff": `${folder.read("fix.diff")}--- a/src/shop/Due.java\n+++ /dev/null\n@@ -1 +0,0 @@\n-package shop; class Due {}\n` });
  const command = `${build} && java -cp "out:$JUNIT_CLASSPATH" org.junit.runner.JUnitCore shop.InvoiceTest shop.DueTest`;
  expect(verdicts(folder.json(check("deletes.diff", command), { status: 1 }))).toEqual(["no_compile"]);
});

test("tests that run from an old jar, or in the user's own folder, are inconclusive", ({ folder }) => {
  folder.write({ "elsewhere.sh": `cd "$(dirname "$0")/shop" && ${CHECK}` });
  expect(verdicts(folder.json(check("fix.diff", `sh ${folder.path("elsewhere.sh")}`), { status: 2 }))).toEqual(["inconclusive"]);
  folder.exec("sh", ["-c", "cd shop && jar cf app.jar -C build . && rm -r build"]);
  const fromJar = 'java -cp "app.jar:$JUNIT_CLASSPATH" org.junit.runner.JUnitCore shop.InvoiceTest';
  expect(verdicts(folder.json(check("fix.diff", fromJar), { status: 2 }))).toEqual(["inconclusive"]);
});

test("a test that passes only once is flaky, and one that reads outside the project is refused", ({ folder }) => {
  folder.write(junitTest("OnceTest", `org.junit.Assert.assertTrue(new java.io.File("${folder.path("left")}").mkdir());`));
  const { patches } = folder.json(check("fix.diff", `${CHECK} shop.OnceTest`), { status: 2 });
  expect(patches).toMatchObject([{ verdict: "inconclusive", flaky: ["shop.OnceTest#holds"] }]);
  folder.write({ "data.txt": "", ...junitTest("DataTest", 'new java.io.FileReader("../data.txt").close();') });
  expect(folder.refusal(check("fix.diff", `${CHECK} shop.DataTest`))).toContain("../data.txt, which is outside the project");
});

test("a patch that skips the tests fails, and commands that share no failing test are refused", ({ folder }) => {
  folder.write({ "skips.diff": diffOf(folder, "return net;", "org.junit.Assume.assumeTrue(false); return net;") });
  expect(verdicts(folder.json(check("skips.diff"), { status: 1 }))).toEqual(["fails"]);
  expect(folder.refusal([...check("fix.diff", "./check.sh shop.BasketTest"), "--failing-test", CHECK])).toContain("share no failing test");
});

test("the default time limit grows when the fix lets the command get further", ({ folder }) => {
  const slowOnce = `{ [ -e ${folder.path("waited")} ] || { touch ${folder.path("waited")}; sleep 600; }; }`;
  expect(verdicts(folder.json(check("fix.diff", `${CHECK} && ${slowOnce}`)))).toEqual(["passes"]);
});

const TOOLS = [
  ["leaves a backup among the sources", script(`mkdir src/shop/backup; cp "$2" src/shop/backup; ${FIX}`)],
  ["writes a diff and exits as if it had none", { ...script(`sed 's/return net;/return gross;/' "$2" | diff -u "$2" - > "$3"`), failed_exit_codes: [1] }],
  ["writes a diff and runs out of time", { ...script('cp "$1/fix.diff" "$3"; sleep 600'), timeout: 3 }],
];
for (const [name, tool] of TOOLS) {
  test(`the fix of a tool that ${name} counts`, ({ folder }) => {
    expect(folder.json(runTools(folder, { Tool: tool })).fixed_by).toBe("Tool");
  });
}

test("an edit that replaces a link to a source counts, and --retry-failed runs a failed tool again", ({ folder }) => {
  fs.mkdirSync(folder.path("shop/shared"));
  fs.renameSync(folder.path(`shop/${INVOICE}`), folder.path("shop/shared/Invoice.java"));
  fs.symlinkSync("../../shared/Invoice.java", folder.path(`shop/${INVOICE}`));
  folder.run(runTools(folder, { Tool: script("true") }), { status: 1 });
  const command = runTools(folder, { Tool: script(FIX.replaceAll('"$2"', INVOICE)) });
  folder.run(command, { status: 1 });
  expect(folder.json(`${command} --retry-failed`).fixed_by).toBe("Tool");
  expect(folder.attempts("mine.json")).toEqual(["Shop_1 Tool plausible"]);
});

test("a context diff is no evidence against its maker", ({ folder }) => {
  const fixed = folder.read(`shop/${INVOICE}`).replace("return net;", "return gross;");
  folder.write({ "context.diff": folder.exec("diff", ["-c", `shop/${INVOICE}`, "-"], { input: fixed, status: 1 }).stdout });
  folder.write({ "utf-16.diff": Buffer.from(`\ufeff${folder.read("context.diff")}`, "utf16le") });
  for (const diff of ["context.diff", "utf-16.diff"]) {
    expect(verdicts(folder.json(check(diff), { status: 2 })), diff).toEqual(["inconclusive"]);
  }
});
