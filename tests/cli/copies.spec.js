// What the private copy of a project holds.
import fs from "node:fs";

import { addedLines, expect, test } from "./fixpick.js";
import { CHECK, check, diffOf, repair, runTools, script, verdicts } from "./shop.js";

const ANT = "ant -Dtest=shop.InvoiceTest";

test.beforeEach(({ folder }) => folder.addShop());

test("a link within the project leads to the patched file", ({ folder }) => {
  fs.renameSync(folder.path("shop/src"), folder.path("shop/code"));
  fs.symlinkSync(folder.path("shop/code"), folder.path("shop/src"));
  const { patches } = folder.json(repair("shop/src/shop/Invoice.java:16"));
  expect([patches[0].file, addedLines(patches[0].diff)]).toEqual(["code/shop/Invoice.java", ["return gross;"]]);
});

test("no write through a link that leaves the project reaches the user's files", ({ folder }) => {
  fs.renameSync(folder.path("shop/src"), folder.path("shared"));
  fs.symlinkSync("../shared", folder.path("shop/src"));
  fs.symlinkSync("..", folder.path("shop/parent"));
  const before = folder.snapshot("shared");
  const Fixes = script(`sed 's/return net;/return gross;/' "$2" > edited && cat edited > "$2"`);
  expect(folder.json(runTools(folder, { Fixes })).fixed_by).toBe("Fixes");
  expect(folder.snapshot("shared")).toEqual(before);
});

test("a changed constant reaches the classes that inlined it, whatever their times", ({ folder }) => {
  const invoice = "shop/src/shop/Invoice.java";
  folder.write({
    "shop/.gitignore": "",
    "shop/src/shop/Rates.java": "package shop;\nclass Rates {\n  static final int TAXED = 0;\n}\n",
    [invoice]: folder.read(invoice).replace("return net;", "return net + Rates.TAXED * tax;"),
  });
  folder.exec("sh", ["-c", `cd shop && ${ANT}`], { status: 1 });
  const tomorrow = new Date(Date.now() + 86_400_000);
  fs.utimesSync(folder.path("shop/build/shop/Invoice.class"), tomorrow, tomorrow);
  const taxed = (factor) => diffOf(folder, "TAXED = 0", `TAXED = ${factor}`, "src/shop/Rates.java");
  folder.write({ "1.diff": taxed(1), "2.diff": taxed(2) });
  expect(verdicts(folder.json(check("1.diff 2.diff", ANT)))).toEqual(["passes", "fails"]);
});

test("ignored caches and build output stay behind, and other ignored files come along", ({ folder }) => {
  folder.write({
    "shop/.gitignore": "build\n.idea\nlib\n",
    "shop/build/old.txt": "",
    "shop/.idea/workspace.xml": "",
    "shop/lib/needed.jar": "",
    "fix.diff": diffOf(folder, "return net;", "return gross;"),
  });
  folder.run(check("fix.diff", `ls -A > ${folder.path("seen")}; ${ANT}`));
  expect(folder.read("seen").trim().split("\n").sort()).toEqual([".gitignore", "bugs.json", "build.xml", "check.sh", "lib", "src", "test"]);
});

test("an ignored folder that the tests turn out to need is copied after all", ({ folder }) => {
  folder.write({ "shop/.gitignore": ".cache\n", "shop/.cache/setup.sh": "", "fix.diff": diffOf(folder, "return net;", "return gross;") });
  expect(verdicts(folder.json(check("fix.diff", `cat .cache/setup.sh && ${CHECK}`)))).toEqual(["passes"]);
});

test("what one patch added or its tests left does not help the next", ({ folder }) => {
  const usesDue = diffOf(folder, "return net;", "return Due.of(gross);");
  const addsDue = "--- /dev/null\n+++ b/src/shop/Due.java\n@@ -0,0 +1 @@\n+package shop; class Due { static int of(int n) { return n; } }\n";
  folder.write({ "1.diff": usesDue + addsDue, "2.diff": usesDue });
  expect(verdicts(folder.json(check("1.diff 2.diff", ANT)))).toEqual(["passes", "no_compile"]);
});
