// A short pass through the parts that depend on the browser, or on where the page was loaded from.
// This is the only file that also runs in Firefox.
import { readFileSync } from "node:fs";

import { answer, drop, field, go, record, region } from "./controls.js";
import { CART, PAGE_ON_DISK, expect, open, test } from "./fixtures.js";
import { expectRanking, written } from "./program.js";

async function expectMainJobs(page, address) {
  await open(page, address);
  await expectRanking(page, ...CART);
  await record(page, "ACS", "failed").click();

  // A worker computes the patches.
  await go(page, "Patches");
  await expect(page.locator(".patches ins", { hasText: "while (i < prices.length)" })).toBeVisible();

  await page.reload();
  await go(page, "Ranking");
  await expect(record(page, "ACS", "failed")).toHaveAttribute("aria-pressed", "true");

  await field(page, "Open files").setInputFiles(written("locate.json.gz"));
  await expect(region(page, "Failing tests")).toContainText("ReceiptTest");
  await drop(page.locator("header"), "repair.json", readFileSync(written("repair.json"), "utf8"));
  await expect(answer(page)).toContainText("A patch passes the tests");
}

test("from a server, the page ranks, suggests patches, keeps an outcome and opens cases", ({ page }) => expectMainJobs(page, "./"));

test("from disk, the page ranks, suggests patches, keeps an outcome and opens cases", ({ page }) => expectMainJobs(page, PAGE_ON_DISK));
