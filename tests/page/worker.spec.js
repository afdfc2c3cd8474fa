import { lines } from "./controls.js";
import { example, expect, open, test } from "./fixtures.js";
import { expectRanking } from "./program.js";

const cart = (line) => [`${example("Cart.java")}:${line}`, "--error", "ArrayIndexOutOfBoundsException"];

test("a worker that fails is replaced", async ({ app }) => {
  const [worker] = app.workers();
  await worker.evaluate(() => {
    self.onmessage = () => {
      throw new Error("A planted failure");
    };
  });
  await Promise.all([worker.waitForEvent("close"), lines(app).fill("16")]);
  await lines(app).fill("19");
  await expectRanking(app, ...cart(19));
});

test("a worker that dies in silence is replaced, and editing goes on meanwhile", async ({ page }) => {
  await page.clock.install();
  await open(page);
  const [worker] = page.workers();
  await Promise.all([worker.waitForEvent("close"), worker.evaluate(() => void setTimeout(() => self.close()))]);
  await lines(page).fill("16");
  await expect(page.locator(".cm-faulty-number")).toHaveText(["16"]);
  await page.clock.fastForward("01:00");
  await lines(page).fill("19");
  await expectRanking(page, ...cart(19));
});
