// What outside tools are told and hand back, and studies of many runs.
import fs from "node:fs";

import { expect, test } from "./builds.js";
import { CART, addedLines, toolsToml } from "./fixpick.js";
import { CHECK, FIX, INVOICE, diffOf, runTools, script } from "./shop.js";

test("a tool is told the job, and of the patches that it wrote before its time-out, the passing one is kept with its cost", ({ folder }) => {
  folder.addShop();
  folder.write({ "wrong.diff": diffOf(folder, "return net;", "return tax;"), "right.diff": diffOf(folder, "return net;", "return gross;"), "issue.txt": "No tax." });
  const lines = [
    'name=mine; echo "${name} {name} $SEED {targets} {target_classes}" > "$1/told"',
    'ls "{sources}/shop/Invoice.java" "{tests}/shop/InvoiceTest.java" && cat "{report}" "{test_output}" >> "$1/told"',
    'cp "$1/wrong.diff" "{patches}/2.diff"; cp "$1/right.diff" "{patches}/10.diff"',
    `echo '{"usd": 0.25, "input_tokens": 7}' > "{cost}"; sleep 600`,
  ];
  const run = runTools(folder, { Many: { ...script(lines.join("\n")), timeout: 2, usd: 9 } });
  fs.appendFileSync(folder.path("tools.toml"), 'env = { SEED = "seed-{seed}" }\n');
  const [attempt] = folder.json(`${run} --seed 4 --report issue.txt`).attempts;
  expect(folder.read("told")).toMatch(/^mine Shop_1 seed-4 shop.InvoiceTest#\w+ .*shop.InvoiceTest\nNo tax.[^]*AssertionError/);
  expect(attempt).toMatchObject({ outcome: "plausible", usd: 0.25, input_tokens: 7, note: expect.stringContaining("timed out") });
  expect(addedLines(folder.read(attempt.patch))).toEqual(["return gross;"]);
});

test("with no test command the build is discovered, and a tool gets its compiled class path", ({ folder, project }) => {
  project.open("orders");
  const file = "src/main/java/orders/Order.java";
  const line = folder.read(file).split("\n").findIndex((text) => text.includes("+ getDiscount")) + 1;
  const reads = 'javap -cp "{classpath}" orders.OrderTest org.junit.jupiter.api.Test && ls "{classes}/orders" "{test_classes}/orders" && sed -i.old "s/+ getDiscount/- getDiscount/" "$2"';
  folder.write({ "../tools.toml": toolsToml({ project: "work" }, { Reads: script(reads) }) });
  expect(folder.json(`run ${file}:${line} --tools ../tools.toml --history ../mine.json`).fixed_by).toBe("Reads");
});

test("a Slurm script keeps to the array's size, and its seeded jobs merge as repetitions of a named study", ({ folder }) => {
  folder.addShop();
  folder.write({
    "bugs.csv": `bug,project,file,lines,test,notes\nShop_1,shop,${INVOICE},16,${CHECK},mine\n`,
    "tools.toml": toolsToml({}, { Lucky: script(`[ {seed} = 2 ] || exit 0; ${FIX}`) }),
  });
  const { stdout, stderr } = folder.run("batch bugs.csv --tools tools.toml --out jobs --seeds 1,2,3 --slurm --max-array-size 2");
  expect(stderr).toContain('"notes" is ignored');
  expect(stdout).toContain("#SBATCH --array=0-1\n");
  for (const task of [0, 1]) folder.exec("env", [`SLURM_ARRAY_TASK_ID=${task}`, "sh", "-c", stdout]);
  expect(folder.json("history import jobs --origin pilot -o mine.json")).toMatchObject({ added: 3, conflicts: [] });
  const { attempts, origins } = folder.json("history show mine.json");
  expect(origins).toMatchObject([{ origin: "pilot", attempts: 3 }]);
  expect(attempts.map(({ seed, outcome, reason }) => [seed, outcome, reason])).toEqual([["1", "failed", "found no patch"], ["2", "plausible", ""], ["3", "failed", "found no patch"]]);
});

test("a plan says where each tool runs, and can keep to those that the user can run", ({ folder }) => {
  const catalogue = Object.fromEntries(folder.json("tools").tools.map((listing) => [listing.tool, listing]));
  expect(catalogue.TBar).toMatchObject({ runs_on: "benchmarks only", needs: expect.stringContaining("Defects4J"), home: "https://github.com/TruX-DTF/TBar" });
  const places = (flags) => new Set(folder.json(`plan Cart.java:4${flags}`).steps.map(({ runs_on }) => runs_on));
  expect([places(""), places(" --any-project")]).toEqual([new Set(["benchmarks only", "any project"]), new Set(["any project"])]);
  folder.write({ "tools.toml": toolsToml({}, { Mine: { command: ["true"], family: "template-based" }, ARJA: { command: ["true"] } }) });
  const { steps } = folder.json("plan Cart.java:4 --tools tools.toml");
  expect(steps).toMatchObject([{ tool: "Mine", reason: expect.stringContaining("family's (template-based)") }, { tool: "ARJA" }]);
  expect(folder.run("plan Cart.java:4 --tools tools.toml --history none").stdout).not.toContain("%");
});

test("lab scores a table of orders beside its own strategies", ({ folder }) => {
  const bugs = folder.json("history show pepr --tool TBar").attempts.map(({ bug }) => bug);
  folder.write({ "orders.csv": ["bug,tool", ...bugs.map((bug) => `${bug},TBar`)].join("\n") });
  expect(folder.json("lab --orders orders.csv")).toMatchObject({ bugs: 395, rows: [{ k: 1, correct: 54, tit: 395 }], rivals: [{}, { against: "best-first", fixed: [48], difference: 6 }, {}] });
});

test("audit gives no count of copies for code that it could not read", ({ folder }) => {
  folder.write({ "ours/Cart.java": CART, "ours/Notes.java": "These are only some notes.", "theirs/Notes.java": "These are only some notes." });
  expect(folder.refusal("audit --sources ours --against theirs")).toContain("nothing was compared");
  expect(folder.run("audit --sources ours").stdout).toContain("1 file could not be read");
});

test("a tools.toml of the first release still runs", ({ folder }) => {
  folder.addShop();
  fs.copyFileSync(new URL("../../core/tests/fixtures/formats/tools-1.toml", import.meta.url), folder.path("tools.toml"));
  expect(folder.json(`run shop/${INVOICE}:16 --tools tools.toml --history mine.json`).attempts).toMatchObject([{ tool: "Mender", outcome: "plausible", usd: 0.25 }]);
});
