// Writes to a history are locked and atomic.
import fs from "node:fs";

import { expect, test } from "./fixpick.js";

const record = (tool) => `history record Cart.java:4 --name Shop_1 --tool ${tool} --outcome failed --history mine.json`;

test("twenty processes at once lose no record", async ({ folder }) => {
  const tools = Array.from({ length: 20 }, (_, index) => `Tool${10 + index}`);
  expect(await Promise.all(tools.map((tool) => folder.start(record(tool)).ended))).toEqual(tools.map(() => 0));
  expect(folder.attempts("mine.json")).toEqual(tools.map((tool) => `Shop_1 ${tool} failed`));
});

test("a process killed mid-write leaves the file whole and unlocked, and the next one tidies up", async ({ folder }) => {
  const rows = Array.from({ length: 50_000 }, (_, index) => `Bug_${Math.floor(index / 20)},Tool${index % 20},failed`);
  folder.write({ "large.csv": ["bug,tool,outcome", ...rows].join("\n") });
  folder.run("history import large.csv -o mine.json");
  const before = folder.read("mine.json");

  // The write can win the race with the kill. A temporary file left behind proves that it did not.
  await expect(async () => {
    folder.write({ "mine.json": before });
    const { child, ended } = folder.start(record("Killed"));
    const temporary = `.mine.json.${child.pid}.tmp`;
    const watcher = fs.watch(folder.root, (_, name) => name === temporary && child.kill("SIGKILL"));
    await ended;
    watcher.close();
    expect(folder.exists(temporary)).toBe(true);
  }).toPass({ intervals: [0] });

  expect(folder.read("mine.json") === before, "the history is unchanged").toBe(true);
  folder.run(record("Next"));
  expect(JSON.parse(folder.read("mine.json")).attempts).toHaveLength(rows.length + 1);
  expect(fs.readdirSync(folder.root).filter((name) => name.endsWith(".tmp"))).toEqual([]);
});
