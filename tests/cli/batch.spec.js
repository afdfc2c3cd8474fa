// Many bugs, and the commands of other runners.
import fs from "node:fs";

import { CART, expect, test, toolsToml } from "./fixpick.js";
import { CHECK, FIX, INVOICE, script } from "./shop.js";

test("jobs run under GNU parallel, and their histories merge", ({ folder }) => {
  const tools = { Idle: { command: ["true"] }, Mends: script(FIX) };
  folder.addShop();
  for (const copy of ["it's a shop", "till $HOME"]) fs.cpSync(folder.path("shop"), folder.path(copy), { recursive: true });
  folder.write({
    [`till $HOME/${INVOICE}`]: folder.read(`shop/${INVOICE}`).replace("return net;", "return tax;"),
    "bugs.csv": `bug,project,file,lines\nShop_1,it's a shop,${INVOICE},16\nTill_1,till $HOME,${INVOICE},16\n`,
    "tools.toml": toolsToml({ test: CHECK }, tools),
  });
  const { stdout: jobs } = folder.run("batch bugs.csv --tools tools.toml --out jobs --per-tool");
  expect(jobs.trim().split("\n")).toHaveLength(4);
  // GNU parallel exits with the number of jobs that failed: here, those that found no patch.
  folder.exec("parallel", "--plain --jobs 2", { input: jobs, status: 3 });
  folder.run("history import jobs -o mine.json");
  expect(folder.attempts("mine.json")).toEqual([
    "Shop_1 Idle failed",
    "Shop_1 Mends plausible",
    "Till_1 Idle failed",
    "Till_1 Mends failed",
  ]);
});

test("a manifest's rows gather into bugs, each planned as `plan` does", ({ folder }) => {
  folder.write({
    "Till.java": CART.replace("Cart", "Till"),
    "bugs.csv": "bug,file,lines,test_errors\nA_1,Cart.java,4,NullPointerException\nA_2,Cart.java,6,\nA_1,Till.java,5,\n",
  });
  const steps = (bug) => folder.json(`plan ${bug} --budget 3`).steps;
  expect(folder.json("batch bugs.csv --budget 3").bugs).toMatchObject([
    { bug: "A_1", steps: steps("Cart.java:4 Till.java:5 --error NullPointerException") },
    { bug: "A_2", steps: steps("Cart.java:6") },
  ]);
});

test("RepairThemAll gets one call a tool, under its own names", ({ folder }) => {
  const { stdout, stderr } = folder.run("plan Cart.java:4 --only TBar,ARJA,GenProg-A --runner repairthemall --id Chart-5");
  expect(stdout.trim().split("\n").sort()).toEqual([
    "python script/repair.py Arja --benchmark Defects4J --id Chart-5",
    "python script/repair.py GenProg --benchmark Defects4J --id Chart-5",
  ]);
  expect(stderr).toContain("lacks TBar");
});

test("Cerberus gets one call, never with its genprog, which repairs C", ({ folder }) => {
  const { stdout, stderr } = folder.run("plan Cart.java:4 --only TBar,ARJA,GenProg-A --runner cerberus --id 1");
  expect(stdout).toBe("cerberus -task repair --benchmark=defects4j --bug-index=1 --tool-list tbar arja\n");
  expect(stderr).toContain("lacks GenProg-A");
});
