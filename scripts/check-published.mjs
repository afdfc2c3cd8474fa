// Checks a built fixpick against the data that P-EPR's authors and Defects4J published. It builds nothing.
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { checkErrors } from "./published/errors.mjs";
import { checkRanking } from "./published/ranking.mjs";
import { checkReplay } from "./published/replay.mjs";
import { messageOf, readBugs } from "./published/study.mjs";
import { checkInitialize, checkRoundTrip, checkScores } from "./published/toolranker.mjs";

/** @typedef {import("./published/study.mjs").Study} Study */
/** @typedef {import("./published/study.mjs").Figure} Figure */

const USAGE = `Usage: node scripts/check-published.mjs OPTIONS
  --data DIR          the data folder, with pepr/
  --pepr-sources DIR  P-EPR-egs/D4j_files of kwz219/P-EPR-Artefact
  --triggers DIR      framework/projects of rjust/defects4j v1.2.0, with <Project>/trigger_tests/<n>
  --fixpick FILE      the program to check
Exits 1 if a figure misses its bound.`;

const CHECKS = [checkRanking, checkRoundTrip, checkScores, checkInitialize, checkErrors, checkReplay];

/**
 * @param {string} message
 * @returns {never}
 */
function refuse(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

/** @returns {Omit<Study, "scratch">} */
function readStudy() {
  const type = "string";
  try {
    const { values } = parseArgs({
      options: { data: { type }, "pepr-sources": { type }, triggers: { type }, fixpick: { type } },
    });
    const { data, "pepr-sources": sources, triggers, fixpick } = values;
    if (!data || !sources || !triggers || !fixpick) refuse("A required option is missing.");
    const absent = [data, sources, triggers, fixpick].find((path) => !existsSync(path));
    if (absent) refuse(`${absent} does not exist.`);
    const tables = join(data, "pepr");
    return { tables, sources, triggers, fixpick, bugs: readBugs(tables, sources) };
  } catch (error) {
    return refuse(messageOf(error));
  }
}

/**
 * Runs one check. If it throws, it is reported as a miss, so that the other checks still run.
 * @param {(study: Study) => Figure[]} check
 * @param {Study} study
 * @returns {Figure[]}
 */
function figuresOf(check, study) {
  try {
    return check(study);
  } catch (error) {
    return [{ name: check.name, value: "did not finish", bound: "finishes", met: false, notes: [messageOf(error)] }];
  }
}

const study = { ...readStudy(), scratch: mkdtempSync(join(tmpdir(), "fixpick-published-")) };
try {
  for (const check of CHECKS) {
    for (const { name, value, bound, met, notes } of figuresOf(check, study)) {
      console.log(`${met ? "ok  " : "MISS"}  ${name}: ${value} (bound: ${bound})`);
      for (const note of notes) console.log(`        ${note}`);
      if (!met) process.exitCode = 1;
    }
  }
} finally {
  rmSync(study.scratch, { recursive: true });
}
