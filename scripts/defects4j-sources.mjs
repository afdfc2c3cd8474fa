// Recreates the Defects4J sources that the evaluations read. It reads git repositories and builds nothing.
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { listBugs, patchedFiles, projectOf, readTable } from "./defects4j/bugs.mjs";
import { formatRows } from "./defects4j/csv.mjs";
import { exportBlobs, listBlobs, writeFile } from "./defects4j/git.mjs";
import { joinLines } from "./defects4j/patch.mjs";
import { bugReport } from "./defects4j/reports.mjs";

/** @typedef {import("./defects4j/bugs.mjs").Bug} Bug */
/** @typedef {import("./defects4j/bugs.mjs").PatchedFile} PatchedFile */
/** @typedef {(string | number)[]} Row */

const USAGE = `Usage: node scripts/defects4j-sources.mjs OPTIONS
  --data DIR          the data folder, with pepr/, studies/ and spectra/
  --defects4j DIR     a clone of rjust/defects4j
  --pepr-sources DIR  P-EPR-egs/D4j_files of kwz219/P-EPR-Artefact
  --repos DIR         the projects' clones, as owner+name or owner+name/repo
  --reports DIR       a clone of coinse/libro, for more bug reports (optional)
  --out DIR           gets studies/, trees/, tests/ and fixes/, none of which may exist yet`;

/**
 * @param {string} message
 * @returns {never}
 */
function refuse(message) {
  console.error(`${message}\n\n${USAGE}`);
  process.exit(2);
}

/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

function readOptions() {
  const type = "string";
  try {
    const { values } = parseArgs({
      options: {
        data: { type },
        defects4j: { type },
        "pepr-sources": { type },
        repos: { type },
        reports: { type },
        out: { type },
      },
    });
    const { data, defects4j, "pepr-sources": peprSources, repos, reports, out } = values;
    if (!data || !defects4j || !peprSources || !repos || !out) refuse("A required option is missing.");
    const absent = [data, defects4j, peprSources, repos, reports].find((path) => path && !existsSync(path));
    if (absent) refuse(`${absent} does not exist.`);
    // Refuse existing output. Its files are hard-linked, so overwriting one would also change other bugs' trees.
    const taken = ["studies", "trees", "tests", "fixes"].find((name) => existsSync(join(out, name)));
    if (taken) refuse(`${join(out, taken)} already exists.`);
    return { data, defects4j, peprSources, repos, reports, out };
  } catch (error) {
    return refuse(messageOf(error));
  }
}

const options = readOptions();
const { data, peprSources, out } = options;

/** The bugs that any study names. */
function studiedBugs() {
  const tables = readdirSync(join(data, "studies")).filter((name) => name.endsWith(".csv"));
  const firstFields = tables.flatMap((name) => readTable(join(data, "studies", name)).map(([bug = ""]) => bug));
  return new Set(firstFields.filter((field) => /^[A-Z][A-Za-z]+_\d+$/.test(field)));
}

/**
 * @param {Bug} bug
 * @param {PatchedFile[]} files
 * @returns {Row[]}
 */
function writeStudy({ name, failure }, files) {
  if (files.length === 0) throw new Error("the fix changes no Java code of the buggy version");
  const errors = [...failure.toString().matchAll(/^--- \S+\r?\n([\w.$]+)/gm)].map(([, error]) => error).join(" ");
  return files.map(({ path, buggy, changes }) => {
    writeFile(join(out, "studies", "sources", name, path), joinLines(buggy));
    // P-EPR's table most often gives an insertion as the line after it.
    const faulty = changes.flatMap(({ lines, after }) => (lines.length > 0 ? lines : [after]));
    return [name, path, faulty.join(","), errors];
  });
}

/**
 * @param {Bug} bug
 * @param {PatchedFile} file
 * @returns {Row}
 */
function writeFix({ name, project, failure, checkout }, { path, buggy, fixed, changes }) {
  const folder = join(out, "fixes", name);
  writeFile(join(folder, "buggy.java"), joinLines(buggy));
  writeFile(join(folder, "fixed.java"), joinLines(fixed));
  writeFile(join(folder, "failure.txt"), failure);
  const report = bugReport(name, data, options.reports);
  if (report) writeFile(join(folder, "report.txt"), report);
  // Strip the source root. The only projects without a repository are Chart, Closure and Mockito, and their source
  // roots are one folder deep.
  const file = path.slice(checkout ? checkout.root.length + 1 : path.indexOf("/") + 1);
  const faulty = new Set(changes.flatMap(({ lines, before, after }) => (lines.length > 0 ? lines : [before, after])));
  const oneLine = changes.length === 1 && changes.every((change) => change.oneLine);
  return [name, project, file, [...faulty].join(","), Number(oneLine), changes.length];
}

/**
 * @param {string} name
 * @param {import("./defects4j/bugs.mjs").Checkout} checkout
 * @param {{ files: PatchedFile[], added: string[] }} patched
 */
function writeTree(name, { clone, base, root }, { files, added }) {
  const folder = join(out, "trees", name);
  const replaced = new Set([...added, ...files.map(({ path }) => path)]);
  const blobs = [...listBlobs(clone, base + root)];
  exportBlobs(
    clone,
    blobs.filter(([path]) => path.endsWith(".java") && !replaced.has(`${root}/${path}`)),
    folder,
  );
  for (const { path, buggy } of files.filter((file) => file.path.startsWith(`${root}/`))) {
    writeFile(join(folder, path.slice(root.length + 1)), joinLines(buggy));
  }
}

/**
 * Writes the sources of the test classes that the bug's failure output names.
 * @param {Bug} bug
 * @param {import("./defects4j/bugs.mjs").Checkout} checkout
 */
function writeFailingTests({ name, failure }, { clone, base, testRoot }) {
  const isNamed = (/** @type {string} */ path) => failure.includes(path.slice(0, -".java".length).replaceAll("/", "."));
  const blobs = [...listBlobs(clone, base + testRoot)].filter(([path]) => path.endsWith(".java") && isNamed(path));
  exportBlobs(clone, blobs, join(out, "tests", name));
}

const studied = studiedBugs();
const withSpectra = new Set(readdirSync(join(data, "spectra")));
const published = readTable(join(data, "pepr", "bugs.csv"));
const publishedBugs = new Set(published.map(([bug]) => bug));
/** @type {Row[]} */
const studyRows = [...published];
/** @type {Row[]} */
const fixRows = [];
let trees = 0;

for (const [bug = "", file = ""] of published) {
  writeFile(join(out, "studies", "sources", bug, file), readFileSync(join(peprSources, bug, file)));
}

for (const bug of listBugs(options, [...new Set([...studied].map(projectOf))].sort())) {
  try {
    const patched = patchedFiles(bug, peprSources);
    const changed = patched.files.filter(({ changes }) => changes.length > 0);
    if (studied.has(bug.name) && !publishedBugs.has(bug.name)) studyRows.push(...writeStudy(bug, changed));
    const only = changed.length === 1 && !patched.touchesOtherFiles ? changed[0] : undefined;
    if (only) fixRows.push(writeFix(bug, only));
    if (bug.checkout && (only || withSpectra.has(bug.name))) {
      writeTree(bug.name, bug.checkout, patched);
      writeFailingTests(bug, bug.checkout);
      trees++;
    }
  } catch (error) {
    console.error(`${bug.name}: ${messageOf(error)}`);
  }
}

writeFile(join(out, "studies", "bugs.csv"), formatRows([["bug", "file", "lines", "test_errors"], ...studyRows]));
writeFile(
  join(out, "fixes", "fixes.csv"),
  formatRows([["bug", "project", "file", "lines", "one_line", "hunks"], ...fixRows]),
);

const made = new Set(studyRows.map(([bug]) => bug));
const missing = [...studied].filter((bug) => !made.has(bug));
console.log(`${made.size} studied bugs, ${fixRows.length} fixes, ${trees} trees`);
if (missing.length > 0) console.log(`Studied bugs that could not be made: ${missing.join(" ")}`);
