// Reads files from git repositories by blob id. A mirror may lack its largest files, so a checkout or an archive could
// fail.
import { execFileSync } from "node:child_process";
import { existsSync, linkSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * @param {string} repository
 * @param {string[]} args
 * @param {string} [input]
 */
function git(repository, args, input = "") {
  return execFileSync("git", ["-C", repository, ...args], { input, maxBuffer: 2 ** 30, stdio: "pipe" });
}

/**
 * @param {string} folder holds clones named owner+name
 * @param {string} name owner/name
 * @returns {string | undefined}
 */
export function findClone(folder, name) {
  const clone = join(folder, name.replace("/", "+"));
  return [join(clone, "repo"), clone].find((path) => existsSync(join(path, "HEAD")) || existsSync(join(path, ".git")));
}

/**
 * @param {string} repository
 * @param {string} tree a commit, or commit:folder
 * @returns {Map<string, string>} blob ids by path below the tree
 */
export function listBlobs(repository, tree) {
  const listing = git(repository, ["ls-tree", "-rz", tree]).toString();
  return new Map([...listing.matchAll(/\d+ blob (\w+)\t([^\0]+)\0/g)].map(([, id = "", path = ""]) => [path, id]));
}

/**
 * @param {string} repository
 * @param {string[]} names blob ids, or commit:path
 * @returns {(Buffer | undefined)[]} undefined where a blob is absent
 */
export function readBlobs(repository, names) {
  if (names.length === 0) return [];
  const output = git(repository, ["cat-file", "--batch"], names.join("\n") + "\n");
  let at = 0;
  return names.map(() => {
    const start = output.indexOf("\n", at) + 1;
    const size = / blob (\d+)\n$/.exec(output.toString("latin1", at, start))?.[1];
    at = size === undefined ? start : start + Number(size) + 1;
    return size === undefined ? undefined : output.subarray(start, at - 1);
  });
}

/**
 * Writes a file and its folders.
 * @param {string} path
 * @param {Buffer | string} content
 */
export function writeFile(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** Where each blob was first written. @type {Map<string, string>} */
const written = new Map();

/**
 * Writes blobs below a folder. Versions of a project share most files, so a blob seen before is hard-linked.
 * @param {string} repository
 * @param {[path: string, id: string][]} blobs
 * @param {string} folder
 */
export function exportBlobs(repository, blobs, folder) {
  const unseen = [...new Set(blobs.map(([, id]) => id))].filter((id) => !written.has(id));
  const contents = new Map(readBlobs(repository, unseen).map((content, index) => [unseen[index], content]));
  const absent = blobs.find(([, id]) => !written.has(id) && !contents.get(id));
  if (absent) throw new Error(`the clone lacks ${absent[0]}`);
  for (const parent of new Set(blobs.map(([path]) => dirname(path)))) {
    mkdirSync(join(folder, parent), { recursive: true });
  }
  for (const [path, id] of blobs) {
    const [target, first, content] = [join(folder, path), written.get(id), contents.get(id)];
    if (first) linkSync(first, target);
    else if (content) writeFileSync(target, content);
    written.set(id, first ?? target);
  }
}
