// Checks the lab's replay of the published P-EPR experiment against the authors' logs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseRows } from "../defects4j/csv.mjs";
import { TOOL_COUNT, atLeast, run } from "./study.mjs";

const MIN_AGREEING = 385;
/** Equal scores that were summed in different orders differ in their last digits. */
const TIE_TOLERANCE = 1e-12;

/**
 * @param {import("./study.mjs").Study} study
 * @returns {import("./study.mjs").Figure[]}
 */
export function checkReplay(study) {
  const [[, ...tools] = [], ...logged] = parseRows(readFileSync(join(study.tables, "logged-scores.csv"), "utf8"));
  /** @type {{ details: { bug: string, ran: { tool: string }[] }[] }} */
  const { details } = JSON.parse(
    run(study, ["lab", "--protocol", "published", "--details", String(TOOL_COUNT), "--json"]),
  );
  const firstTools = new Map(details.map(({ bug, ran }) => [bug, ran[0]?.tool]));
  const differing = logged.flatMap(([bug = "", ...fields]) => {
    const scores = fields.map(Number);
    const highest = Math.max(...scores);
    const best = tools.filter((_, index) => highest - scores[index] <= TIE_TOLERANCE);
    const first = firstTools.get(bug) ?? "no tool";
    return best.includes(first) ? [] : [`${bug}: ${first}, logged ${best.join(" ")}`];
  });
  const tally = { count: logged.length - differing.length, total: logged.length, least: MIN_AGREEING };
  return [atLeast("Bugs whose first tool is among the log's highest-scored", tally, differing)];
}
