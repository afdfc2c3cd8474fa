// Reads published answers of language models with `fixpick prompt --answer`, and compares each change with the one that the
// answer's authors tested: the answer in the place of the buggy method. Arguments: files of JSON lines, each line with
// `buggy_code` and a list `generation`. Those that differ are printed, to be judged by reading.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const FIXPICK = path.resolve(process.env.FIXPICK ?? "target/release/fixpick");
const FILE = "Subject.java";

/** Without comments, spacing, imports and annotations. @param {string} code */
const bare = (code) => code.replace(/("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\*[^]*?\*\/|\/\/.*|^\s*import .*|@Override/gm, "$1").replace(/\s/g, "");
/** @param {string} method */
const inClass = (method) => `class Subject {\n${method.trimEnd()}\n}\n`;

/** The file after Fixpick's patch, if there is one. @param {string} folder @param {string} buggy @param {string} answer */
function read(folder, buggy, answer) {
  fs.writeFileSync(path.join(folder, FILE), inClass(buggy));
  const lines = `${FILE}:2-${buggy.trimEnd().split("\n").length + 1}`;
  const run = spawnSync(FIXPICK, ["prompt", lines, "--answer", "-"], { cwd: folder, input: answer, encoding: "utf8" });
  if (run.status === 0) spawnSync("patch", ["-p1", "--batch", "--binary"], { cwd: folder, input: run.stdout });
  return { patched: fs.readFileSync(path.join(folder, FILE), "utf8"), printed: run.stdout + run.stderr };
}

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "fixpick-bench-"));
for (const file of process.argv.slice(2)) {
  const bugs = fs.readFileSync(file, "utf8").trim().split("\n").map((line) => JSON.parse(line));
  let [all, equal] = [0, 0];
  for (const { buggy_code: buggy, generation } of bugs) {
    for (const answer of (generation ?? []).filter(Boolean)) {
      const { patched, printed } = read(folder, buggy, answer);
      const isEqual = bare(patched) === bare(inClass(answer));
      [all, equal] = [all + 1, equal + Number(isEqual)];
      if (!isEqual) console.error(`===== The answer\n${answer}\n===== was read as\n${printed}`);
    }
  }
  console.log(`${path.basename(file)}: ${equal} of ${all} answers give the authors' change.`);
}
fs.rmSync(folder, { recursive: true });
