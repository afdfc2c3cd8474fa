// Measures Fixpick's build cache on a copy of a Maven project that has failing tests. The modes:
//   times PROJECT WRONG.diff RIGHT.diff   a second `locate`, and `check` after each edit, beside Maven's own times
//   edits COUNT SEED PROJECT              whether `check` agrees with `check --fresh` after seeded random edits
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const FIXPICK = path.resolve(process.env.FIXPICK ?? "target/release/fixpick");
const ROUNDS = 3;
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "fixpick-bench-"));

/** @param {string} project @param {string} name */
function copyOf(project, name) {
  const copy = path.join(scratch, name, path.basename(project));
  fs.cpSync(project, copy, { recursive: true });
  return copy;
}

/** @param {string} cwd @param {string} program @param {string[]} words */
function timed(cwd, program, ...words) {
  const start = performance.now();
  const { stdout, stderr } = spawnSync(program, words, { cwd, encoding: "utf8", maxBuffer: Infinity });
  return { seconds: (performance.now() - start) / 1000, stdout, stderr };
}

/** @param {string} cwd @param {string[]} words */
function fixpick(cwd, ...words) {
  const { seconds, stdout } = timed(cwd, FIXPICK, ...words, "--json", "--full");
  return { seconds, ...(stdout ? JSON.parse(stdout) : { verdict: "no verdict" }) };
}

/** @param {() => number} measure */
const median = (measure) => Array.from({ length: ROUNDS }, measure).toSorted((a, b) => a - b)[ROUNDS >> 1];

/** @param {string} project @param {string} wrong @param {string} right */
function times(project, wrong, right) {
  const [ours, mavens] = [copyOf(project, "fixpick"), copyOf(project, "maven")];
  const first = fixpick(ours, "locate");
  const failingClass = first.targets[0].split(/[#$]/)[0];
  const oneClass = ["-o", "test", `-Dtest=${failingClass}`, "-Dsurefire.failIfNoSpecifiedTests=false"];
  timed(mavens, "mvn", ...oneClass);
  /**
   * Wraps `measure` so that each call applies the diff first, like a fresh edit, and reverts it afterwards.
   * @param {string} cwd @param {string} diff @param {() => number} measure
   */
  const after = (cwd, diff, measure) => () => {
    timed(cwd, "git", "apply", path.resolve(diff));
    const seconds = measure();
    timed(cwd, "git", "apply", "--reverse", path.resolve(diff));
    return seconds;
  };
  /** @param {string} verdict */
  const check = (verdict) => () => {
    const result = fixpick(ours, "check");
    if (result.verdict !== verdict) throw new Error(`The verdict is ${result.verdict}, and not ${verdict}.`);
    return result.seconds;
  };
  const unchanged = median(() => timed(mavens, "mvn", ...oneClass).seconds);
  const pairs = [
    [median(() => timed(ours, FIXPICK, "locate").seconds), unchanged],
    [median(after(ours, wrong, check("fails"))), unchanged],
    [after(ours, right, check("passes"))(), after(mavens, right, () => timed(mavens, "mvn", "-o", "test").seconds)()],
  ];
  const cells = pairs.map(([own, maven]) => `${own.toFixed(1)} s of ${maven.toFixed(1)} s: ${(own / maven).toFixed(2)}`);
  console.log("| Project | First `locate` | Second `locate` | `check`, wrong edit | `check`, right edit |");
  console.log(`| ${path.basename(project)} | ${first.seconds.toFixed(1)} s | ${cells.join(" | ")} |`);
}

/**
 * The random edits to code. Each is a pattern, and a function that gives the replacement for one match.
 * @type {[RegExp, (found: string) => string][]}
 */
const CODE_EDITS = [
  [/(?<= )(==|!=)(?= )/g, (found) => (found === "==" ? "!=" : "==")],
  [/(?<= )(<|>)(?= )/g, (found) => `${found}=`],
  [/(?<= )(&&|\|\|)(?= )/g, (found) => (found === "&&" ? "||" : "&&")],
  [/\b(true|false)\b/g, (found) => String(found === "false")],
  [/(?<=[( ])\d+(?=[;), ])/g, (found) => String(Number(found) + 1)],
  [/(?<=^\s+)[\w.]+\(.*\);$/g, () => ""],
];
/**
 * The kinds of edit. Each has a name, a pattern for the files to edit, the possible edits, and its relative frequency.
 * @type {[string, RegExp, typeof CODE_EDITS, number][]}
 */
const KINDS = [
  ["source", /src\/main\/java\/.*\.java$/, CODE_EDITS, 12],
  ["constant", /src\/main\/java\/.*\.java$/, [[/(?<=static final (int|char|String) \w+ = ["']?)\w/g, (found) => (found === "1" ? "2" : "1")]], 2],
  ["test", /src\/test\/java\/.*\.java$/, CODE_EDITS, 2],
  ["resource", /src\/\w+\/resources\/.*\.(properties|txt|html|xml|json|md)$/, [[/^\w/g, () => "X"]], 1],
  ["build file", /pom\.xml$/, [[/^\s*<properties>/g, (found) => `${found}<argLine>-Duser.language=tr</argLine>`]], 1],
];

/** @param {number} count @param {number} seed @param {string} project */
function edits(count, seed, project) {
  const copy = copyOf(project, "fixpick");
  /** @template T @param {T[]} items */
  const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];
  const suspects = fixpick(copy, "locate", "--no-git").lines.map((/** @type {{file: string}} */ line) => line.file);
  const files = timed(copy, "git", "ls-files").stdout.split("\n");
  const kinds = KINDS.flatMap((kind) => Array.from({ length: kind[3] }, () => kind));
  /** @type {Record<string, {edits: number, fromCache: number, differing: number}>} */
  const totals = {};
  for (let made = 0; made < count; ) {
    const [kind, pattern, replacements] = pick(kinds);
    // Edit only sources that the failing tests run. That is where people edit, and only there is the cache used.
    const file = pick((kind === "source" ? suspects : files).filter((/** @type {string} */ name) => pattern.test(name)));
    if (!file) continue;
    const [old, [find, replace]] = [fs.readFileSync(path.join(copy, file), "latin1"), pick(replacements)];
    const lines = old.split("\n");
    const places = lines.flatMap((line, index) => (/^\s*(\*|\/[/*])/.test(line) ? [] : [...line.matchAll(find)].map((match) => ({ index, match }))));
    if (places.length === 0) continue;
    const { index, match } = pick(places);
    lines[index] = lines[index].slice(0, match.index) + replace(match[0]) + lines[index].slice(match.index + match[0].length);
    fs.writeFileSync(path.join(copy, file), lines.join("\n"), "latin1");
    const cached = fixpick(copy, "check");
    // If `check` already fell back to the real build, skip --fresh, which would only run that build again.
    const isFromCache = cached.by_real_build === false;
    const fresh = isFromCache ? fixpick(copy, "check", "--fresh") : cached;
    fs.writeFileSync(path.join(copy, file), old, "latin1");
    const answers = [cached, fresh].map((result) => JSON.stringify([result.verdict, result.mended, result.broken_tests, result.failures]).replace(/@[0-9a-f]{5,8}\b/g, "@"));
    const differs = answers[0] !== answers[1];
    const total = (totals[kind] ??= { edits: 0, fromCache: 0, differing: 0 });
    [total.edits, total.fromCache, total.differing] = [total.edits + 1, total.fromCache + Number(isFromCache), total.differing + Number(differs)];
    console.error(`${++made}\t${kind}\t${file}:${index + 1}\t${cached.verdict}\t${isFromCache ? "cache" : "build"}\t${cached.seconds.toFixed(1)} s`);
    if (differs) console.error(`Differs: ${lines[index]}\n${answers.join("\n")}`);
  }
  console.table(totals);
}

const [measure, ...rest] = process.argv.slice(2);
if (measure === "times") times(rest[0], rest[1], rest[2]);
else if (measure === "edits") edits(Number(rest[0]), Number(rest[1]), rest[2]);
else {
  console.error("Usage: node scripts/bench/second-run.mjs times PROJECT WRONG.diff RIGHT.diff | edits COUNT SEED PROJECT");
  process.exitCode = 2;
}
fs.rmSync(scratch, { recursive: true });
