// Measures how the run time of `fixpick locate` grows with the size of the sources. Run it through scripts/bench.sh, or
// on its own after a release build.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { javaClass, median, report } from "./inputs.mjs";

const FIXPICK = process.env.FIXPICK ?? "target/release/fixpick";
const ROUNDS = 5;

/**
 * Writes a generated bug: sources, test output, a bug report, and coverage in which the failing test runs every line.
 * @param {string} folder @param {number} files @param {number} methods
 */
function writeBug(folder, files, methods) {
  for (const part of ["src", "coverage"]) mkdirSync(join(folder, part), { recursive: true });
  const spectra = Array.from({ length: files }, (_, file) => {
    const text = javaClass(`Part${file}`, methods);
    writeFileSync(join(folder, "src", `Part${file}.java`), text);
    return text.split("\n").flatMap((code, index) => (/^ {8,}\w/.test(code) ? [`bench$Part${file}#total(int[],int):${index + 1}`] : []));
  }).flat();
  writeFileSync(join(folder, "coverage", "spectra.csv"), `name\n${spectra.join("\n")}`);
  writeFileSync(join(folder, "coverage", "matrix.txt"), `${"1 ".repeat(spectra.length)}-\n${spectra.map((_, line) => line % 2).join(" ")} +\n`);
  writeFileSync(join(folder, "failure.txt"), "java.lang.NullPointerException\n\tat bench.Part0.total0(Part0.java:7)\n");
  writeFileSync(join(folder, "report.txt"), "The weighted total is wrong if the label is null");
}

/** @param {number} files @param {number} methods @returns {number[]} milliseconds without and with coverage */
function times(files, methods) {
  const folder = mkdtempSync(join(tmpdir(), "fixpick-bench-"));
  writeBug(folder, files, methods);
  const words = ["locate", "--source", join(folder, "src"), "--failure", join(folder, "failure.txt"), "--report", join(folder, "report.txt")];
  const timed = (/** @type {string[]} */ more) => {
    const start = performance.now();
    execFileSync(FIXPICK, [...words, ...more], { stdio: "ignore" });
    return performance.now() - start;
  };
  const medians = [[], ["--coverage", join(folder, "coverage")]].map((more) => median(Array.from({ length: ROUNDS }, () => timed(more))));
  rmSync(folder, { recursive: true });
  return medians;
}

/** @param {number[]} small @param {number[]} large */
const growth = (small, large) => `${(large[0] / small[0]).toFixed(1)} times the time; with coverage ${(large[1] / small[1]).toFixed(1)}`;

report("`fixpick locate`, from 500 to 5,000 methods in one class", growth(times(1, 500), times(1, 5_000)));
report("`fixpick locate`, from 200 to 2,000 files", growth(times(200, 5), times(2_000, 5)));
