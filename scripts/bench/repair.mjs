// Measures `fixpick repair` on Maven projects of your choice that have failing tests. The modes:
//   speed PROJECT...        the time to test one patch and to measure coverage, compared with Maven's own times
//   agreement N PROJECT...  the verdicts on the first N patches, in the warm JVM and in the real build (Gradle too)
//   fixes FOLDER PROJECT... the verdict on each project's known fix, which is FOLDER/NAME.diff (Gradle too)
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const FIXPICK = path.resolve(process.env.FIXPICK ?? "target/release/fixpick");
const ROUNDS = 3;
const SECONDS_OF_PATCHES = "60";

/** @param {string} project @param {string[]} words */
function fixpick(project, ...words) {
  const run = spawnSync(FIXPICK, [...words, "--project", project, "--json"], { encoding: "utf8", maxBuffer: Infinity });
  if (!run.stdout) throw new Error(`${project}: ${run.error ?? run.stderr}`);
  return JSON.parse(run.stdout);
}

/** @param {() => void} work */
function seconds(work) {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

/** @param {number[]} times */
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

/** @param {string} project */
function speed(project) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "fixpick-bench-"));
  const repair = fixpick(project, "repair", "--no-git", "--jobs", "1", "--all", "--budget", SECONDS_OF_PATCHES);
  const failingClass = repair.targets[0].split(/[#$]/)[0];
  const rounds = Array.from({ length: ROUNDS }, (_, round) => {
    const cwd = path.join(scratch, String(round));
    fs.cpSync(project, cwd, { recursive: true });
    /** @param {string[]} words */
    const maven = (...words) => seconds(() => spawnSync("mvn", ["-o", "test", ...words], { cwd, stdio: "ignore" }));
    // The second run has nothing to compile, which favours Maven.
    const [suite, oneClass] = [maven(), maven(`-Dtest=${failingClass}`)];
    return { suite, oneClass, cover: seconds(() => fixpick(project, "cover", "--fresh", "-o", path.join(scratch, "coverage"))) };
  });
  fs.rmSync(scratch, { recursive: true });
  const [suite, oneClass, cover] = /** @type {const} */ (["suite", "oneClass", "cover"]).map((key) => median(rounds.map((round) => round[key])));
  const patch = repair.seconds.patches / repair.tried;
  return `${(patch * 1000).toFixed(0)} ms | ${oneClass.toFixed(1)} s | 1/${(oneClass / patch).toFixed(0)} | ${cover.toFixed(1)} s | ${suite.toFixed(1)} s`;
}

/** @param {string} project @param {string} count */
function agreement(project, count) {
  /** @param {string[]} more */
  const verdicts = (...more) => {
    const { logs, warnings } = fixpick(project, "repair", "--no-git", "--jobs", "1", "--all", "--top", count, "--budget", "86400", ...more);
    const rows = fs.readFileSync(path.join(logs, "patches.log"), "utf8").trimEnd().split("\n");
    return { warnings, rows: rows.map((row) => row.split("\t")) };
  };
  const [warm, real] = [verdicts(), verdicts("--real-build")];
  if (warm.rows.some((row, index) => row[1] + row[2] !== real.rows[index]?.[1] + real.rows[index]?.[2])) {
    throw new Error(`${project}: the two runs tried different patches.`);
  }
  const differing = warm.rows.filter((row, index) => row[0] !== real.rows[index][0]);
  differing.forEach((row) => console.error(`Differs: ${row.join(" | ")}`));
  // Count the patches that passed in the warm JVM but failed the real build. The log shows only the real build's
  // verdict for them, so they would otherwise look like agreement.
  const overruled = warm.warnings.filter((/** @type {string} */ warning) => warning.includes("not in the real build")).length;
  const counts = ["passes", "fails", "does not compile"].map((verdict) => real.rows.filter((row) => row[0] === verdict).length);
  const wronglyShown = differing.filter((row) => row[0] === "passes").length;
  return [warm.rows.length, ...counts, warm.rows.length - differing.length - overruled, wronglyShown].join(" | ");
}

/** @param {string} project @param {string} folder */
function knownFix(project, folder) {
  const diff = path.join(folder, `${path.basename(project)}.diff`);
  const run = spawnSync(FIXPICK, ["check", diff, "--project", project, "--json"], { encoding: "utf8", maxBuffer: Infinity });
  if (!run.stdout) return `no verdict: ${run.stderr.match(/^error: .*/m)} | | `;
  const { patches, warnings } = JSON.parse(run.stdout);
  [patches[0].reason, ...warnings].filter(Boolean).forEach((text) => console.error(`${path.basename(project)}: ${text}`));
  // Fixpick prints "Confirming" only for a patch that has already passed in the warm JVM.
  return [patches[0].verdict, run.stderr.includes("Confirming") ? "yes" : "no", warnings.length].join(" | ");
}

const [measure, ...rest] = process.argv.slice(2);
if (measure === "speed") {
  console.log("| Project | A patch | Maven, one class | Share | `cover` | Maven, all tests |");
  rest.forEach((project) => console.log(`| ${path.basename(project)} | ${speed(project)} |`));
} else if (measure === "agreement") {
  console.log("| Project | Patches | Pass | Fail | Do not compile | Same verdict | Wrongly shown as passing |");
  rest.slice(1).forEach((project) => console.log(`| ${path.basename(project)} | ${agreement(project, rest[0])} |`));
} else if (measure === "fixes") {
  console.log("| Project | Verdict | Passed in the warm JVM | Warnings |");
  rest.slice(1).forEach((project) => console.log(`| ${path.basename(project)} | ${knownFix(project, rest[0])} |`));
} else {
  console.error("Usage: node scripts/bench/repair.mjs speed PROJECT... | agreement N PROJECT... | fixes FOLDER PROJECT...");
  process.exitCode = 2;
}
