// Nothing that was recorded is lost or misfiled.
import fs from "node:fs";

import { expect, test } from "./fixpick.js";
import { BUG, repair } from "./shop.js";

const record = (flags) => `history record Cart.java:4 --name Shop_1 --history mine.json ${flags}`;

test("a person's verdict survives a rerun of repair", ({ folder }) => {
  folder.addShop();
  folder.run(`history record ${BUG} --name Shop_1 --tool Fixpick --outcome overfit --history mine.json`);
  expect(folder.run(repair(`${BUG} --history mine.json`)).stderr).toContain("keeps its earlier outcome");
  expect(folder.attempts("mine.json")).toEqual(["Shop_1 Fixpick overfit"]);
});

test("judging a patch without --error keeps the bug's errors", ({ folder }) => {
  folder.run(record("--tool A --outcome plausible --error NullPointerException"));
  folder.run(record("--tool A --outcome correct"));
  const { bugs, attempts } = JSON.parse(folder.read("mine.json"));
  expect(attempts).toMatchObject([{ outcome: "correct", bug: bugs[0].id }]);
  expect(bugs[0].value.features.errors).toEqual(["java.lang.NullPointerException"]);
});

test("no output takes the place of a history that holds more", ({ folder }) => {
  folder.run(record("--tool A --outcome plausible"));
  folder.run("history export mine.json -o older.json");
  folder.run(record("--tool A --outcome correct"));
  folder.run(record("--tool B --outcome failed"));
  folder.run("history export mine.json -o mine.csv");
  const before = folder.snapshot(".");
  const commands = [
    "history export mine.json --format csv -o mine.json",
    "history export older.json -o mine.json",
    "history export older.json -o mine.csv",
    "history export pepr -o mine.json",
    "repair Cart.java:4 --test false -o mine.json",
  ];
  commands.forEach((command) => expect(folder.refusal(command), command).toMatch(/would drop/));
  expect(folder.snapshot(".")).toEqual(before);
  folder.run("history export mine.json -o older.json");
  expect(folder.attempts("older.json")).toEqual(["Shop_1 A correct", "Shop_1 B failed"]);
});

test("an overlong name, and a manifest's row without one, are refused", ({ folder }) => {
  expect(folder.refusal(record("--tool A --outcome failed").replace("Shop_1", "a".repeat(301)))).toContain("over 300 bytes");
  folder.write({ "bugs.csv": "bug,file,lines\nA_1,Cart.java,4\n,Cart.java,6\n" });
  expect(folder.refusal("batch bugs.csv")).toContain("line 3: the bug cell is empty");
});

test("suggest leaves no diff of an earlier run beside its own", ({ folder }) => {
  folder.write({ "patches/notes.diff": "" });
  for (const top of [5, 2]) folder.run(`suggest Cart.java:6 --top ${top} -o patches`);
  expect(fs.readdirSync(folder.path("patches"))).toEqual(["1.diff", "2.diff", "notes.diff"]);
});
