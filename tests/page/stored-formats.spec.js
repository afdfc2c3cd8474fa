// Frozen stored state and links open whole.
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { attempts, bugTitles, editor, errorField, field, go, lines, unfold } from "./controls.js";
import { ROOT, expect, test } from "./fixtures.js";
import { report } from "./long-project.js";

const frozen = (name) => readFileSync(join(ROOT, "core/tests/fixtures/formats", name), "utf8").trim();

async function expectWhole(page) {
  await expect(editor(page)).toContainText("int a;int b;");
  await expect(lines(page)).toHaveValue("2");
  await expect(errorField(page)).toHaveValue("NullPointerException");
  await go(page, "Ranking");
  await expect(page.getByRole("slider")).toHaveValue("0.7");
  await unfold(page, "More settings");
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
  await go(page, "Replay");
  await expect(field(page, "Protocol")).toHaveValue("math");
  await expect(field(page, "Metric")).toHaveValue("tit");
});

test("sources and coverage that were stored as version 1 are read whole", async ({ page }) => {
  await page.goto("empty");
  await page.evaluate(async ({ bug, records }) => {
    localStorage.setItem("fixpick.bug.1", bug);
    const opening = indexedDB.open("fixpick");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const transaction = opening.result.transaction("files", "readwrite");
    for (const [id, { version, files }] of Object.entries(records)) {
      transaction.objectStore("files").put({ version, files: files.map(([path, text]) => [path, new File([text], "")]) }, id);
    }
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  }, { bug: frozen("stored-bug-1-with-files.json"), records: JSON.parse(frozen("stored-files-1.json")) });
  await page.goto("./");
  await go(page, "Locate");
  await expect(page.getByRole("group", { name: "Sources" })).toContainText("shop: 2 Java files");
  await expect(page.locator(".suspects li").first()).toHaveAttribute("data-place", "B.java:3");
});
