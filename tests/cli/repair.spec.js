// `fixpick repair` on the shop project, with javac and JUnit.
import fs from "node:fs";

import { SHOP, addedLines, expect, test } from "./fixpick.js";
import { BUG, repair } from "./shop.js";

const BUGS = JSON.parse(fs.readFileSync(`${SHOP}/bugs.json`, "utf8"));

test.beforeEach(({ folder }) => folder.addShop());
// Each wrong candidate takes a compiler and a JVM.
test.slow();

for (const bug of BUGS) {
  test(`${bug.schema} repairs ${bug.file}, and leaves the project as it was`, ({ folder }) => {
    const before = folder.snapshot("shop");
    const { patches, targets } = folder.json(repair(`shop/${bug.file}:${bug.line}`, `./check.sh ${bug.test}`));
    expect(patches[0].schema).toBe(bug.schema);
    expect(addedLines(patches[0].diff)).toContain(bug.fixed_line);
    expect(targets[0]).toContain(`${bug.test}#`);
    expect(folder.snapshot("shop")).toEqual(before);
    expect(fs.readdirSync(folder.temporary)).toEqual([]);
  });
}

test("under real Ant, each patch is tested on its own classes", ({ folder }) => {
  const ant = "ant -Dtest=shop.InvoiceTest";
  folder.exec("sh", ["-c", `cd shop && ${ant}`], { status: 1 });
  const { patches, tried } = folder.json(repair(BUG, ant));
  const [best, ...others] = patches.map(({ diff }) => addedLines(diff).join(" "));
  expect(best).toBe("return gross;");
  // How many more are tried depends on the machine's speed. With a stale class, any of them would pass.
  for (const other of others) expect(other).toMatch(/gross|tax/);
  expect(tried, "wrong patches were tried too").toBeGreaterThan(patches.length);
});

test("JUnit rejects wrong candidates, --apply writes the fix, and then there is nothing to repair", ({ folder }) => {
  const file = "shop/src/shop/Revenue.java";
  const before = folder.snapshot("shop");
  const command = repair(`${file}:6 --apply --history mine.json`, "./check.sh shop.RevenueTest");
  folder.run(command);
  expect(folder.snapshot("shop")).toEqual({ ...before, [file]: before[file].replace("int sum = 0;", "long sum = 0;") });
  expect(folder.refusal(command)).toContain("the tests pass without any patch");
  expect(folder.json("history show mine.json").attempts).toMatchObject([{ tool: "Fixpick", outcome: "plausible" }]);
});

test("with no lines given, it locates them from the failing run, however much that prints", ({ folder }) => {
  const floodsOnce = `[ -e ${folder.path("flooded")} ] || { touch ${folder.path("flooded")}; yes DEBUG | head -c 25000000; }`;
  const flags = "--source shop/src --located-lines 1 --error IllegalStateException --history mine.json";
  const { stdout, stderr } = folder.run(repair(flags, `${floodsOnce}; ./check.sh shop.ReceiptTest`));
  expect(stderr).toContain("Located shop/Receipt.java:10");
  expect(addedLines(stdout).join("\n")).toContain("note != null");
  expect(JSON.parse(folder.read("mine.json")).bugs[0].value.features.errors).toEqual(["java.lang.IllegalStateException", "java.lang.NullPointerException"]);
});

test("it exits 1 and records a failure when no candidate passes", ({ folder }) => {
  const command = repair(`${BUG} --top 2 --history mine.json --case case.json`, "./check.sh shop.BasketTest");
  expect(folder.json(command, { status: 1 })).toMatchObject({ patches: [], tried: 2 });
  expect(folder.attempts("mine.json")).toEqual([expect.stringMatching(/Fixpick failed$/)]);
  const { findings, files, coverage } = JSON.parse(folder.read("case.json"));
  expect(findings.groups).toMatchObject([{ attempts: [{ outcome: "failed", tried: 2 }], patches: [{ verdict: "fails" }, { verdict: "fails" }] }]);
  expect([files.map(({ path }) => path), coverage]).toEqual([[findings.groups[0].faulty[0][0]], null]);
});

test("the plan command that it prints gives the same next tool, and has the user's history", ({ folder }) => {
  const { stderr } = folder.run(repair(`${BUG} --top 1 --history mine.json`, "./check.sh shop.BasketTest"), { status: 1 });
  const [, next, command] = stderr.match(/, or (\S+) \(.*\n +fixpick (plan .*)/);
  expect(command).toContain("--history pepr --history ./mine.json");
  expect(folder.json(command).steps[0].tool).toBe(next);
  expect(folder.run(`plan ${BUG} --history mine.json`).stderr).toContain("Add --history pepr");
});
