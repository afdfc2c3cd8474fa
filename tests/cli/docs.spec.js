// The manual's commands work, and the published schema describes real histories.
import fs from "node:fs";
import path from "node:path";

import Ajv from "ajv";

import { FIXPICK, expect, test } from "./fixpick.js";

const root = path.resolve(import.meta.dirname, "../..");
const read = (name) => fs.readFileSync(path.join(root, name), "utf8");
const manual = fs.readdirSync(path.join(root, "docs")).filter((name) => name.endsWith(".md"));

/** The contents of a page's fenced blocks in one language. */
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map((match) => match[1]);

/** Each command of a page, with the lines that the page says it prints. */
const commandsOf = (page) =>
  blocks(page, "console").flatMap((block) => block.split(/^\$ /m).slice(1).map((part) => part.trimEnd().split("\n")));
const PAGES_WITH_COMMANDS = ["README.md", ...["command-line", "histories", "locating", "models", "tools"].map((name) => `docs/${name}.md`)];

/** The README's scratch folder, with the page's tools.toml, and `fixpick` on the path. */
function prepare(folder, page) {
  fs.cpSync(path.join(root, "public/examples"), folder.root, { recursive: true });
  folder.addShop();
  blocks(page, "toml").forEach((toml) => folder.write({ "tools.toml": toml }));
  const bin = fs.mkdtempSync(path.join(folder.temporary, "bin-"));
  fs.symlinkSync(FIXPICK, path.join(bin, "fixpick"));
  folder.options.env.FIXPICK_CACHE = path.join(root, "target/tmp/fixpick-cache");
  folder.options.env.PATH = `${bin}${path.delimiter}${process.env.PATH}`;
}

test("no page's commands go unchecked", () => {
  const pages = ["README.md", ...manual.map((name) => `docs/${name}`)];
  expect(pages.filter((page) => commandsOf(page).length > 0)).toEqual(PAGES_WITH_COMMANDS);
});

for (const page of PAGES_WITH_COMMANDS) {
  test(`every command in ${page} succeeds, and prints what is shown`, ({ folder }) => {
    // The README's example runs Maven.
    test.setTimeout(600_000);
    prepare(folder, page);
    for (const [command, ...shown] of commandsOf(page)) {
      const printed = folder.exec("sh", ["-c", command]).stdout.split("\n");
      expect(printed, command).toEqual(expect.arrayContaining(shown.filter((line) => line !== "…")));
    }
  });
}

test.describe("the history schema", () => {
  const frozen = () => JSON.parse(read("core/tests/fixtures/formats/history-1.json"));
  const problems = (history) => {
    const validate = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(read("docs/history.schema.json")));
    return validate(history) ? [] : validate.errors;
  };

  test("accepts the frozen fixture", () => {
    expect(problems(frozen())).toEqual([]);
  });

  test("accepts an export", ({ folder }) => {
    expect(problems(JSON.parse(folder.run("history export pepr").stdout))).toEqual([]);
  });

  test("rejects a wrong outcome", () => {
    const history = frozen();
    history.attempts[0].outcome = "fixed";
    expect(problems(history).map((problem) => problem.instancePath)).toContain("/attempts/0/outcome");
  });
});

test("the page's example case holds the example project as it is", () => {
  const { files, report } = JSON.parse(read("public/examples/timetable.case.json"));
  expect(files.length).toBeGreaterThan(25);
  for (const { path, content } of files) expect(content.text, path).toBe(read(`public/examples/timetable/${path}`));
  expect(report).toBe(read("public/examples/timetable/issue.txt"));
});
