// The shop's Invoice bug, and tools and patches for it. Its tests run under real javac and JUnit.
import { spawnSync } from "node:child_process";

import { expect, toolsToml } from "./fixpick.js";

export const INVOICE = "src/shop/Invoice.java";
export const BUG = `shop/${INVOICE}:16`;
export const CHECK = "./check.sh shop.InvoiceTest";

/** A shell script as a tool. `$1` is the folder of tools.toml, `$2` the faulty file and `$3` the place for a diff. */
export const script = (text) => ({ command: ["sh", "-c", text, "sh", "{tools}", "{file}", "{patch}"] });
export const replacing = (old, text) => `sed 's/${old}/${text}/' "$2" > edited && mv edited "$2"`;
export const FIX = replacing("return net;", "return gross;");
export const HANGS = script('sleep 600 & echo $$ $! > "$1/pids.tmp"; mv "$1/pids.tmp" "$1/pids"; wait');

/** Writes a tools.toml, and returns the command that runs its tools in order. */
export function runTools(folder, tools, settings = {}) {
  folder.write({ "tools.toml": toolsToml({ project: "shop", test: CHECK, ...settings }, tools) });
  return `run ${BUG} --tools tools.toml --history mine.json --name Shop_1 ${Object.keys(tools).map((name) => `--tool=${name}`).join(" ")}`;
}

export const repair = (flags, command = CHECK) => [...`repair --project shop ${flags}`.split(" "), "--test", command];
export const check = (flags, command = CHECK) => [...`check --project shop ${flags}`.split(" "), "--test", command];

/** What `diff -u` makes of an edit to one of the shop's files. */
export function diffOf(folder, old, text, file = INVOICE) {
  const before = folder.read(`shop/${file}`);
  expect(before).toContain(old);
  return folder.exec("diff", ["-u", "--label", `a/${file}`, "--label", `b/${file}`, `shop/${file}`, "-"], { input: before.replace(old, text), status: 1 }).stdout;
}

export const verdicts = ({ patches }) => patches.map(({ verdict }) => verdict);

/** Those of the processes listed in a file that still run. A zombie does not. */
export function survivors(folder, file = "pids") {
  const pids = folder.read(file).trim().split(/\s+/);
  expect(pids[0]).toMatch(/^\d+$/);
  const state = (pid) => spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout;
  return pids.filter((pid) => /^\s*[^Z\s]/.test(state(pid)));
}
