// Scores `fixpick repair` against known fixes. Each folder in RED is a project with failing tests. The folder of the
// same name in FIXED holds the fixed versions of the files that the fix changes, under the same paths. The modes:
//   repair SECONDS RED FIXED   with no lines given: whether a patch passes, and whether the first is the fix
//   compile RED FIXED          with the fix's first line given: how many of the top 50 compile
//   causes SECONDS RED FIXED   as "repair", for git checkouts whose history does not give the fix away: also whether the
//                              breaking edit is named, and the faulty line's rank with git and without
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const FIXPICK = path.resolve(process.env.FIXPICK ?? "target/release/fixpick");

/** @typedef {{ red: string, fixed: string, files: string[] }} Bug */

/** @param {Bug} bug @param {string[]} words */
function fixpick({ red }, ...words) {
  const run = spawnSync(FIXPICK, [...words, "--json", "--full"], { cwd: red, encoding: "utf8", maxBuffer: Infinity });
  if (!run.stdout) throw new Error(run.stderr.trim().split("\n").find((line) => line.startsWith("error")) ?? "no result");
  return JSON.parse(run.stdout);
}

/**
 * Runs `fixpick repair` with --no-git. If a bug was made by undoing its fix, git's history would give the answer away.
 * @param {Bug} bug @param {string[]} words
 */
const repair = (bug, ...words) => fixpick(bug, "repair", ...words, "--no-git", "--jobs", "1");

/** The lines that the fix changes, and those on both sides of an insertion. @param {Bug} bug */
function faultyLines({ red, fixed, files }) {
  return files.flatMap((file) => {
    const diff = spawnSync("diff", ["-U0", "-wB", path.join(red, file), path.join(fixed, file)], { encoding: "utf8" }).stdout;
    const source = fs.readFileSync(path.join(red, file), "utf8").split("\n");
    const hunks = [...diff.matchAll(/^@@ -(\d+)(?:,(\d+))?/gm)];
    const lines = hunks.flatMap(([, start, count = "1"]) => Array.from({ length: Number(count) || 2 }, (_, step) => Number(start) + step));
    return lines.filter((line) => /^\s*(\} *)?(?!import |package )[\w@(.]/.test(source[line - 1] ?? "")).map((line) => `${file}:${line}`);
  });
}

/** A file's text without comments, spacing, braces and imports. @param {string} file */
const bare = (file) => fs.readFileSync(file, "utf8").replace(/\/\*[^]*?\*\/|\/\/.*|^import .*/gm, "").replace(/[\s{}]/g, "");

/** @param {Bug} bug @param {string} diff */
function isTheFix({ red, fixed, files }, diff) {
  const copy = fs.mkdtempSync(path.join(os.tmpdir(), "fixpick-bench-"));
  for (const file of files) fs.cpSync(path.join(red, file), path.join(copy, file));
  const applies = spawnSync("patch", ["-p1", "--batch", "--binary"], { cwd: copy, input: diff }).status === 0;
  const isEqual = applies && files.every((file) => bare(path.join(copy, file)) === bare(path.join(fixed, file)));
  fs.rmSync(copy, { recursive: true });
  return isEqual;
}

/**
 * The rank of the first faulty line in `lines`, counted from 1. Infinity if no faulty line is listed.
 * @param {Bug} bug @param {{ file: string, line: number }[]} lines
 */
function placeOfFault(bug, lines) {
  const faulty = faultyLines(bug);
  return lines.findIndex(({ file, line }) => faulty.includes(`${file}:${line}`)) + 1 || Infinity;
}

/** @param {Bug} bug @param {{ diff: string }[]} patches */
const patchScores = (bug, patches) => ({ passes: patches.length > 0, firstIsTheFix: patches.length > 0 && isTheFix(bug, patches[0].diff) });

/** @param {Bug} bug @param {string} seconds */
function endToEnd(bug, seconds) {
  const { patches, lines, tried } = repair(bug, "--budget", seconds);
  return { ...patchScores(bug, patches), faultyLineInTop5: placeOfFault(bug, lines) <= 5, tried };
}

/** @param {Bug} bug @param {string} seconds */
function withAndWithoutGit(bug, seconds) {
  const { patches, lines, causes, seconds: spent } = fixpick(bug, "repair", "--budget", seconds, "--jobs", "1");
  const [place, placeWithoutGit] = [lines, fixpick(bug, "locate", "--no-git").lines].map((listed) => placeOfFault(bug, listed));
  return {
    hasCause: causes.length > 0,
    first: place === 1,
    top5: place <= 5,
    firstWithoutGit: placeWithoutGit === 1,
    top5WithoutGit: placeWithoutGit <= 5,
    ...patchScores(bug, patches),
    secondsForCause: Math.round(spent.cause),
    secondsForBuild: Math.round(spent.build),
  };
}

/** @param {Bug} bug */
function compileRate(bug) {
  const { tried, verdicts } = repair(bug, faultyLines(bug)[0], "--top", "50", "--all");
  return { tried, compile: tried - verdicts.no_compile };
}

const [mode, ...rest] = process.argv.slice(2);
const [reds, fixes] = rest.slice(-2).map((folder) => path.resolve(folder));
/** @type {Record<string, number>} */
const totals = { bugs: 0 };
for (const name of fs.readdirSync(reds)) {
  const fixed = path.join(fixes, name);
  const files = fs.readdirSync(fixed, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".java"));
  const bug = { red: path.join(reds, name), fixed, files };
  try {
    const result = mode === "compile" ? compileRate(bug) : (mode === "causes" ? withAndWithoutGit : endToEnd)(bug, rest[0]);
    for (const [key, value] of Object.entries({ bugs: 1, ...result })) totals[key] = (totals[key] ?? 0) + Number(value);
    console.log(name, JSON.stringify(result));
  } catch (error) {
    console.log(name, String(error));
  }
}
console.log("All", JSON.stringify(totals));
