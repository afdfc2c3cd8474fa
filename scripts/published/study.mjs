// Shared by all checks of published data: reads the published bugs, runs fixpick, and defines the result type.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { readTable } from "../defects4j/bugs.mjs";

/**
 * @typedef {object} Bug
 * @property {string} name
 * @property {string[]} places `FILE:LINES`, once for each file
 * @property {string[]} errors each failing test's error, in order
 */

/**
 * @typedef {object} Study
 * @property {string} tables the data folder's pepr/
 * @property {string} sources
 * @property {string} triggers
 * @property {string} fixpick
 * @property {string} scratch a folder that is removed afterwards
 * @property {Bug[]} bugs
 */

/** @typedef {{ name: string, value: string, bound: string, met: boolean, notes: string[] }} Figure */
/** @typedef {{ kind: string | null, patterns: string[] }} Line */
/** @typedef {{ ranking: { tool: string, score: number }[], lines: Line[] }} Ranking */

export const BUG_COUNT = 395;
export const TOOL_COUNT = 21;

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {string} path */
export const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/**
 * @param {string} tables
 * @param {string} sources
 * @returns {Bug[]}
 */
export function readBugs(tables, sources) {
  /** @type {Map<string, Bug>} */
  const bugs = new Map();
  for (const [name = "", file = "", lines = "", errors = ""] of readTable(join(tables, "bugs.csv"))) {
    const bug = bugs.get(name) ?? { name, places: [], errors: errors.split(" ").filter(Boolean) };
    bug.places.push(`${join(sources, name, file)}:${lines}`);
    bugs.set(name, bug);
  }
  return [...bugs.values()];
}

/**
 * Runs the program and returns its standard output. Throws unless it exits 0.
 * @param {Study} study
 * @param {string[]} args
 */
export function run({ fixpick }, args) {
  const result = spawnSync(resolve(fixpick), args, { encoding: "utf8", maxBuffer: Infinity });
  if (result.error) throw result.error;
  if (result.status !== 0) {
    throw new Error(`fixpick ${args[0]} ended with ${result.status ?? result.signal}: ${result.stderr.trim()}`);
  }
  return result.stdout;
}

/**
 * @param {Study} study
 * @param {Bug} bug
 * @param {string[]} flags
 * @returns {Ranking}
 */
export function rank(study, { places, errors }, flags = []) {
  const errorFlags = errors.flatMap((error) => ["--error", error]);
  return JSON.parse(run(study, ["rank", ...places, ...errorFlags, ...flags, "--json"]));
}

/**
 * @param {string} name
 * @param {{ count: number, total: number, least: number }} tally
 * @param {string[]} notes
 * @returns {Figure}
 */
export function atLeast(name, { count, total, least }, notes) {
  return { name, value: `${count} of ${total}`, bound: `at least ${least}`, met: count >= least, notes };
}
