// Checks that the errors that `--failure` reads from Defects4J's trigger_tests files match those in bugs.csv.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { BUG_COUNT, atLeast, readJson, run } from "./study.mjs";

/** @typedef {import("./study.mjs").Study} Study */
/** @typedef {import("./study.mjs").Bug} Bug */

const JUNIT_WRAPPER = /^java\.lang\.Exception: Unexpected exception, expected<[\w.$]+> but was<([\w.$]+)>/;

/**
 * @param {Study} study
 * @param {Bug} bug
 * @param {string} failure
 * @returns {string[]}
 */
function recordedErrors(study, { name, places }, failure) {
  const history = join(study.scratch, `${name}.json`);
  const attempt = ["--tool", "TBar", "--outcome", "failed"];
  run(study, ["history", "record", ...places, "--failure", failure, ...attempt, "--history", history]);
  return readJson(history).bugs[0].value.features.errors ?? [];
}

/**
 * The bug's errors from bugs.csv, with JUnit 4's "Unexpected exception" wrapper replaced by the class that was thrown.
 * This is the only intended difference between Fixpick and the table.
 * @param {Bug} bug
 * @param {string} failure
 */
function unwrappedErrors({ errors }, failure) {
  const headlines = [...readFileSync(failure, "utf8").matchAll(/^--- \S+\r?\n(.*)/gm)].map(([, line]) => line);
  return errors.map((error, index) => headlines[index]?.match(JUNIT_WRAPPER)?.[1] ?? error);
}

/**
 * @param {Study} study
 * @returns {import("./study.mjs").Figure[]}
 */
export function checkErrors(study) {
  const explained = [];
  const unexplained = [];
  for (const bug of study.bugs) {
    const [project, number] = bug.name.split("_");
    const failure = join(study.triggers, project, "trigger_tests", number);
    const read = recordedErrors(study, bug, failure);
    if (isDeepStrictEqual(read, bug.errors)) continue;
    const difference = `${bug.name}: read ${read.join(" ")}; bugs.csv has ${bug.errors.join(" ")}`;
    if (isDeepStrictEqual(read, unwrappedErrors(bug, failure))) {
      explained.push(`${difference}, JUnit's wrapper for an exception other than the expected one`);
    } else {
      unexplained.push(`${difference}; not explained`);
    }
  }
  const total = study.bugs.length;
  const count = total - unexplained.length;
  const name = `Bugs whose errors equal bugs.csv's (${count - explained.length}) or differ for a known reason`;
  return [atLeast(name, { count, total, least: BUG_COUNT }, [...unexplained, ...explained])];
}
