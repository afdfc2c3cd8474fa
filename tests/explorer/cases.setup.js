// Writes the cases that the page's tests open, with the built program and a real Maven run.
import fs from "node:fs";

import { expect, test } from "../cli/builds.js";
import { written } from "./helpers.js";

test("repair and locate each write a case of what they print", ({ folder, project }) => {
  fs.rmSync(written(""), { recursive: true, force: true });
  fs.mkdirSync(written(""), { recursive: true });
  project.open("library");
  const printed = folder.json(["repair", "--top", "60", "--case", written("repair.json"), "--history", written("history.json")]);
  fs.writeFileSync(written("printed.json"), JSON.stringify(printed));

  const { findings, files } = JSON.parse(fs.readFileSync(written("repair.json"), "utf8"));
  expect(findings.groups.map(({ failures }) => failures.map(({ test }) => test).sort())).toEqual(printed.groups.map(({ targets }) => targets));
  const passing = findings.groups.flatMap(({ patches }) => patches).filter(({ verdict }) => verdict === "passes");
  expect(new Set(passing.map(({ diff }) => diff.text))).toEqual(new Set(printed.patches.map(({ diff }) => diff)));
  for (const { path, content } of files) expect(content.text).toBe(folder.read(path));
  expect(JSON.stringify(findings), "no path of this machine").not.toContain(folder.root);

  folder.run(["locate", "--target", "ReceiptTest", "--top", "1", "--case", written("locate.json.gz")]);
  expect(folder.refusal("repair --case same.json --history same.json")).toContain("both the history and the case");
});
