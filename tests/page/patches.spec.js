import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";

import { attempts, button, copied, download, editor, field, go, lines, record, region } from "./controls.js";
import { example, expect, test, write } from "./fixtures.js";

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
  await go(app, "Patches");
  await app.getByText("Ask a language model").click();
  expect(await copied(app, "Copy a prompt")).toMatch(/ArrayIndexOutOfBoundsException[^]*while \(i <= prices.length\)/);
  await field(app, "Its answer").fill("I cannot tell.");
  await expect(app.locator(".pane")).toContainText("holds no Java code");
  await field(app, "Its answer").fill(`It runs past the end.\n\`\`\`diff\n-${BUGGY} {\n+${FIXED} {\n\`\`\``);
  await expect(region(app, "The model's patch").locator("mark")).toHaveText(["<=", "<"]);
  await button(app, "Apply the model's patch").click();
  await expect(app.locator(".cm-faulty")).toContainText(FIXED);
  expect((await download(button(app, "Download it"))).text).toContain(`+        ${FIXED} {`);

  await go(app, "Ranking", "Patches");
  await field(app, "Which model answered?").fill("My model");
  await record(app, "My model", "correct").click();
  await button(app, "Discard them").click();
  await expect(app.locator(".cm-faulty")).toContainText(BUGGY);
  await expect(record(app, "My model", "correct")).toHaveAttribute("aria-pressed", "true");
  await go(app, "History");
  await expect(attempts(app)).toHaveText([/Cart.java:15.*My model/]);
});
