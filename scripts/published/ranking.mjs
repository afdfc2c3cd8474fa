// Checks that every published bug can be ranked, and that the node kinds of its lines match those that ToolRanker got
// from Spoon.
import { BUG_COUNT, TOOL_COUNT, atLeast, messageOf, rank } from "./study.mjs";
import { kindCounts } from "./toolranker.mjs";

/** @typedef {import("./study.mjs").Figure} Figure */

/** These bugs' files are not UTF-8, and are missing from ToolRanker's counts. */
const UNREAD_BY_TOOLRANKER = ["Lang_25", "Lang_42", "Lang_62"];
const MAX_KIND_DIFFERENCE = 25;

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * @param {string[]} kinds
 * @param {Map<string, number>} theirs
 * @returns {Figure}
 */
function compareKinds(kinds, theirs) {
  const differing = [...new Set([...theirs.keys(), ...kinds])]
    .sort()
    .map((kind) => ({ kind, found: kinds.filter((other) => other === kind).length, wanted: theirs.get(kind) ?? 0 }))
    .filter(({ found, wanted }) => found !== wanted);
  const difference = sum(differing.map(({ found, wanted }) => Math.abs(found - wanted)));
  return {
    name: "Node-kind counts, summed difference from ToolRanker's",
    value: `${difference}, over ${kinds.length} lines against ${sum([...theirs.values()])}`,
    bound: `at most ${MAX_KIND_DIFFERENCE}`,
    met: difference <= MAX_KIND_DIFFERENCE,
    notes: differing.map(({ kind, found, wanted }) => `${kind}: ${found}, ToolRanker ${wanted}`),
  };
}

/**
 * @param {import("./study.mjs").Study} study
 * @returns {Figure[]}
 */
export function checkRanking(study) {
  const failures = [];
  const kinds = [];
  for (const bug of study.bugs) {
    try {
      const { ranking, lines } = rank(study, bug);
      const scored = ranking.filter(({ score }) => Number.isFinite(score)).length;
      if (scored !== TOOL_COUNT) failures.push(`${bug.name}: ${scored} tools have a score`);
      if (!UNREAD_BY_TOOLRANKER.includes(bug.name)) kinds.push(...lines.flatMap(({ kind }) => kind ?? []));
    } catch (error) {
      failures.push(`${bug.name}: ${messageOf(error)}`);
    }
  }
  const total = study.bugs.length;
  return [
    atLeast("Bugs ranked without error", { count: total - failures.length, total, least: BUG_COUNT }, failures),
    compareKinds(kinds, kindCounts(study)),
  ];
}
