import { readFileSync } from "node:fs";

import { answer, attempts, button, download, drop, editor, field, go, merge, notice, region } from "./controls.js";
import { expect, test } from "./fixtures.js";
import { written } from "./program.js";

const read = (name) => readFileSync(written(name), "utf8");

test("a dropped case shows what repair found, and judging a patch records it", async ({ app }) => {
  const { groups } = JSON.parse(read("repair.json")).findings;
  const [group] = groups;
  const [best] = group.patches;
  await go(app, "History");
  await merge(app, written("history.json"));
  await drop(app.locator("header"), "any name.txt", read("repair.json"));

  await expect(region(app, "Failing tests").locator("h2")).toContainText(`${groups.flatMap(({ failures }) => failures).length} failing tests`);
  await expect(region(app, "Failing tests").locator(".failed-test")).toHaveCount(group.failures.length);
  await expect(region(app, "Failing tests")).toContainText(group.failures[0].test.split(".").at(-1));
  await expect(region(app, "Suspicious lines").locator("li").first()).toContainText(`Fines.java:${group.lines[0].line}`);
  await expect(region(app, "Files").getByRole("button", { name: /^Fines.java \d+%/ })).toBeVisible();
  await expect(region(app, "Remaining steps").locator("li > p b")).toHaveText(group.plan.map(({ tool }) => tool));
  await expect(answer(app)).toContainText("Read the patch that passes your tests");

  expect(group.faulty, "located lines are alternatives, so one stands for the bug").toHaveLength(1);
  await button(app, "Show the patch").click();
  await expect(button(app, "Judge patch 1 right")).toBeFocused();

  await button(app, "Show the line").first().click();
  await app.getByText(/^Line \d+ was run by \d+ failing and \d+ passing/).click();
  await expect(field(app, "Tests that ran this line").locator(".fails")).toHaveCount(group.failures.length);
  await expect(app.locator(".cm-gutterElement.ran-failing").first()).toBeVisible();

  const first = field(app, "Patches that pass").locator("article").first();
  await expect(first.locator(".warning")).toHaveText(best.cautions);
  expect((await download(button(app, "Download patch 1"))).text).toBe(best.diff.text);
  await button(app, "Apply patch 1").click();
  await expect(editor(app)).toContainText(best.diff.text.match(/^\+ +(.*)/m)[1].trim());
  await expect(button(app, "Apply patch 1")).toHaveText("Applied");
  await button(app, "Judge patch 1 right").click();
  await expect(notice(app)).toContainText("Fixpick is recorded as correct");
  await expect(answer(app)).toContainText("You recorded Fixpick as correct");

  await app.reload();
  await expect(button(app, "Judge patch 1 right")).toHaveAttribute("aria-pressed", "true");
  await expect(region(app, "Files").getByRole("button", { name: /^Fines.java \d+%/ }), "its files outlast the reload").toBeVisible();
  await app.getByLabel("They seem to have").selectOption({ index: 1 });
  await expect(app.locator(".file.current")).toContainText("OpeningHours.java");
  await go(app, "History");
  await expect(attempts(app), "the judgement takes the place of the command line's outcome").toHaveCount(JSON.parse(read("history.json")).attempts.length);
  await expect(attempts(app).filter({ hasText: "Fines.java" }).getByRole("combobox")).toHaveValue("correct");
});

test("a case's suspicious lines follow edits", async ({ app }) => {
  const [{ line }] = JSON.parse(read("repair.json")).findings.groups[0].lines;
  await field(app, "Open files").setInputFiles(written("repair.json"));
  const first = region(app, "Suspicious lines").locator("li").first();
  await expect(first).toHaveAttribute("data-place", `Fines.java:${line}`);
  await editor(app).press("ControlOrMeta+Home");
  await app.keyboard.press("Enter");
  await expect(first).toHaveAttribute("data-place", `Fines.java:${line + 1}`);
});

test("a gzipped case of locate points to patches and to a model, and Locate finds its first line again", async ({ app }) => {
  await field(app, "Open files").setInputFiles(written("locate.json.gz"));
  await expect(app.getByText("No patch was tested")).toBeVisible();
  await expect(app.getByText("Already red")).toContainText("OpeningHoursTest");
  const first = await region(app, "Suspicious lines").locator("li").first().getAttribute("data-place");
  await expect(answer(app)).toContainText(/Fixpick’s.*Ask a language model/s);
  await button(answer(app), "Copy a prompt").click();
  await expect(field(app, "Prompt")).toContainText("ReceiptTest");

  await go(app, "Locate");
  await expect(app.locator(".suspects li").first()).toHaveAttribute("data-place", first);
  await expect(app.getByRole("group", { name: "Coverage" })).toContainText("from the command line");
  await expect(app.locator(".pane .warning"), "the coverage is read").toHaveCount(0);

  await drop(app.locator(".code"), "cut.json", read("repair.json").slice(0, 3_000));
  await expect(notice(app)).toContainText("cut.json: the case is empty or cut short");
});

test("Patches knows a case's verdicts, and its outcomes stay with it when the marks change", async ({ app }) => {
  await drop(app.locator("header"), "case.json", read("repair.json"));
  await region(app, "Failing tests").locator("summary").first().click();
  await region(app, "Failing tests").getByRole("button", { name: /Test\.java:\d+/ }).first().click();
  await expect(app.locator(".file.current")).toContainText("Test.java");

  await button(app, "Show the line").first().click();
  await field(app, "Faulty lines").fill("14");
  await go(app, "Patches");
  await expect(app.locator(".patch", { hasText: "passes on the command line" })).toContainText("daysLate <= graceDays");

  await go(app, "CLI results");
  await button(app, "Judge patch 1 right").click();
  await field(app, "Faulty lines").fill("8");
  await expect(answer(app)).toContainText("You recorded Fixpick as correct");
});

test("Locate lists the lines that the command line found, until an input changes", async ({ app }) => {
  await field(app, "Examples").selectOption("A whole project");
  const places = async () => (await app.locator(".suspects li b").allTextContents()).slice(0, 5);
  await expect(region(app, "Suspicious lines")).toBeVisible();
  const ofCase = await places();
  await go(app, "Locate");
  await expect(app.getByText("This is the command line’s list")).toBeVisible();
  expect(await places()).toEqual(ofCase);
  await field(app, "Meaning").uncheck();
  await expect(app.getByText("This is the command line’s list")).toBeHidden();
});

test("a case shows the edit that broke the tests, which leads to its line", async ({ app }) => {
  const { file, line } = JSON.parse(read("cause.json")).findings.groups[0].cause.hunks[0];
  await field(app, "Open files").setInputFiles(written("cause.json"));
  const edit = region(app, "The edit that broke them");
  await expect(edit).toContainText("daysLate <= graceDays");
  await edit.getByRole("button", { name: `${file.split("/").at(-1)}:${line}` }).click();
  await expect(app.locator(".file.current")).toContainText("Fines.java");
});
