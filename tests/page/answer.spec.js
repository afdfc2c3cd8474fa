// The first screen: an answer that a visitor can understand and follow.
import { answer, box, button, copied, download, editor, field, go, lines, paste, record, region, tool, tools } from "./controls.js";
import { CART, GREETER, expect, open, test } from "./fixtures.js";
import { cli } from "./program.js";

const steps = (page) => answer(page).locator("li");

test("the answer is Fixpick's patch, then a model with its price, and it follows what the user does", async ({ app }) => {
  const [, model, next] = cli("plan", ...CART, "--any-project").steps;
  await expect(steps(app).first()).toContainText(/Cart.java:15. It is not tested.*while \(i < prices.length\)/s);
  await expect(steps(app).last()).toContainText(`such as ${model.tool}, about $`);
  await expect(steps(app).last()).toContainText(`${Math.round(model.chance * 100)}% chance of a correct fix on a bug like this, estimated from a benchmark`);

  await button(answer(app), "Apply").click();
  await expect(app.locator(".cm-faulty")).toContainText("i < prices.length");
  await expect(steps(app).first()).toContainText("Run your tests");
  expect((await download(button(answer(app), "Download the diff"))).text).toContain("+        while (i < prices.length) {");
  await button(answer(app), "Try another patch").click();
  await expect(app.locator(".cm-faulty")).toContainText("i <= prices.length");
  await go(app, "Patches");
  await expect(app.locator(".outcome:enabled .patches")).not.toContainText("while (i < prices.length)");
  await button(app, "Apply patch 1").click();
  await expect(steps(app).first()).toContainText("Run your tests");
  await record(app, "Fixpick", "failed");
  await expect(steps(app)).toContainText([model.tool, next.tool]);
  await expect(app.locator(".cm-faulty")).toContainText("i <= prices.length");
  await record(app, next.tool, "correct");
  await expect(steps(app)).toHaveText([/This bug is fixed.*Nothing is left to run/s]);
});

test("a blank line gets no answer", async ({ app }) => {
  await paste(app, GREETER.replace("        return", "\n        return"));
  await lines(app).fill("7");
  await expect(answer(app)).toContainText("The marked lines hold no code");
  await expect(steps(app)).toHaveCount(0);
});

test("the five main things are in view at 1280 by 800, and what only researchers need is not", async ({ app }) => {
  await app.setViewportSize({ width: 1280, height: 800 });
  await expect(button(answer(app), "Apply")).toBeVisible();
  const switches = ["Patterns", "Test error", "Initial history", "My outcomes"].map((name) => box(app, name));
  const patterns = await region(app, "Repair patterns").locator(".chip").all();
  const first = [app.getByText("Paste your own Java"), answer(app), app.getByText("TBar is first"), tools(app).nth(2), app.getByRole("slider")];
  for (const part of [...first, ...switches, ...patterns]) await expect(part).toBeInViewport({ ratio: 1 });
  expect(await app.locator("main").innerText()).not.toMatch(/Formula|top K|Evidence|baseline|ToolRanker|~\d|=\d|\bP\d/);

  await button(app, "Use my own code").click();
  await expect(editor(app)).toBeFocused();
  await app.keyboard.insertText(GREETER);
  await expect(app.getByText("Now click the number of the faulty line")).toBeVisible();
});

test("a term explains itself to the mouse, the keyboard and a finger", async ({ app, browser, site }) => {
  const expectExplained = (page) => expect(page.getByRole("tooltip")).toContainText("published method");
  await button(app, "P-EPR").hover();
  await expectExplained(app);
  await app.keyboard.press("Escape");
  await expect(app.getByRole("tooltip")).toBeHidden();
  await app.mouse.move(0, 0);
  await button(app, "P-EPR").focus();
  await expectExplained(app);

  const phone = await open(await browser.newPage({ hasTouch: true, viewport: { width: 400, height: 800 } }), site.url);
  await button(phone, "P-EPR").tap();
  await expectExplained(phone);
  await expect(phone.getByRole("tooltip")).toBeInViewport({ ratio: 1 });
  await phone.close();
});

test("a tool's arithmetic adds up to its score, and is never cut off", async ({ app }) => {
  await tool(app, "TBar").locator(".opener").click();
  const sum = app.getByRole("table", { name: "Arithmetic" });
  const [total, ...parts] = (await sum.locator("td:last-child").allTextContents()).map(Number).toReversed();
  expect(parts.reduce((a, b) => a + b)).toBeCloseTo(total, 2);
  await expect(tool(app, "TBar").locator(".score")).toHaveText(total.toFixed(3));
  for (const width of [400, 1280, 1366, 1440, 1536]) {
    await app.setViewportSize({ width, height: 900 });
    await sum.locator("tfoot").scrollIntoViewIfNeeded();
    await expect(sum.locator("tfoot td").last(), `at ${width} px`).toBeInViewport({ ratio: 0.95 });
  }
});

test("a paste on the opening screen needs no click first, and a named model is not taken for a repair tool", async ({ app }) => {
  await app.evaluate((text) => navigator.clipboard.writeText(text), GREETER);
  await app.keyboard.press("ControlOrMeta+v");
  await expect(editor(app)).toContainText("class Greeter");
  await lines(app).fill("7");
  await copied(app, "Copy a prompt");
  await expect(field(app, "The model’s answer")).toBeFocused();
  await app.keyboard.insertText("```diff\n-return times + 1;\n+return times;\n```");
  await expect(steps(app).first()).toContainText("Read the model’s patch");
  await field(app, "Which model answered?").fill("Oracle");
  await record(app, "Oracle", "correct");
  await field(app, "Examples").selectOption("One bug in two files");
  await expect(answer(app)).toContainText("Ask a language model");
  await expect(answer(app)).not.toContainText("Run the repair tool Oracle");
});
