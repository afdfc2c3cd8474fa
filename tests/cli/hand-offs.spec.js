// What Fixpick writes for other programs follows those programs' rules.
import { CART, expect, test } from "./fixpick.js";

test("the frameworks get their own names for benchmarks and tools, and no id that would run every bug", ({ folder }) => {
  const plan = (words) => folder.run(`plan Cart.java:6 ${words}`).stdout;
  expect(plan("--only ARJA --runner repairthemall --benchmark defects4j --id Chart-5")).toContain("--benchmark Defects4J");
  expect(plan("--history repairthemall --only NPEFix --runner repairthemall --id Chart-5")).toContain("repair.py NPEFix");
  expect(plan("--history recent --only SelfAPR --runner cerberus --id 1")).toContain("--tool-list selfapr");
  expect(folder.refusal("plan Cart.java:6 --only TBar --runner cerberus --id 0")).toContain("counted from 1");
  expect(folder.refusal("plan Cart.java:6 --only ARJA --runner repairthemall --benchmark Mine --id A-1")).toContain("QuixBugs");
});

test("an ASlib scenario has a number for every run, and marks those that never were", ({ folder }) => {
  folder.run("lab --history repairbench --strategy pepr --max-k 1 --export out");
  const runs = folder.read("out/aslib/algorithm_runs.arff").split("@DATA\n")[1].trim().split("\n");
  const endings = new Set(runs.map((run) => run.split(",").slice(-2).join(",")));
  expect([...endings].sort()).toEqual(["0,not_applicable", "0,ok", "1,ok"]);
  expect(folder.read("out/aslib/readme.txt")).toContain("not_applicable");
});

test("GNU patch applies a diff of a path with a space", ({ folder }) => {
  folder.write({ "my src/Cart.java": CART });
  folder.run(["suggest", "my src/Cart.java:6", "--top", "1", "-o", "out"]);
  folder.exec("patch", "-t -p1", { input: folder.read("out/1.diff") });
  expect(folder.read("my src/Cart.java")).not.toBe(CART);
});
