// How tests find the page's controls and use them.
import { readFileSync } from "node:fs";

import { expect, test } from "./fixtures.js";

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const field = (scope, name) => scope.getByLabel(name, { exact: true });
export const box = (scope, name) => scope.getByRole("checkbox", { name, exact: true });
export const region = (scope, name) => scope.getByRole("region", { name, exact: true });
export const answer = (page) => region(page, "What to do next");
export const editor = (page) => field(page, "Java source");
export const lines = (page) => page.getByRole("textbox", { name: "Faulty lines" });
export const errorField = (page) => page.getByRole("combobox", { name: "Test error" });
export const tools = (page) => page.locator("li.tool");
export const tool = (page, name) => tools(page).filter({ has: page.getByTitle(name, { exact: true }) });
export const notice = (page) => page.locator(".notice");
export const lineNumber = (page, number) => page.locator(".cm-lineNumbers .cm-gutterElement:visible").nth(number - 1);
export const recordButton = (scope, name) => scope.getByRole("button", { name: `Record how ${name} did` }).first();
export const outcomeButton = (page, outcome) => page.getByRole("group", { name: "Outcome" }).getByRole("button", { name: new RegExp(`^${outcome}`, "i") });
export const expectOutcome = (page, name, outcome) => expect(recordButton(page, name)).toHaveText(new RegExp(`^${outcome ?? "Record"}`, "i"));
export const attempts = (page) => page.locator(".attempts tbody tr");
export const bugTitles = (page) => field(page, "Bug").locator("option");
export const switchTo = (page, title) => field(page, "Bug").selectOption({ label: title });
export const tableRows = (page, name) => region(page, name).locator("tbody tr");
export const stored = (page, key) => page.evaluate((key) => localStorage.getItem(key), key);
/** The ids under which IndexedDB has files. */
export const storedFiles = (page) =>
  page.evaluate(async () => {
    const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await result(indexedDB.open("fixpick"));
    return result(database.transaction("files").objectStore("files").getAllKeys()).finally(() => database.close());
  });
export const scores = (page) =>
  tools(page).evaluateAll((rows) => rows.map(({ dataset }) => `${dataset.tool} ${Number(dataset.score).toFixed(8)}`));

export async function go(page, ...tabs) {
  for (const tab of tabs) await button(page.getByRole("navigation"), tab).click();
}

export async function record(page, name, outcome) {
  await recordButton(page, name).click();
  await outcomeButton(page, outcome).click();
}

/** Opens each of these sections, unless it is open already. */
export async function unfold(page, ...titles) {
  for (const title of titles) {
    const summary = page.locator("summary", { hasText: title }).filter({ visible: true });
    if (!(await summary.evaluate(({ parentElement }) => parentElement.open))) await summary.click();
  }
}

/** Replaces the editor's text through the clipboard. */
export async function paste(page, text) {
  await editor(page).focus();
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");
}

/** The text that a button puts on the clipboard. */
export async function copied(page, name) {
  await button(page, name).first().click();
  await expect(notice(page)).toContainText("Copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function drop(target, name, text) {
  const dataTransfer = await target.page().evaluateHandle(
    ([name, text]) => {
      const data = new DataTransfer();
      data.items.add(new File([text], name));
      return data;
    },
    [name, text],
  );
  await target.dispatchEvent("drop", { dataTransfer });
}

export async function download(trigger) {
  const [file] = await Promise.all([trigger.page().waitForEvent("download"), trigger.click()]);
  const path = test.info().outputPath(file.suggestedFilename());
  await file.saveAs(path);
  return { path, text: readFileSync(path, "utf8") };
}

export const upload = (page, files) => field(page, "Choose files: Import").setInputFiles(files);

export async function merge(page, files) {
  await upload(page, files);
  await button(page, "Merge").click();
}
