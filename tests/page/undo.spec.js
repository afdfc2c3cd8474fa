// Undo is a stack of exact steps.
import { attempts, button, editor, expectOutcome, field, go, lineNumber, lines, merge, outcomeButton, paste, record, recordButton, upload } from "./controls.js";
import { GREETER, csv, expect, test } from "./fixtures.js";
import { LOOP, locateIn, markButton, report, repository } from "./long-project.js";

const undo = (page) => button(page, "Undo the last step").click();
const question = (page) => page.getByRole("alertdialog");

test("deleting or replacing the history asks first, says what will go, and is undone whole", async ({ app }) => {
  await go(app, "History");
  await merge(app, csv("Shop_1,TBar,correct", "Shop_2,ACS,failed"));
  await button(app, "Delete my history").dblclick();
  await expect(question(app)).toContainText("2 attempts");
  await button(question(app), "Cancel").click();
  await expect(attempts(app)).toHaveCount(2);
  await button(app, "Delete my history").click();
  await button(app, "Delete the history").dblclick();
  await expect(attempts(app)).toHaveCount(0);
  await button(app, "Undo").click();
  await expect(attempts(app)).toHaveCount(2);

  await upload(app, csv("Till_9,ACS,failed"));
  await button(app, "Replace my history").click();
  await expect(question(app)).toContainText(/2 attempts.*In its place: 1 attempt\./);
});

test("undoing Mark keeps a report that was typed since", async ({ app }) => {
  await locateIn(app, repository());
  await markButton(app, LOOP).click();
  await go(app, "Locate");
  await markButton(app, LOOP + 1).click();
  await go(app, "Locate");
  await report(app).fill("Typed since.");
  await button(app, "Undo").click();
  await expect(lines(app)).toHaveValue(String(LOOP));
  await expect(report(app)).toHaveValue("Typed since.");
});

test("deleting a pattern and a tool's description are undone in turn, and redone", async ({ app }) => {
  await go(app, "History");
  await field(app, "Pattern name").fill("Guard");
  await field(app, "Kinds of line").fill("Return");
  await button(app, "Save pattern").click();
  await field(app, "Tool name").fill("Mender");
  await field(app, "Family").fill("search-based");
  await button(app, "Save tool").click();
  await button(app, "Delete Guard").click();
  await button(app, "Remove my description").click();
  await expect(field(app, "Family")).toHaveValue("");
  await undo(app);
  await expect(field(app, "Family")).toHaveValue("search-based");
  await expect(button(app, "Delete Guard")).toHaveCount(0);
  await app.keyboard.press("ControlOrMeta+z");
  await expect(button(app, "Delete Guard")).toBeVisible();
  await button(app, "Redo").click();
  await expect(button(app, "Delete Guard")).toHaveCount(0);
});

test("an outcome that was taken back returns with its seconds and dollars", async ({ app }) => {
  const costs = Object.entries({ "Time taken, in seconds (optional)": "840", "Cost, in dollars (optional)": "0.25" });
  await recordButton(app, "ACS").click();
  for (const [name, amount] of costs) await field(app, name).fill(amount);
  await outcomeButton(app, "failed").click();
  await recordButton(app, "ACS").press("Enter");
  await button(app, "Take the outcome back").click();
  await expectOutcome(app, "ACS", null);
  await button(app, "Undo").click();
  await recordButton(app, "ACS").click();
  for (const [name, amount] of costs) await expect(field(app, name)).toHaveValue(amount);
});

test("Ctrl+Z after a click on the wrong line's number takes back the mark, and leaves the pasted code", async ({ app }) => {
  await button(app, "New bug").click();
  await paste(app, GREETER);
  await lineNumber(app, 4).click();
  await app.keyboard.press("ControlOrMeta+z");
  await expect(lines(app)).toHaveValue("");
  await expect(editor(app)).toContainText("class Greeter");
  await app.keyboard.press("ControlOrMeta+Shift+Z");
  await expect(lines(app)).toHaveValue("4");
});

test("Back and Forward move between the pages", async ({ app }) => {
  const current = app.getByRole("navigation", { name: "Pages" }).locator("[aria-current]");
  await go(app, "History", "Lab");
  for (const [move, page] of [["goBack", "History"], ["goBack", "Explore"], ["goForward", "History"]]) {
    await app[move]();
    await expect(current).toHaveText(page);
  }
});

test("a click on a line's number is a step too", async ({ app }) => {
  await record(app, "TBar", "failed");
  await lineNumber(app, 17).click();
  await expect(button(app, "Undo"), "the notice no longer tells of the last step").toHaveCount(0);
  await undo(app);
  await expect(lines(app)).toHaveValue("15");
  await expectOutcome(app, "TBar", "failed");
});
