// Runs that take hours: outputs, logs, terminals and leftovers.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";

import { FIXPICK, expect, test } from "./fixpick.js";
import { BUG, CHECK, FIX, HANGS, repair, runTools, script, survivors } from "./shop.js";

test.beforeEach(({ folder }) => folder.addShop());

test("an output that cannot be written is refused before any command runs", ({ folder }) => {
  folder.write({ file: "" });
  const marks = `touch ${folder.path("ran")}; false`;
  const run = runTools(folder, { Fixes: script(FIX) }, { test: ["sh", "-c", marks] });
  const commands = [
    repair(`${BUG} -o file/fix.diff`, marks),
    repair(`${BUG} -o shop`, marks),
    repair(`${BUG} --history file/mine.json`, marks),
    run.replace("mine.json", "file/mine.json --out logs"),
    `${run} --out file/logs`,
  ];
  commands.forEach((command) => expect(folder.refusal(command)).toContain("cannot be written"));
  expect(folder.refusal(run.replace("Shop_1", "a".repeat(301)))).toContain("over 300 bytes");
  expect(folder.exists("ran")).toBe(false);
});

test("a flood of output leaves a log with its start and end, of bounded size", ({ folder }) => {
  folder.run(runTools(folder, { Floods: script("echo first; yes | head -c 100000000; echo last") }), { status: 1 });
  const log = folder.read(Object.keys(folder.snapshot("mine.runs")).find((name) => name.endsWith("Floods.log")));
  expect(log.length).toBeLessThan(17_000_000);
  expect([log.slice(0, 6), log.includes("[Fixpick left out"), log.slice(-5)]).toEqual(["first\n", true, "last\n"]);
});

test("under nohup a hang-up changes nothing, and otherwise it stops the run", async ({ folder }) => {
  const Waits = script(`touch "$1/started"; until [ -e "$1/go" ]; do sleep 0.05; done; ${FIX}`);
  const command = [FIXPICK, ...runTools(folder, { Waits }).split(" ")];
  for (const [wrapper, code] of [["env", 130], ["nohup", 0]]) {
    ["started", "go"].forEach((name) => fs.rmSync(folder.path(name), { force: true }));
    const child = spawn(wrapper, command, { ...folder.options, stdio: "ignore" });
    const ended = once(child, "exit");
    await expect.poll(() => folder.exists("started")).toBe(true);
    child.kill("SIGHUP");
    folder.write({ go: "" });
    expect((await ended)[0], wrapper).toBe(code);
  }
});

test("a reader that leaves early does not stop the work", ({ folder }) => {
  folder.exec("bash", ["-c", `set -o pipefail; "$0" repair --project shop ${BUG} --test "${CHECK}" -o fix.diff 2>&1 | head -1`, FIXPICK]);
  expect(folder.read("fix.diff")).toContain("return gross;");
});

test("a daemon that left its process group is stopped too", async ({ folder }) => {
  test.skip(process.platform !== "linux", "Only Linux shows a process's environment.");
  const Daemon = script(`setsid sh -c 'echo $$ > "$0/pids"; exec sleep 600' "$1" & until [ -s "$1/pids" ]; do sleep 0.05; done`);
  folder.run(runTools(folder, { Daemon }), { status: 1 });
  await expect.poll(() => survivors(folder)).toEqual([]);
});

test("the next run removes the copies and children of one that was killed, but not of one that lives", async ({ folder }) => {
  test.skip(process.platform !== "linux", "Only Linux shows a process's environment.");
  const { child, ended } = folder.start(runTools(folder, { Hangs: HANGS }));
  await expect.poll(() => folder.exists("pids")).toBe(true);
  const another = () => folder.run(repair(`${BUG} --top 0`), { status: 1 });
  another();
  expect(survivors(folder)).toHaveLength(2);
  child.kill("SIGKILL");
  await ended;
  another();
  expect(fs.readdirSync(folder.temporary)).toEqual([]);
  await expect.poll(() => survivors(folder)).toEqual([]);
});
