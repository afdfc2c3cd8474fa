// The list of bugs: nothing that is opened takes the place of the user's own code.
import { bugTitles, button, copied, editor, errorField, expectOutcome, field, go, lineNumber, lines, notice, paste, record, switchTo, tools } from "./controls.js";
import { expect, open, test, write } from "./fixtures.js";
import { LOOP, chooseSources, longClass, report, repository, suspects, testOutput, trace } from "./long-project.js";
import { expectRanking } from "./program.js";

async function pasteOwn(page, name = "Mine") {
  await paste(page, longClass(name));
  await lines(page).fill("7");
  await expect(tools(page).first()).toBeVisible();
}

test("a link in a second tab leaves the first tab's code alone", async ({ app, context }) => {
  const link = await copied(app, "Share");
  await pasteOwn(app);
  const other = await open(await context.newPage(), link);
  await lineNumber(other, 3).click();
  await expect(lines(other)).toHaveValue("3,15");
  await other.close({ runBeforeUnload: true });
  await app.reload();
  await expect(editor(app)).toContainText("class Mine");
  await expect(lines(app)).toHaveValue("7");
  await expect(bugTitles(app)).toHaveText(["Mine.java", "Example: One step too far (from a link)"]);
});

test("an example, and an outcome recorded on it, leave the user's code alone", async ({ app }) => {
  await pasteOwn(app);
  await field(app, "Examples").selectOption("Missing null check");
  await expect(editor(app)).toContainText("class Settings");
  await go(app, "Ranking");
  await record(app, "TBar", "failed");
  await lineNumber(app, 3).click();
  await app.reload();
  await expect(editor(app)).toContainText("class Settings");
  await switchTo(app, "Mine.java");
  await expect(editor(app)).toContainText("class Mine");
  await expectOutcome(app, "TBar", null);
});

const WAYS_OUT = {
  closed: (page) => button(page, "Close Cart.java").click(),
  edited: (page) => editor(page).pressSequentially("// a note "),
  emptied: async (page) => {
    await editor(page).press("ControlOrMeta+a");
    await page.keyboard.press("Delete");
  },
};
for (const [way, leave] of Object.entries(WAYS_OUT)) {
  test(`the error of an example that was ${way} does not score pasted code`, async ({ app }) => {
    await leave(app);
    await pasteOwn(app);
    await expect(errorField(app)).toHaveValue("");
    await expectRanking(app, `${write("Mine.java", longClass("Mine"))}:7`);
  });
}

test("an example's trace and report do not rank the user's sources", async ({ app }) => {
  await go(app, "Locate");
  await chooseSources(app, repository());
  await expect(report(app)).toHaveValue("");
  await expect(testOutput(app)).toHaveValue("");
  await expect(button(app, "Close Cart.java")).toHaveCount(0);
  await testOutput(app).fill(trace());
  await expect(suspects(app).first()).toHaveAttribute("data-place", new RegExp(`Ledger.java:(${LOOP}|${LOOP + 1})`));
});

test("a pasted fragment is not called Cart.java", async ({ app }) => {
  await paste(app, longClass("Mine").split("\n").slice(5, -2).join("\n"));
  await expect(app.locator(".file")).toHaveText([/^Untitled\.java/]);
});

test("other code pasted over one's own starts a new bug, and keeps the old", async ({ app }) => {
  await pasteOwn(app, "First");
  await errorField(app).fill("NullPointerException");
  await paste(app, longClass("Second"));
  await expect(notice(app)).toContainText("kept as “First.java”");
  await expect(errorField(app)).toHaveValue("");
  await app.reload();
  await switchTo(app, "First.java");
  await expect(errorField(app)).toHaveValue("NullPointerException");
});

test("bugs are renamed and deleted, with a question and Undo", async ({ app }) => {
  await pasteOwn(app);
  await button(app, "Rename this bug").click();
  await field(app, "Name of the bug").fill("<b>Fees</b> are doubled");
  await app.keyboard.press("Enter");
  await expect(button(app, "Rename this bug")).toBeFocused();
  await button(app, "New bug").click();
  await pasteOwn(app, "Other");
  await switchTo(app, "<b>Fees</b> are doubled");
  await button(app, "Delete this bug").click();
  await expect(app.getByRole("alertdialog")).toContainText("1 open file");
  await button(app, "Delete the bug").click();
  await expect(bugTitles(app)).toHaveText(["Other.java"]);
  await button(app, "Undo").click();
  await app.reload();
  await expect(bugTitles(app)).toHaveText(["<b>Fees</b> are doubled", "Other.java"]);
  await expect(editor(app)).toContainText("class Mine");
});

test("two tabs on one bug see each other's typing", async ({ app, context }) => {
  await pasteOwn(app);
  await app.reload();
  const other = await open(await context.newPage());
  await editor(other).press("ControlOrMeta+Home");
  await editor(other).pressSequentially("// from the other tab\n");
  await expect(editor(app)).toContainText("// from the other tab");
  await expect(lines(app)).toHaveValue("8");
  await expect(bugTitles(app)).toHaveText(["Mine.java"]);
});

test("the arrow keys go through the examples, which do not pile up", async ({ app }) => {
  await field(app, "Examples").focus();
  for (const code of ["class Cart", "class Settings", "class Download"]) {
    await app.keyboard.press("ArrowDown");
    await expect(editor(app)).toContainText(code);
  }
  await expect(bugTitles(app)).toHaveCount(1);
});
