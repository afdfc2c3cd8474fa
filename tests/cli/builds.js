// The Maven and Gradle projects of tests/fixtures/builds. Each has the files of both tools.
import fs from "node:fs";
import path from "node:path";

import { test as base, expect } from "./fixpick.js";

const root = path.resolve(import.meta.dirname, "../..");
const OTHER_TOOL = { maven: /\.gradle(\.kts)?$/, gradle: /pom\.xml$/ };

class Project {
  constructor(folder) {
    this.folder = folder;
  }

  /** Makes the test's folder this project, as one tool builds it. */
  open(name, tool = "maven") {
    fs.rmSync(this.folder.path("Cart.java"));
    const filter = (file) => !OTHER_TOOL[tool].test(file);
    fs.cpSync(path.join(root, "tests/fixtures/builds", name), this.folder.root, { recursive: true, filter });
  }

  edit(file, old, replacement) {
    expect(this.folder.read(file)).toContain(old);
    this.folder.write({ [file]: this.folder.read(file).replace(old, replacement) });
  }

  /** Writes a diff outside the project that makes each replacement within one line, and returns its path. */
  diff(name, file, ...replacements) {
    const lines = this.folder.read(file).split("\n");
    const hunks = replacements.map(([old, replacement]) => {
      const index = lines.findIndex((line) => line.includes(old));
      return `@@ -${index + 1} +${index + 1} @@\n-${lines[index]}\n+${lines[index].replace(old, replacement)}\n`;
    });
    this.folder.write({ [`../${name}.diff`]: `--- a/${file}\n+++ b/${file}\n${hunks.join("")}` });
    return `../${name}.diff`;
  }
}

export const test = base.extend({
  project: async ({ folder }, use) => {
    // The first of these tests also downloads the build's plug-ins.
    base.setTimeout(600_000);
    folder.options.env.FIXPICK_CACHE = path.join(root, "target/tmp/fixpick-cache");
    await use(new Project(folder));
  },
});

export { addedLines } from "./fixpick.js";
export { expect };
