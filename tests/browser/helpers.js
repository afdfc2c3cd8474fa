import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { test as base, expect } from "@playwright/test";

export { expect };
export const ROOT = resolve(fileURLToPath(new URL("../..", import.meta.url)));
export const PAGE_FILE = process.env.FIXPICK_PAGE ?? join(ROOT, "dist/index.html");
export const example = (name) => join(ROOT, "public/examples", name);
/** The bug that the page opens on, as arguments for the command line. */
export const CART = [`${example("Cart.java")}:15`, "--error", "ArrayIndexOutOfBoundsException"];
export const GREETER = `class Greeter {
    int greet(String name, int times) {
        String text = name.trim();
        if (times > 3) {
            System.out.println(text);
        }
        return times + 1;
    }
}
`;

export const test = base.extend({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const [html, path, requests] = [readFileSync(PAGE_FILE), "/tools/fixpick/", []];
      const server = createServer((request, response) => {
        requests.push(request.url);
        response.writeHead(200, { "content-type": "text/html", "access-control-allow-origin": "*" });
        response.end(request.url === path ? html : "");
      });
      await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
      await use({ url: `http://127.0.0.1:${server.address().port}${path}`, requests });
      server.close().closeAllConnections();
    },
    { scope: "worker" },
  ],
  baseURL: ({ site }, use) => use(site.url),
  actionTimeout: 20_000,
  context: async ({ context }, use) => {
    const errors = [];
    context.on("weberror", (event) => errors.push(event.error().message));
    context.on("console", (message) => /panicked at/.test(message.text()) && errors.push(message.text()));
    await use(context);
    expect(errors, "page errors").toEqual([]);
  },
  /** The page, opened on its first example. */
  app: async ({ page, from }, use) => use(await open(page, from === "disk" ? pathToFileURL(PAGE_FILE).href : "./")),
  from: ["server", { option: true }],
});

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const field = (scope, name) => scope.getByLabel(name, { exact: true });
export const editor = (page) => field(page, "Java source");
export const lines = (page) => page.getByRole("textbox", { name: "Faulty lines" });
export const errorField = (page) => page.getByRole("combobox", { name: "Test error" });
export const tools = (page) => page.locator("li.tool");
export const tool = (page, name) => tools(page).filter({ has: page.getByTitle(name, { exact: true }) });
export const notice = (page) => page.locator(".notice");
export const lineNumber = (page, number) => page.locator(".cm-lineNumbers .cm-gutterElement:visible").nth(number - 1);
export const record = (page, name, outcome) => button(page, `Record ${name} as ${outcome}`).first();
export const attempts = (page) => page.locator(".attempts tbody tr");
export const bugTitles = (page) => field(page, "Bug").locator("option");
export const switchTo = (page, title) => field(page, "Bug").selectOption({ label: title });
export const tableRows = (page, name) => page.getByRole("region", { name, exact: true }).locator("tbody tr");
export const textFile = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
export const csv = (...rows) => textFile("runs.csv", ["bug,tool,outcome", ...rows].join("\n"));
export const stored = (page, key) => page.evaluate((key) => localStorage.getItem(key), key);

export async function open(page, address = "./") {
  await page.goto(address);
  await expect(tools(page).first()).toBeVisible();
  return page;
}

export async function go(page, ...tabs) {
  for (const tab of tabs) await button(page.getByRole("navigation"), tab).click();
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
  await button(page, name).click();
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

/** Writes a file in the test's own folder, and returns its path. */
export function write(name, content) {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export function cli(...args) {
  const binary = process.env.FIXPICK ?? join(ROOT, "target/debug/fixpick");
  return JSON.parse(execFileSync(binary, [...args, "--json"], { stdio: "pipe", maxBuffer: 1 << 26 }));
}

export const scores = (page) =>
  tools(page).evaluateAll((rows) => rows.map(({ dataset }) => `${dataset.tool} ${Number(dataset.score).toFixed(8)}`));

/** The page must come to show the order and scores of `fixpick rank` with these arguments. */
export async function expectRanking(page, ...args) {
  const expected = cli("rank", ...args).ranking.map(({ tool, score }) => `${tool} ${score.toFixed(8)}`);
  await expect.poll(() => scores(page)).toEqual(expected);
}
