import { attempts, button, download, expectOutcome, go, merge, outcomeButton, record, recordButton, stored } from "./controls.js";
import { csv, expect, open, test } from "./fixtures.js";

const HISTORY = "fixpick.history";
const banner = (page, text) => page.locator(".banner", { hasText: text });

async function expectWorkInMemory(page) {
  await expectOutcome(page, "TBar", "failed");
  const { text } = await download(button(page, "Download my history"));
  expect(JSON.parse(text).attempts).toMatchObject([{ tool: "TBar", outcome: "failed" }]);
}

test("two tabs keep each other's records and deletions", async ({ app, context }) => {
  const other = await open(await context.newPage());
  for (const [first, second] of [["TBar", "ACS"], ["kPAR", "SimFix"], ["ARJA", "Recoder"]]) {
    await Promise.all([recordButton(app, first).dispatchEvent("click"), recordButton(other, second).dispatchEvent("click")]);
    await Promise.all([outcomeButton(app, "failed").dispatchEvent("click"), outcomeButton(other, "overfit").dispatchEvent("click")]);
  }
  for (const tab of [app, other]) {
    await go(tab, "History");
    await expect(attempts(tab)).toHaveCount(6);
  }
  await button(attempts(other).first(), "Delete").click();
  await expect(attempts(app)).toHaveCount(5);
  await other.close();
  await app.reload();
  await go(app, "History");
  await expect(attempts(app)).toHaveCount(5);
});

test("full storage is reported, and saving resumes once there is room", async ({ app }) => {
  await app.evaluate(() => {
    for (let size = 1 << 23; size >= 1; size >>= 1) {
      try {
        localStorage.setItem("filler", (localStorage.getItem("filler") ?? "") + "x".repeat(size));
      } catch {
        // A smaller piece may still fit.
      }
    }
  });
  await record(app, "TBar", "failed");
  await expect(banner(app, /full.*history/)).toBeVisible();
  await expectWorkInMemory(app);
  await app.evaluate(() => localStorage.removeItem("filler"));
  await record(app, "ACS", "failed");
  await expect(banner(app, /full.*history/)).toHaveCount(0);
  await app.reload();
  await go(app, "History");
  await expect(attempts(app)).toHaveCount(2);
});

test("blocked storage is reported, and the page still works", async ({ page }) => {
  await page.addInitScript(() =>
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Access is denied", "SecurityError");
      },
    }),
  );
  await open(page);
  await expect(banner(page, "blocks local storage")).toBeVisible();
  await record(page, "TBar", "failed");
  await expectWorkInMemory(page);
});

for (const [kind, data, reason] of [["corrupt", '{"version":1,"val', "damaged"], ["newer", '{"version":99,"value":{}}', "newer Fixpick"]]) {
  test(`${kind} data is never overwritten until the user discards it`, async ({ page }) => {
    const keys = [HISTORY, "fixpick.code", "fixpick.settings"];
    await page.goto("empty");
    await page.evaluate(([keys, data]) => keys.forEach((key) => localStorage.setItem(key, data)), [keys, data]);
    await open(page);
    await expect(banner(page, reason)).toHaveCount(3);
    await record(page, "TBar", "failed");
    await expectWorkInMemory(page);
    await page.getByRole("slider").fill("1");
    await button(page, "New bug").click();
    await page.reload();
    for (const key of keys) expect(await stored(page, key)).toBe(data);

    const history = banner(page, "stored history");
    expect((await download(button(history, "Download the stored data"))).text).toBe(data);
    await button(history, "Discard it").click();
    await button(page, "Delete it for good").click();
    await expect(history).toHaveCount(0);
    await expect.poll(() => stored(page, HISTORY)).not.toBe(data);
  });
}

test("10,000 attempts fit", async ({ app }) => {
  const rows = Array.from({ length: 10_000 }, (_, n) => `Shop_${n >> 2},Tool${n % 20},${n % 7 ? "failed" : "correct"}`);
  await go(app, "History");
  await merge(app, csv(...rows));
  await app.reload();
  await go(app, "History");
  await expect(app.getByText("1 to 50 of 10000.")).toBeVisible();
  await expect(app.locator(".banner")).toHaveCount(0);
});

test("the browser is asked to keep the storage once there is work in it", async ({ page }) => {
  await page.addInitScript(() => (navigator.storage.persist = async () => (window.wasAsked = true)));
  await open(page);
  expect(await page.evaluate(() => window.wasAsked)).toBeUndefined();
  await record(page, "TBar", "failed");
  expect(await page.evaluate(() => window.wasAsked)).toBe(true);
});
