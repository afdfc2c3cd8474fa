// Checks that ToolRanker's own files are unchanged by import and export, and that Fixpick's scores from them match
// ToolRanker's formula.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { TOOL_COUNT, atLeast, rank, readJson, run } from "./study.mjs";

/** @typedef {import("./study.mjs").Study} Study */
/** @typedef {import("./study.mjs").Figure} Figure */
/** @typedef {Record<string, [number, number]>} Pairs each is [correct + 1, failed + 1] */

/**
 * @typedef {object} ToolFile
 * @property {string} tool_name
 * @property {string[]} explicit_preferences
 * @property {{ type_history: Pairs, test_history: Pairs }} history_preferences
 */

/** @type {Record<string, string>} */
const PATTERN_OF_KEYWORD = {
  Cast: "P1",
  Array: "P3",
  Super: "P5",
  DataType: "P7",
  Division: "P8",
  Literal: "P9",
  Invocation: "P10",
  Operator: "P11",
  Return: "P12",
};
const TRIVIAL_ERROR = "junit.framework.AssertionFailedError";
const ALPHA = 0.5;
const SAMPLE_STEP = 4;
const TOLERANCE = 1e-9;

/** @param {Study} study */
const trainedFolder = ({ tables }) => join(tables, "toolranker", "trained");

/**
 * @param {Study} study
 * @returns {ToolFile[]}
 */
function readTrained(study) {
  const folder = trainedFolder(study);
  return readdirSync(folder).map((name) => readJson(join(folder, name)));
}

/**
 * The tool's counts by node kind, with short keys: `Return` for `class spoon.support.reflect.code.CtReturnImpl`.
 * @param {ToolFile} tool
 * @returns {Pairs}
 */
function kindPairs({ history_preferences }) {
  const entries = Object.entries(history_preferences.type_history);
  return Object.fromEntries(entries.map(([name, pair]) => [name.replace(/^.*\.Ct(\w+)Impl$/, "$1"), pair]));
}

/**
 * How many lines ToolRanker saw of each kind. Every tool ran on every bug, so each file holds the same sums.
 * @param {Study} study
 */
export function kindCounts(study) {
  const [first, ...others] = readTrained(study).map(
    (tool) => new Map(Object.entries(kindPairs(tool)).map(([kind, [fixed, failed]]) => [kind, fixed + failed - 2])),
  );
  if (!first || !others.every((counts) => isDeepStrictEqual(counts, first))) {
    throw new Error("the trained files disagree about the counts of kinds");
  }
  return first;
}

/**
 * Imports files into a new history, and returns its path.
 * @param {Study} study
 * @param {string} name
 * @param {string[]} args
 */
function importHistory(study, name, args) {
  const history = join(study.scratch, `${name}.json`);
  run(study, ["history", "import", ...args, "--output", history]);
  return history;
}

/**
 * Exports a history, and returns the names of the tools whose files are not the expected ones.
 * @param {Study} study
 * @param {string} history
 * @param {ToolFile[]} expected
 */
function exportedOtherwise(study, history, expected) {
  const folder = `${history}.exported`;
  run(study, ["history", "export", history, "--format", "toolranker", "--output", folder]);
  return expected.flatMap((tool) => {
    const path = join(folder, `${tool.tool_name}.json`);
    return existsSync(path) && isDeepStrictEqual(readJson(path), tool) ? [] : [tool.tool_name];
  });
}

/**
 * @param {Study} study
 * @returns {Figure[]}
 */
export function checkRoundTrip(study) {
  const tools = readTrained(study);
  const changed = exportedOtherwise(study, importHistory(study, "round-trip", [trainedFolder(study)]), tools);
  const tally = { count: tools.length - changed.length, total: tools.length, least: TOOL_COUNT };
  return [atLeast("Trained files equal after import and export", tally, changed)];
}

/**
 * @param {Study} study
 * @returns {Figure[]}
 */
export function checkInitialize(study) {
  /** @param {string} name */
  const file = (name) => join(study.tables, "toolranker", name);
  const args = [file("TBar.before.json"), file("DatasetInfo.json"), "--sources", study.sources];
  const after = readJson(file("TBar.after.json"));
  const met = exportedOtherwise(study, importHistory(study, "initialized", args), [after]).length === 0;
  const name = "TBar.before.json with DatasetInfo.json, against TBar.after.json";
  return [{ name, value: met ? "equal" : "different", bound: "equal", met, notes: [] }];
}

/**
 * An independent implementation of ToolRanker's formula. Only each line's kind and patterns come from Fixpick.
 * @param {ToolFile} tool
 * @param {import("./study.mjs").Line[]} lines
 * @param {string | undefined} error
 */
function expectedScore(tool, lines, error) {
  const rate = ([fixed, failed] = [1, 1]) => fixed / (fixed + failed);
  const kinds = kindPairs(tool);
  const preferred = tool.explicit_preferences.map((keyword) => PATTERN_OF_KEYWORD[keyword]);
  const errorRates = error && error !== TRIVIAL_ERROR ? [rate(tool.history_preferences.test_history[error])] : [];
  let score = 0;
  for (const { kind, patterns } of lines) {
    const rates = kind === null ? errorRates : [rate(kinds[kind]), ...errorRates];
    const mean = rates.reduce((total, each) => total + each / rates.length, 0);
    score += patterns.some((id) => preferred.includes(id)) ? mean * (1 + ALPHA) : mean;
  }
  return score;
}

/**
 * @param {Study} study
 * @returns {Figure[]}
 */
export function checkScores(study) {
  const tools = readTrained(study);
  const history = importHistory(study, "trained", [trainedFolder(study)]);
  const flags = ["--history", history, "--formula", "toolranker", "--alpha", String(ALPHA)];
  const sample = study.bugs.filter((_, index) => index % SAMPLE_STEP === 0);
  const wrong = sample.flatMap((bug) => {
    const { ranking, lines } = rank(study, bug, flags);
    return tools.flatMap((tool) => {
      const found = ranking.find((entry) => entry.tool === tool.tool_name)?.score ?? NaN;
      const wanted = expectedScore(tool, lines, bug.errors[0]);
      return Math.abs(found - wanted) <= TOLERANCE ? [] : [`${bug.name}, ${tool.tool_name}: ${found}, not ${wanted}`];
    });
  });
  const total = sample.length * tools.length;
  const name = `Scores within ${TOLERANCE} of ToolRanker's formula, on ${sample.length} evenly spaced bugs`;
  return [atLeast(name, { count: total - wrong.length, total, least: total }, wrong)];
}
