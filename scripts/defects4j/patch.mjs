// Parses and applies Defects4J's patches, which turn the fixed source into the buggy one. All text is read as Latin-1,
// which preserves every byte.

/** @typedef {"fixed" | "buggy"} Side */
/** @typedef {{ start: Record<Side, number>, lines: { mark: string, text: string }[] }} Hunk */
/** @typedef {{ from: number, to: number }} Range zero-based lines, `to` excluded */
/** @typedef {Record<Side, Range>} Edit a run of changed lines */
/** @typedef {Record<Side, string[]> & { edits: Edit[] }} Versions lines keep their endings */
/** @typedef {{ lines: number[], before: number, after: number, oneLine: boolean }} Change one-based buggy lines */

/** @param {Buffer} content */
const splitLines = (content) => content.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];

/** @param {string[]} lines */
export const joinLines = (lines) => Buffer.from(lines.join(""), "latin1");

/**
 * @param {Buffer} patch
 * @returns {{ path: string, addedByFix: boolean, hunks: Hunk[] }[]}
 */
export function parsePatch(patch) {
  const sections = patch
    .toString("latin1")
    .matchAll(/^--- (?:a\/)?(\S+).*\r?\n\+\+\+ (\S+).*\r?\n((?:[-+ @\\\r][^\n]*\n?|\n)*)/gm);
  return [...sections].map(([, path = "", target, body = ""]) => ({
    path,
    addedByFix: target === "/dev/null",
    hunks: body
      .replace(/\n+$/, "\n")
      .split(/(?<=^|\n)(?=@@ )/)
      .map(parseHunk),
  }));
}

/**
 * @param {string} text
 * @returns {Hunk}
 */
function parseHunk(text) {
  const header = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
  const body = text
    .replace(/\n\\ No newline.*\n?/g, "\0\n")
    .split("\n")
    .slice(1, -1);
  return {
    start: { fixed: Number(header?.[1]) - 1, buggy: Number(header?.[2]) - 1 },
    lines: body.map((line) => ({ mark: line.charAt(0), text: (line.slice(1) + "\n").replace("\0\n", "") })),
  };
}

/**
 * Derives the buggy version of a file from the fixed one, or the reverse.
 * @param {Hunk[]} hunks
 * @param {Buffer} content
 * @param {Side} side which version `content` is
 * @returns {Versions}
 */
export function applyPatch(hunks, content, side) {
  const given = splitLines(content);
  const addedMark = side === "fixed" ? "+" : "-";
  const ending = given[0]?.endsWith("\r\n") ? "\r\n" : "\n";
  /** @type {string[]} */
  const made = [];
  /** @type {Edit[]} */
  const edits = [];
  let read = 0;
  for (const { start, lines } of hunks) {
    const expected = lines.filter(({ mark }) => mark !== addedMark).map(({ text }) => text);
    const place = findNear(given, expected, start[side], read);
    while (read < place) made.push(given[read++] ?? "");
    /** @type {Edit | undefined} */
    let edit;
    for (const { mark, text } of lines) {
      if (mark !== "+" && mark !== "-") {
        made.push(given[read++] ?? "");
        edit = undefined;
        continue;
      }
      if (!edit) {
        const [here, there] = [read, made.length].map((from) => ({ from, to: from }));
        edit = /** @type {Edit} */ (side === "fixed" ? { fixed: here, buggy: there } : { fixed: there, buggy: here });
        edits.push(edit);
      }
      edit[mark === "-" ? "fixed" : "buggy"].to++;
      if (mark === addedMark) made.push(text.replace(/\r?\n$/, ending));
      else read++;
    }
  }
  const other = made.concat(given.slice(read));
  return side === "fixed" ? { fixed: given, buggy: other, edits } : { fixed: other, buggy: given, edits };
}

/**
 * Finds the index nearest to `stated` at which the `expected` lines occur. Whitespace is ignored, because some patches
 * are off by a few lines or differ in line endings.
 * @param {string[]} lines
 * @param {string[]} expected
 * @param {number} stated
 * @param {number} earliest
 */
function findNear(lines, expected, stated, earliest) {
  /** @param {string | undefined} line */
  const visible = (line) => line?.replace(/[^!-~]/g, "");
  for (let distance = 0; distance <= lines.length; distance++) {
    for (const at of [stated + distance, stated - distance]) {
      if (at >= earliest && expected.every((line, index) => visible(line) === visible(lines[at + index]))) return at;
    }
  }
  throw new Error(`the patch does not apply near line ${stated + 1}`);
}

const LITERAL = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
// A space between two words counts: `new String` is not `newString`.
const SPACING = /(?<!\w)[ \t\r]|[ \t\r](?!\w)/;
const NOT_CODE = new RegExp(`(${LITERAL.source})|//[^\\n]*|/\\*[^]*?\\*/|^import\\s[^;]*;|${SPACING.source}`, "gm");

/**
 * Each line without its comments, imports and spacing.
 * @param {string[]} lines
 */
function codeOf(lines) {
  return lines
    .join("")
    .replace(NOT_CODE, (match, /** @type {string | undefined} */ literal) => literal ?? match.replace(/[^\n]/g, ""))
    .split("\n");
}

/**
 * The places where the fix changes code. Edits with no code between them are one place.
 * `lines` is empty for a pure insertion, which lies between `before` and `after`.
 * @param {Versions} versions
 * @returns {Change[]}
 */
export function codeChanges({ fixed, buggy, edits }) {
  const code = { fixed: codeOf(fixed), buggy: codeOf(buggy) };
  /** @type {(side: Side, range: Range) => string[]} */
  const within = (side, { from, to }) => code[side].slice(from, to).filter((line) => line !== "");
  /** @param {Edit} edit */
  const changesCode = (edit) => within("fixed", edit.fixed).join("") !== within("buggy", edit.buggy).join("");
  /** @type {Edit[]} */
  const places = [];
  for (const edit of edits.filter(changesCode)) {
    const last = places.at(-1);
    if (last && within("buggy", { from: last.buggy.to, to: edit.buggy.from }).length === 0) {
      [last.fixed.to, last.buggy.to] = [edit.fixed.to, edit.buggy.to];
    } else places.push(structuredClone(edit));
  }
  return places.filter(changesCode).map((place) => {
    const { from, to } = place.buggy;
    return {
      lines: code.buggy.slice(from, to).flatMap((line, index) => (line === "" ? [] : [from + index + 1])),
      before: from,
      after: to + 1,
      oneLine: isOneStatement(within("fixed", place.fixed)) && isOneStatement(within("buggy", place.buggy)),
    };
  });
}

/**
 * Whether the code is at most one line, or one statement wrapped over several lines.
 * @param {string[]} code
 */
function isOneStatement(code) {
  return code.length <= 1 || !/[;{}]./.test(code.join("").replace(LITERAL, "0"));
}
