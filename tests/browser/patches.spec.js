import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname } from "node:path";

import { button, download, editor, example, expect, field, go, lines, test, write } from "./helpers.js";

const [BUGGY, FIXED] = ["while (i <= prices.length)", "while (i < prices.length)"];
const fix = (page) => page.locator(".patches article", { has: page.locator("ins", { hasText: FIXED }) });

test("a patch is marked untested, applied and undone", async ({ app }) => {
  await go(app, "Patches");
  await expect(fix(app)).toContainText("not tested");
  await fix(app).getByRole("button", { name: "Apply" }).click();
  await expect(app.locator(".cm-faulty")).toContainText(FIXED);
  await button(app, "Undo").click();
  await expect(app.locator(".cm-faulty")).toContainText(BUGGY);
});

test("the notice's Undo takes back the patch even after more typing", async ({ app }) => {
  await go(app, "Patches");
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
