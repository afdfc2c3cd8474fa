// Frozen stored state and links open whole.
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { attempts, bugTitles, editor, errorField, field, go, lines } from "./controls.js";
import { ROOT, expect, test } from "./fixtures.js";
import { report } from "./long-project.js";

const frozen = (name) => readFileSync(join(ROOT, "core/tests/fixtures/formats", name), "utf8").trim();

async function expectWhole(page) {
  await expect(editor(page)).toContainText("int a;int b;");
  await expect(lines(page)).toHaveValue("2");
  await expect(errorField(page)).toHaveValue("NullPointerException");
  await go(page, "Ranking");
  await expect(page.getByRole("slider")).toHaveValue("0.7");
  await expect(field(page, "Formula")).toHaveValue("toolranker");
  await expect(page.getByRole("checkbox", { name: "RepairBench models" })).toBeChecked();
  await expect(page.getByRole("checkbox", { name: "My outcomes" })).not.toBeChecked();
  await go(page, "Locate");
  await expect(report(page)).toHaveValue("b is wrong");
}

test("the code, settings and history that the first release stored are read whole", async ({ page }) => {
  const stored = ["code", "settings", "history"].map((name) => [`fixpick.${name}`, frozen(`stored-${name}-1.json`)]);
  await page.goto("empty");
  await page.evaluate((stored) => stored.forEach(([key, text]) => localStorage.setItem(key, text)), stored);
  await page.goto("./");
  await expectWhole(page);
  await page.reload();
  await expectWhole(page);
  await expect(bugTitles(page)).toHaveText(["A.java"]);
  await go(page, "History");
  await expect(attempts(page)).toHaveText([/Mender/, /TBar/]);
});

test("a link of the first release opens whole", async ({ page }) => {
  await page.goto(`./#${frozen("link-1.txt").replace(/^#/, "")}`);
  await expectWhole(page);
});

test("a tab's view that was stored as version 1 is restored", async ({ page }) => {
  await page.goto("empty");
  const stored = Object.entries(JSON.parse(frozen("stored-tab-1.json")));
  await page.evaluate((stored) => stored.forEach(([key, value]) => sessionStorage.setItem(key, JSON.stringify(value))), stored);
  await page.goto("./");
  await expect(field(page, "Protocol")).toHaveValue("math");
  await expect(field(page, "Metric")).toHaveValue("tit");
});
