import { cpSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";

import { button, drop, editor, errorField, field, go, lines, storedFiles } from "./controls.js";
import { ROOT, expect, test, textFile, write } from "./fixtures.js";
import { git } from "./long-project.js";
import { cli, expectRanking } from "./program.js";

const SOURCES = join(ROOT, "tests/fixtures/shop/src");
const REPORT = "Members are charged the delivery fee on small orders.";
const SPECTRA = "shop.Shipping#10\nshop.Shipping#11\nshop.Shipping#13\nshop.Basket#11\nshop.Basket#21\n";
const MATRIX = "1 0 1 1 0 -\n1 1 0 1 0 +\n0 0 0 1 1 +\n";

const suspects = (page) => page.locator(".suspects li b");
const places = (...args) => cli("locate", "--source", SOURCES, "--top", "30", ...args).lines.map(({ file, line }) => `${basename(file)}:${line}`);

function zipOf(folder) {
  const cwd = test.info().outputPath("project");
  cpSync(folder, cwd, { recursive: true });
  git(cwd, "init");
  git(cwd, "add", ".");
  return write("sources.zip", git(cwd, "archive", "--format=zip", git(cwd, "write-tree").toString().trim()));
}

test.beforeEach(async ({ app }) => {
  await go(app, "Locate");
  await app.getByRole("textbox", { name: "Failing tests’ output" }).fill("");
  await app.getByRole("textbox", { name: "Bug report" }).fill(REPORT);
});

for (const form of ["folder", "zip"]) {
  test(`a ${form} of sources, coverage and a report lead to a ranking`, async ({ app }) => {
    const coverage = [write("coverage/spectra", SPECTRA), write("coverage/matrix.gz", gzipSync(MATRIX))];
    const args = ["--coverage", dirname(coverage[0]), "--report", write("report.txt", REPORT)];
    if (form === "zip") await field(app, "Choose files: Sources").setInputFiles(zipOf(SOURCES));
    else await field(app, "Choose a folder: Sources").setInputFiles(SOURCES);
    for (const files of form === "zip" ? [coverage] : coverage.toReversed()) {
      await field(app, "Choose files: Coverage").setInputFiles(files);
      await expect(app.getByRole("group", { name: "Coverage" })).toContainText("matrix.gz");
    }
    await expect(suspects(app)).toHaveText(places(...args));
    await field(app, "Meaning").uncheck();
    await expect(suspects(app)).toHaveText(places(...args, "--without", "meaning"));

    await button(app, "Mark Shipping.java:13 as faulty").click();
    await expect(editor(app)).toContainText("class Shipping");
    await expect(lines(app)).toHaveValue("13");
    await expectRanking(app, `${SOURCES}/shop/Shipping.java:13`);
    await go(app, "Locate");
    await expect(app.locator(".cm-lineNumbers .cm-heat").first()).toBeVisible();
  });
}

test("a report alone gives a list, and one click accepts its top lines", async ({ app }) => {
  const expected = places("--report", write("report.txt", REPORT));
  await field(app, "Choose a folder: Sources").setInputFiles(SOURCES);
  await expect(suspects(app)).toHaveText(expected);
  await button(app, "Mark the top 3 as faulty").click();
  await expect.poll(async () => (await app.locator(".inspected code").allTextContents()).sort()).toEqual(expected.slice(0, 3).sort());
});

test("coverage that does not fit the sources is reported", async ({ app }) => {
  await field(app, "Choose files: Coverage").setInputFiles([textFile("spectra", SPECTRA), textFile("matrix", MATRIX)]);
  await expect(app.locator(".pane").locator(".problem, .warning").first()).toContainText(/cover/i);
});

test("coverage and a log that are dropped on the editor go where they belong", async ({ app }) => {
  await field(app, "Choose a folder: Sources").setInputFiles(SOURCES);
  await expect(app.getByRole("group", { name: "Sources" })).toContainText("8 Java files");
  await drop(editor(app), "spectra", SPECTRA);
  await expect(app.getByRole("group", { name: "Coverage" })).toContainText("spectra");
  await drop(editor(app), "matrix", MATRIX);
  await drop(editor(app), "build.log", "java.lang.ArithmeticException\n\tat shop.Shipping.fee(Shipping.java:13)\n");
  await expect(errorField(app)).toHaveValue(/ArithmeticException/);
  await expect(app.getByRole("group", { name: "Coverage" })).toContainText("matrix, spectra");
  await expect(suspects(app).first()).toHaveText("Shipping.java:13");
  await expect(app.locator(".file")).toHaveText([/Untitled/]);
  await expect(app.getByText("How the three are combined")).toHaveCount(0);

  const before = await suspects(app).allTextContents();
  await expect.poll(() => storedFiles(app)).toHaveLength(2);
  await app.reload();
  await expect(suspects(app), "sources and coverage outlast a reload").toHaveText(before);
});

test("a pasted git diff raises the lines that it changes", async ({ app }) => {
  await field(app, "Choose a folder: Sources").setInputFiles(SOURCES);
  await expect(suspects(app).first()).toContainText("Shipping.java");
  const [file, line] = (await suspects(app).nth(4).textContent()).split(":");
  const box = app.getByRole("textbox", { name: "Your latest changes" });
  await box.fill(`--- a/src/shop/${file}\n+++ b/src/shop/${file}\n@@ -${line} +${line} @@\n-old\n+new\n`);
  await expect.poll(async () => (await suspects(app).allTextContents()).slice(0, 2)).toContain(`${file}:${line}`);
  await box.fill("nothing to commit, working tree clean");
  await expect(app.getByText(/Skipped the diff: it is not a unified diff/)).toBeVisible();
});
