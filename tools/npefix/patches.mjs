// Writes the diffs of NPEFix's report as numbered files: node patches.mjs REPORT FOLDER
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [report, folder] = process.argv.slice(2);
/** @type {{ executions?: { diff?: string, result: { success: boolean } }[] }} */
const { executions = [] } = JSON.parse(readFileSync(report, "utf8"));

// An execution is one test under one change, so a diff can come up several times.
const passing = executions.filter(({ result }) => result.success);
const diffs = [...new Set(passing.flatMap(({ diff }) => diff || []))];
diffs.forEach((diff, index) => writeFileSync(join(folder, `${index + 1}.diff`), diff));
console.log(`NPEFix: ${executions.length} executions, ${passing.length} passing, ${diffs.length} patches`);
