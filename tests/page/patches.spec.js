import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { attempts, button, copied, download, editor, expectOutcome, field, go, lines, record, region, switchTo } from "./controls.js";
import { example, expect, test, write } from "./fixtures.js";
import { LEDGER, LOOP, locateIn, markButton, repository } from "./long-project.js";

const [BUGGY, FIXED] = ["while (i <= prices.length)", "while (i < prices.length)"];
const fix = (page) => page.locator(".patches article", { has: page.locator("ins", { hasText: FIXED }) });

test("patches are marked untested, show their changed tokens, and are folded when nearly equal", async ({ app }) => {
  await go(app, "Patches");
  await expect(fix(app)).toContainText("not tested");
  const group = app.locator(".patches > li", { hasText: FIXED });
  await expect(group.locator("article").first().locator("mark")).toHaveText(["<=", "<"]);
  await expect(group.locator("article:visible")).toHaveCount(1);
  await group.getByText(/\d more like it/).click();
  const others = await group.locator(".alike ins mark").allTextContents();
  expect(others).toContain("!=");
  for (const operator of others) expect(operator).toMatch(/^[<>=!]+$/);
});

test("Undo takes back an applied patch, and keeps what was typed since", async ({ app }) => {
  await go(app, "Patches");
  await fix(app).getByRole("button", { name: "Apply" }).click();
  await expect(app.locator(".cm-faulty")).toContainText(FIXED);
  await button(app, "Undo").click();
  await expect(app.locator(".cm-faulty")).toContainText(BUGGY);

  await fix(app).getByRole("button", { name: "Apply" }).click();
  await editor(app).press("ControlOrMeta+End");
  await app.keyboard.type("// note");
  await button(app, "Undo").click();
  await expect(editor(app)).toContainText(BUGGY);
  await expect(editor(app)).toContainText("// note");
});

test("a downloaded patch applies to a Latin-1, CRLF file and changes nothing else", async ({ app }) => {
  const text = `${readFileSync(example("Cart.java"), "utf8").replace(/\r?\n/g, "\r\n")}// café`;
  const path = write("Cart.java", Buffer.from(text, "latin1"));
  await field(app, "Open files").setInputFiles(path);
  await expect(editor(app)).toContainText("// caf");
  await lines(app).fill("15");
  await go(app, "Patches");
  const diff = await download(fix(app).getByRole("button", { name: "Download" }));
  for (const args of [["init"], ["apply", diff.path]]) execFileSync("git", args, { cwd: dirname(path), stdio: "pipe" });
  expect(readFileSync(path, "latin1")).toBe(text.replace(BUGGY, FIXED));
});

test("a model's answer is applied, downloaded, and recorded for the bug as it was", async ({ app }) => {
  expect(await copied(app, "Copy a prompt")).toMatch(/ArrayIndexOutOfBoundsException[^]*while \(i <= prices.length\)/);
  await field(app, "The model’s answer").fill("I cannot tell.");
  await expect(app.locator(".pane")).toContainText("holds no Java code");
  await field(app, "The model’s answer").fill(`It runs past the end.\n\`\`\`diff\n-${BUGGY} {\n+${FIXED} {\n\`\`\``);
  await expect(region(app, "The model’s patch").locator("mark")).toHaveText(["<=", "<"]);
  expect((await download(button(app, "Download it"))).text).toContain(`+        ${FIXED} {`);
  await button(app, "Apply the model’s patch").click();
  await expect(app.locator(".cm-faulty")).toContainText(FIXED);

  await go(app, "Ranking", "Patches");
  await field(app, "Which model answered?").fill("My model");
  await record(app, "My model", "correct");
  await button(app, "Discard them").click();
  await expect(app.locator(".cm-faulty")).toContainText(BUGGY);
  await expectOutcome(app, "My model", "correct");
  await go(app, "History");
  await expect(attempts(app)).toHaveText([/Cart.java:15.*My model/]);
});

test("an answer with two fixes shows both, and one without code says what to ask", async ({ app }) => {
  const fix = (line) => `\`\`\`diff\n-${BUGGY} {\n+${line} {\n\`\`\`\n`;
  await copied(app, "Copy a prompt");
  await field(app, "The model’s answer").fill(`${fix(FIXED)}Alternatively:\n${fix("while (i != prices.length)")}`);
  await expect(region(app, "The model’s patch")).toContainText(/in 2 ways[^]*Possible patch 2 of 2[^]*!=/);
  await field(app, "The model’s answer").fill("Stop one step earlier.");
  await expect(region(app, "The model’s patch")).toContainText("Ask the model");
});

test("a model's patch is applied only while its lines are there, and each bug keeps its own answer", async ({ app }) => {
  const [pasted, patch] = [field(app, "The model’s answer"), region(app, "The model’s patch")];
  await copied(app, "Copy a prompt");
  await pasted.fill(`\`\`\`diff\n-${BUGGY} {\n+${FIXED} {\n\`\`\``);
  await button(app, "Apply the model’s patch").click();
  await expect(patch).toContainText("applied");
  await button(app, "Undo").click();
  await editor(app).press("ControlOrMeta+End");
  await app.keyboard.type("// note");
  await expect(button(app, "Apply the model’s patch")).toBeEnabled();
  await expect(patch).not.toContainText("applied");

  await field(app, "Examples").selectOption("Wrong method called");
  await expect(pasted).toHaveValue("");
  await pasted.fill("Call add.");
  await switchTo(app, "Example: One step too far");
  await expect(pasted).toHaveValue(/prices.length/);
});

test("a model's patch applies to a file that is not open, and every download has the edits to other files", async ({ app }) => {
  const root = repository();
  await locateIn(app, root);
  await markButton(app, LOOP).click();
  await copied(app, "Copy a prompt");
  const teller = readFileSync(join(root, LEDGER.replace("Ledger", "Teller")), "utf8").split("\n");
  const line = teller.find((text) => text.includes("return"));
  const hunk = `@@ -${teller.indexOf(line) + 1} +${teller.indexOf(line) + 1} @@\n-${line}\n+${line.replace("return", "return 77 +")}`;
  await field(app, "The model’s answer").fill(`\`\`\`diff\n--- a/Teller.java\n+++ b/Teller.java\n${hunk}\n\`\`\``);
  await button(app, "Apply the model’s patch").click();
  await expect(app.locator(".file.current")).toContainText("Teller.java");
  const { text } = await download(app.locator(".outcome:enabled .patches").getByRole("button", { name: "Download patch 1", exact: true }));
  expect(text).toMatch(/Ledger\.java[^]*Teller\.java[^]*return 77 \+/);
});
