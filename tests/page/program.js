// The built command-line program. Tests compare the page's results with the program's.
import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";

import { scores } from "./controls.js";
import { ROOT, expect } from "./fixtures.js";

export const PROGRAM = resolve(ROOT, process.env.FIXPICK ?? "target/debug/fixpick");

/** The path of a file that cases.setup.js had the program write. */
export const written = (name) => join(ROOT, "target/tmp/cases", name);

/** Runs the program with `--json`, and returns what it printed. */
export const cli = (...args) => JSON.parse(execFileSync(PROGRAM, [...args, "--json"], { stdio: "pipe", maxBuffer: 1 << 26 }));

/** The page must come to show the order and scores of `fixpick rank` with these arguments. */
export async function expectRanking(page, ...args) {
  const expected = cli("rank", ...args).ranking.map(({ tool, score }) => `${tool} ${score.toFixed(8)}`);
  await expect.poll(() => scores(page)).toEqual(expected);
}
