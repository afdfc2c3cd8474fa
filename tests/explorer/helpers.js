import { join } from "node:path";

import { ROOT, expect, tools } from "../browser/helpers.js";

export * from "../browser/helpers.js";

/** Where cases.setup.js leaves what the built program wrote. */
export const written = (name) => join(ROOT, "target/tmp/cases", name);
export const answer = (page) => page.getByRole("region", { name: "What to try next" });
export const box = (page, name) => page.getByRole("checkbox", { name, exact: true });
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const order = (page) => tools(page).evaluateAll((rows) => rows.map(({ dataset }) => dataset.tool));

/** The text that a button hands to the clipboard or to a download. Firefox lets no test read either. */
export async function handedOver(button) {
  const page = button.page();
  await page.evaluate(() => {
    const { createObjectURL } = URL;
    window.handed = undefined;
    navigator.clipboard.writeText = async (text) => void (window.handed = text);
    URL.createObjectURL = (blob) => (blob.text().then((text) => (window.handed = text)), createObjectURL(blob));
    HTMLAnchorElement.prototype.click = () => {};
  });
  await button.click();
  await expect.poll(() => page.evaluate(() => window.handed)).toBeTruthy();
  return page.evaluate(() => window.handed);
}
