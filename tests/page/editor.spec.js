import { button, drop, editor, errorField, field, lineNumber, lines, notice, paste, switchTo, tools } from "./controls.js";
import { CART, GREETER, example, expect, test, write } from "./fixtures.js";
import { expectRanking } from "./program.js";

test("lines are marked by click, shift-click, key and typed range", async ({ app }) => {
  await paste(app, GREETER);
  await expect(app.getByText("Which lines are faulty?")).toBeVisible();
  await expect(errorField(app)).toHaveValue("");
  await lineNumber(app, 3).click();
  await expect(lines(app)).toHaveValue("3");
  await lineNumber(app, 5).click({ modifiers: ["Shift"] });
  await expect(lines(app)).toHaveValue("3-5");
  await lineNumber(app, 4).click();
  await expect(lines(app)).toHaveValue("3,5");
  await app.locator(".cm-line").nth(6).click();
  await app.keyboard.press("ControlOrMeta+Enter");
  await expect(lines(app)).toHaveValue("3,5,7");
  await app.keyboard.press("F9");
  await expect(lines(app)).toHaveValue("3,5");
  for (const typed of ["3-4,7", "3 - 4, 7", "7,3,4,3", "3–4,,7,"]) {
    await lines(app).fill("");
    await lines(app).pressSequentially(typed);
    await expect(app.locator(".cm-faulty-number")).toHaveText(["3", "4", "7"]);
    await expect(lines(app)).toHaveValue(typed);
  }
  await expectRanking(app, `${write("Greeter.java", GREETER)}:3-4,7`);
});

test("marks follow edits and undo, and stay when an impossible range is typed", async ({ app }) => {
  await editor(app).press("ControlOrMeta+Home");
  await app.keyboard.press("Enter");
  await expect(lines(app)).toHaveValue("16");
  await expect(app.locator(".cm-faulty")).toContainText("while");
  await expectRanking(app, ...CART);
  await app.locator(".cm-faulty").click();
  await app.keyboard.press("ControlOrMeta+Shift+k");
  await expect(lines(app)).toHaveValue("");
  await app.keyboard.press("ControlOrMeta+z");
  await expect(lines(app)).toHaveValue("16");

  for (const typed of ["0", "7-3", "99"]) {
    await lines(app).fill(typed);
    await expect(app.locator(".inputs .problem")).toContainText(typed);
    await expect(app.locator(".cm-faulty-number")).toHaveText(["16"]);
  }
  await lines(app).selectText();
  await app.keyboard.type("94");
  await expect(lines(app)).toHaveValue("94");
  await expect(app.locator(".cm-faulty-number"), "line 9 was only on the way").toHaveText(["16"]);
});

test("opened and dropped files make one bug", async ({ app }) => {
  await field(app, "Open files").setInputFiles(example("Settings.java"));
  await expect(editor(app)).toContainText("class Settings");
  await lines(app).fill("17");
  await drop(editor(app), "Greeter.java", GREETER);
  await expect(editor(app)).toContainText("class Greeter");
  await lines(app).fill("7");
  await expectRanking(app, `${example("Settings.java")}:17`, `${write("Greeter.java", GREETER)}:7`);
  await button(app, "Close Greeter.java").click();
  await expectRanking(app, `${example("Settings.java")}:17`);
  await button(app, "Undo").click();
  await expect(button(app, "Close Greeter.java")).toBeVisible();
});

test("undoing the opening of an example keeps what was typed in it", async ({ app }) => {
  await paste(app, GREETER);
  await field(app, "Examples").selectOption("Missing null check");
  await editor(app).press("ControlOrMeta+End");
  await app.keyboard.type("// new work");
  await button(app, "Undo").click();
  await expect(editor(app)).toContainText("class Greeter");
  await switchTo(app, "Example: Missing null check");
  await expect(editor(app)).toContainText("// new work");
});

test("hovering lights the right span after emoji and CJK, both ways", async ({ app }) => {
  await paste(app, "class A {\n  Object f(Object o) {\n    /* 🐛🐛 漢字 */ return (String) o;\n  }\n}");
  await lines(app).fill("3");
  const chip = app.locator(".inspected li .chip", { hasText: /cast/i });
  // Results that arrive later can move the chip away from under the pointer.
  await expect(async () => {
    await chip.hover();
    expect((await app.locator(".cm-lit").allTextContents()).join("")).toBe("(String) o");
  }).toPass({ timeout: 20_000 });
  await editor(app).getByText("String", { exact: true }).hover();
  await expect(chip).toHaveClass(/\blit\b/);
  await expect(app.locator(".cm-lit")).toHaveCount(0);
  await editor(app).getByText("漢字").hover();
  await expect(chip).not.toHaveClass(/\blit\b/);
});

test("text that is not Java gets a message, while Java with a missing semicolon still ranks", async ({ app }) => {
  await paste(app, "def total(prices):\n    return sum(p for p in prices if p)\n\nprint(total([1, 2]))\n");
  await lines(app).fill("2");
  await expect(app.locator(".results")).toContainText(/not.*Java/);
  await expect(tools(app)).toHaveCount(0);

  await paste(app, GREETER.replace("trim();", "trim()"));
  await lines(app).fill("7");
  await expect(app.locator(".cm-line", { has: app.locator(".cm-problem") })).toContainText("name.trim()");
  await expectRanking(app, `${write("Greeter.java", GREETER)}:7`);
});

test("very deep code ranks without overflowing the stack", async ({ app }) => {
  for (const deep of [`${"(".repeat(10_000)}1${")".repeat(10_000)}`, Array(20_000).fill('"a"').join("+")]) {
    const path = write("Deep.java", `class Deep {\n  Object f() {\n    return ${deep};\n  }\n}\n`);
    await button(app, "New bug").click();
    await field(app, "Open files").setInputFiles(path);
    await expect(editor(app)).toContainText("class Deep");
    await lines(app).fill("3");
    await expectRanking(app, `${path}:3`);
  }
});

test("a source over 5 MB or a compiled class is refused, and the user's code stays", async ({ app }) => {
  const huge = `// ${"x".repeat(996)}\n`.repeat(5_100);
  const choose = (name, content) => field(app, "Open files").setInputFiles(write(name, content));
  await paste(app, GREETER);
  await lines(app).fill("3");
  for (const [bring, message] of [
    [() => choose("Huge.java", huge), "5 MB"],
    [() => paste(app, huge), "5 MB"],
    [() => choose("Ledger.class", Buffer.from("cafebabe0000003d001d0a", "hex")), "compiled class"],
  ]) {
    await bring();
    await expect(notice(app)).toContainText(message);
    await expect(editor(app)).toContainText("class Greeter");
    await expect(lines(app)).toHaveValue("3");
    await button(app, "Dismiss").click();
  }
});
