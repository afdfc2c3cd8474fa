// A short pass through the parts that depend on the browser, or on where the page was loaded from.
// This is the only file that also runs in Firefox.
import { readFileSync } from "node:fs";

import { answer, drop, expectOutcome, field, go, record, region, storedFiles } from "./controls.js";
import { CART, PAGE_ON_DISK, expect, open, test } from "./fixtures.js";
import { expectRanking, written } from "./program.js";

async function expectMainJobs(page, address) {
  await open(page, address);
  await expectRanking(page, ...CART);
  await record(page, "ACS", "failed");

  // A worker computes the patches.
  await go(page, "Patches");
  await expect(page.locator(".patches ins", { hasText: "while (i < prices.length)" })).toBeVisible();

  await page.reload();
  await go(page, "Ranking");
  await expectOutcome(page, "ACS", "failed");

  await field(page, "Open files").setInputFiles(written("locate.json.gz"));
  await expect(region(page, "Failing tests")).toContainText("ReceiptTest");
  await drop(page.locator("header"), "repair.json", readFileSync(written("repair.json"), "utf8"));
  await expect(answer(page)).toContainText("Read the patch that passes your tests");

  // The case's files come back from IndexedDB.
  await expect.poll(() => storedFiles(page)).toHaveLength(2);
  await page.reload();
  await expect(region(page, "Files").getByRole("button", { name: /^Fines.java/ })).toBeVisible();
}

test("from a server, the page ranks, suggests patches, keeps an outcome and opens cases", ({ page }) => expectMainJobs(page, "./"));

test("from disk, the page ranks, suggests patches, keeps an outcome and opens cases", ({ page }) => expectMainJobs(page, PAGE_ON_DISK));
