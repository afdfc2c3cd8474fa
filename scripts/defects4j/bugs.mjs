// Finds each Defects4J bug's sources: in its project's repository, or else in P-EPR's copies of the buggy files.
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parseRows } from "./csv.mjs";
import { findClone, readBlobs } from "./git.mjs";
import { applyPatch, codeChanges, parsePatch } from "./patch.mjs";

/** The Defects4J commit that the data folder's studies refer to. Later commits renumber and re-minimize bugs. */
const DEFECTS4J_COMMIT = "ca4a0ef";

/** @typedef {{ data: string, defects4j: string, peprSources: string, repos: string }} Folders */
/** @typedef {{ clone: string, base: string, root: string, testRoot: string }} Checkout `base` is commit:folder/, ready for a path */
/** @typedef {import("./patch.mjs").Versions & { path: string, changes: import("./patch.mjs").Change[] }} PatchedFile */
/**
 * @typedef {object} Bug
 * @property {string} name
 * @property {string} project
 * @property {Buffer | undefined} patch
 * @property {Buffer} failure Defects4J's trigger_tests file
 * @property {Checkout | undefined} checkout the fixed version, when its repository is at hand
 */

/** @param {string} path */
export const readTable = (path) => parseRows(readFileSync(path, "utf8")).slice(1);

/** @param {string} name */
export const projectOf = (name) => name.replace(/_\d+$/, "");

/**
 * @param {string} data
 * @returns {Map<string, string>} owner/name by project
 */
function repositories(data) {
  const studied = readTable(join(data, "studies", "sources.csv"));
  const names = new Map(studied.map(([bug = "", repository = ""]) => [projectOf(bug), repository]));
  for (const bug of readdirSync(join(data, "spectra"))) {
    const meta = JSON.parse(readFileSync(join(data, "spectra", bug, "meta.json"), "utf8"));
    names.set(projectOf(bug), meta.repository);
  }
  return names;
}

/**
 * Joda-Time's early commits keep the project in a subfolder, which Defects4J's paths leave out.
 * @param {string} clone
 * @param {string} commit
 * @param {string} project
 */
function projectBase(clone, commit, project) {
  const nested = `${commit}:JodaTime/`;
  return project === "Time" && readBlobs(clone, [`${nested}pom.xml`])[0] ? nested : `${commit}:`;
}

/**
 * Lists every bug of the projects. Deprecated bugs are included, since older studies ran on them.
 * @param {Folders} folders
 * @param {Iterable<string>} projects
 * @returns {Generator<Bug>}
 */
export function* listBugs({ data, defects4j, repos }, projects) {
  const names = repositories(data);
  for (const project of projects) {
    /** @param {string[]} paths */
    const read = (paths) =>
      readBlobs(
        defects4j,
        paths.map((path) => `${DEFECTS4J_COMMIT}:framework/projects/${project}/${path}`),
      );
    const tables = read(["active-bugs.csv", "deprecated-bugs.csv", "dir-layout.csv"]);
    const [active = [], deprecated = [], layout = []] = tables.map((table) => parseRows(table?.toString() ?? ""));
    if (active.length === 0) throw new Error(`${defects4j} has no project ${project} at ${DEFECTS4J_COMMIT}`);
    const repository = names.get(project);
    const clone = repository && findClone(repos, repository);
    const rows = [...active.slice(1), ...deprecated.slice(1)].sort(([a], [b]) => Number(a) - Number(b));
    const patches = read(rows.map(([id]) => `patches/${id}.src.patch`));
    const failures = read(rows.map(([id]) => `trigger_tests/${id}`));
    for (const [index, [id, , commit]] of rows.entries()) {
      const folders = layout.find(([revision]) => revision === commit) ?? [];
      const [, root, testRoot = ""] = folders.map((folder) => folder.replace(/\/$/, ""));
      const checkout =
        clone && commit && root ? { clone, base: projectBase(clone, commit, project), root, testRoot } : undefined;
      const failure = failures[index] ?? Buffer.alloc(0);
      yield { name: `${project}_${id}`, project, patch: patches[index], failure, checkout };
    }
  }
}

/**
 * Both versions of each Java file that the fix touches. `added` lists the files only the fixed version has.
 * @param {Bug} bug
 * @param {string} peprSources
 * @returns {{ files: PatchedFile[], added: string[], touchesOtherFiles: boolean }}
 */
export function patchedFiles({ name, patch, checkout }, peprSources) {
  if (!patch) throw new Error("Defects4J has no patch");
  const all = parsePatch(patch);
  const edited = all.filter(({ path, addedByFix }) => path.endsWith(".java") && !addedByFix);
  const blobs = checkout
    ? readBlobs(
        checkout.clone,
        edited.map(({ path }) => checkout.base + path),
      )
    : [];
  const files = edited.map(({ path, hunks }, index) => {
    const [fixed, copy] = [blobs[index], join(peprSources, name, path)];
    if (!fixed && !existsSync(copy)) throw new Error(`no source for ${path}`);
    const versions = fixed ? applyPatch(hunks, fixed, "fixed") : applyPatch(hunks, readFileSync(copy), "buggy");
    return { path, ...versions, changes: codeChanges(versions) };
  });
  const added = all.filter(({ addedByFix }) => addedByFix).map(({ path }) => path);
  return { files, added, touchesOtherFiles: edited.length < all.length };
}
