// A bug stays the same bug while it is worked on, and is never overwritten.
import { attempts, bugTitles, button, editor, errorField, field, go, lineNumber, lines, paste, record, switchTo, unfold } from "./controls.js";
import { expect, test, write } from "./fixtures.js";
import { FIXED, LOOP, chooseSources, locateIn, longClass, markButton, repository } from "./long-project.js";
import { expectRanking } from "./program.js";

const output = (name, error) => `1) works(bank.${name}Test)\njava.lang.${error}\n\tat bank.${name}.fee(${name}.java:7)\n`;

async function startOn(page, name) {
  await paste(page, longClass(name));
  await lines(page).fill("7");
  await unfold(page, "Paste test output");
  await field(page, "Test output").fill(output(name, "NullPointerException"));
}

async function expectFirstBugKept(page) {
  await expect(bugTitles(page)).toHaveText(["First.java", "Second.java"]);
  await switchTo(page, "First.java");
  await expect(lines(page)).toHaveValue("7");
  await expect(field(page, "Test output")).toHaveValue(output("First", "NullPointerException"));
}

test("select all, Delete and a paste keep the old bug, and do not score the new code with its error", async ({ app }) => {
  await startOn(app, "First");
  await editor(app).press("ControlOrMeta+a");
  await app.keyboard.press("Delete");
  await paste(app, longClass("Second"));
  await lines(app).fill("7");
  await expectRanking(app, `${write("Second.java", longClass("Second"))}:7`);
  await expectFirstBugKept(app);
});

test("the next bug's test output may be pasted before its code", async ({ app }) => {
  await startOn(app, "First");
  await field(app, "Test output").fill(output("Second", "ArithmeticException"));
  await paste(app, longClass("Second"));
  await expect(errorField(app)).toHaveValue(/^java.lang.ArithmeticException$/);
  await expectFirstBugKept(app);
});

test("code that is pasted over the example of two files is scored alone", async ({ app }) => {
  await field(app, "Examples").selectOption("One bug in two files");
  await paste(app, longClass("Mine"));
  await lines(app).fill("7");
  await expect(app.locator(".file")).toHaveCount(1);
  await expectRanking(app, `${write("Mine.java", longClass("Mine"))}:7`);
});

test("the plan keeps what was tried and spent when a line is marked or edited", async ({ app }) => {
  await startOn(app, "Mine");
  await record(app, "TBar", "failed");
  await record(app, "ACS", "overfit");
  await go(app, "Plan");
  await unfold(app, "More settings");
  await app.getByLabel("Budget").fill("3");
  await lineNumber(app, 10).click();
  await app.locator(".cm-faulty").first().click();
  await app.keyboard.press("End");
  await app.keyboard.type(" count++;");
  await app.reload();
  await expect(app.locator(".tried")).toHaveCount(2);
  await expect(app.locator(".steps li")).toHaveCount(1);

  await button(app, "Start another bug in this code").click();
  await lines(app).fill("20");
  await expect(app.locator(".steps li").first()).toBeVisible();
  await expect(app.locator(".tried")).toHaveCount(0);
});

test("a bug is stored once, although a patch was applied and the sources were loaded again", async ({ app }) => {
  const root = repository();
  await locateIn(app, root);
  await markButton(app, LOOP).click();
  await record(app, "TBar", "failed");
  await go(app, "Patches");
  await app.locator(".patches li", { has: app.locator("ins", { hasText: FIXED }) }).getByRole("button", { name: "Apply" }).first().click();
  await go(app, "Locate");
  await chooseSources(app, root);
  await go(app, "Ranking");
  await record(app, "TBar", "correct");
  await go(app, "History");
  await expect(attempts(app)).toHaveCount(1);
});
