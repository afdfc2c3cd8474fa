// Reads whole chat answers with `fixpick prompt --answer`, and compares each change with the one that its writer meant.
// Arguments: a folder of answers, and a folder of red builds. For each build NAME, the answer is NAME.md, and NAME.json has
// the prompt's suspicious `lines` as FILE:LINE, and the meant `edits` (file, old, new). The diff is saved as NAME.diff, for
// `fixpick check`. Answers that differ are named, to be judged by reading.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const FIXPICK = path.resolve(process.env.FIXPICK ?? "target/release/fixpick");

/** @typedef {{ file: string, old: string, new: string }} Edit */

/** Without comments, spacing and imports. @param {string} code */
const bare = (code) => code.replace(/("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\*[^]*?\*\/|\/\/.*|^\s*import .*/gm, "$1").replace(/\s/g, "");
/** The lines that have code, with a tab as four spaces. @param {string} code */
const layout = (code) => code.split("\n").filter((line) => bare(line) && !/^\s*\/?\*/.test(line)).map((line) => line.replaceAll("\t", "    ").search(/\S/)).join();
/** @param {string} file */
const read = (file) => fs.readFileSync(file, "utf8").replaceAll("\r", "");

/** The text of each file that the diff changes. @param {string} project @param {Buffer} diff */
function patched(project, diff) {
  const copy = fs.mkdtempSync(path.join(os.tmpdir(), "fixpick-bench-"));
  const files = [...diff.toString().matchAll(/^\+\+\+ b\/(.*)/gm)].map(([, file]) => file);
  for (const file of files) fs.cpSync(path.join(project, file), path.join(copy, file));
  spawnSync("patch", ["-p1", "--batch", "--binary"], { cwd: copy, input: diff });
  const texts = new Map(files.map((file) => [file, read(path.join(copy, file))]));
  fs.rmSync(copy, { recursive: true });
  return texts;
}

/** @param {string} project @param {Map<string, string>} texts @param {Edit[]} edits */
function verdict(project, texts, edits) {
  const isOf = (/** @type {string} */ file, /** @type {Edit} */ edit) => path.basename(file) === path.basename(edit.file);
  if (texts.size === 0) return "no change";
  if (!edits.every((edit) => [...texts.keys()].some((file) => isOf(file, edit)))) return "another change";
  const pairs = [...texts].map(([file, text]) => {
    const meant = edits.filter((edit) => isOf(file, edit)).reduce((code, edit) => code.replace(edit.old, () => edit.new), read(path.join(project, file)));
    return [text, meant];
  });
  if (pairs.some(([text, meant]) => bare(text) !== bare(meant))) return "another change";
  return pairs.some(([text, meant]) => layout(text) !== layout(meant)) ? "another layout" : "as meant";
}

const [answers, projects] = process.argv.slice(2).map((folder) => path.resolve(folder));
/** @type {Record<string, number>} */
const totals = {};
for (const name of fs.readdirSync(answers).filter((file) => file.endsWith(".md")).map((file) => file.slice(0, -3))) {
  const [project, answer] = [path.join(projects, name), path.join(answers, name)];
  const { lines, edits } = JSON.parse(read(`${answer}.json`));
  const run = spawnSync(FIXPICK, ["prompt", ...lines, "--source", ".", "--answer", `${answer}.md`], { cwd: project });
  fs.writeFileSync(`${answer}.diff`, run.stdout);
  const found = verdict(project, patched(project, run.stdout), edits);
  totals[found] = (totals[found] ?? 0) + 1;
  if (found !== "as meant") console.log(`${name}: ${found}. ${run.stderr.toString().trim()}`);
}
console.log(JSON.stringify(totals));
