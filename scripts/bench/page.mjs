// Benchmarks the page in Chromium. Each reported time is a median, from the input event until the result is laid out.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";

import { chromium } from "@playwright/test";

import { launchOptions } from "../browsers.mjs";
import { median, report } from "./inputs.mjs";

/** @typedef {import("@playwright/test").Page} Page */

/**
 * Runs in the page: fires one event, and waits for `watched` to change and for every worker to finish.
 * @param {Element} target
 * @param {{ watched: string, action: string, value?: string, untilPainted?: boolean }} step
 */
async function timeEvent(target, { watched, action, value, untilPainted }) {
  const isBusy = () => document.querySelector('[aria-busy="true"], .busy:not(.idle)');
  await new Promise((resolve) => setTimeout(resolve, 30));
  const changed = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`${watched} did not change`)), 10_000);
    const observer = new MutationObserver(() => isBusy() || resolve(observer.disconnect()));
    observer.observe(/** @type {Element} */ (document.querySelector(watched)), { subtree: true, childList: true, attributes: true, characterData: true });
  });
  const start = performance.now();
  if (action === "click") /** @type {HTMLElement} */ (target).click();
  else if (action === "type") document.execCommand("insertText", false, value);
  else Object.assign(target, { value }).dispatchEvent(new Event(action, { bubbles: true }));
  await changed;
  // Let the page finish its updates. They run as microtasks, and need far fewer than 200 turns.
  for (let turn = 0; turn < 200; turn++) await Promise.resolve();
  document.body.getBoundingClientRect();
  if (untilPainted) await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}

/** @type {(rounds: number, round: (index: number) => Promise<number>) => Promise<string>} */
async function medianOf(rounds, round) {
  const times = [];
  for (let index = 0; index < rounds; index++) times.push(await round(index));
  return `${median(times).toFixed(1)} ms`;
}

/** The total wasm memory of the page and its workers, and the page's script heap. @param {Page} page */
async function memory(page) {
  const read = () => /** @type {{ wasmMemory?: WebAssembly.Memory }} */ (globalThis).wasmMemory?.buffer.byteLength ?? 0;
  const sizes = await Promise.all([page.evaluate(read), ...page.workers().map((worker) => worker.evaluate(read))]);
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  return `${(sizes.reduce((sum, size) => sum + size) / 1e6).toFixed(0)} MB wasm, ${(usedSize / 1e6).toFixed(0)} MB script heap`;
}

/** @param {import("./inputs.mjs").Inputs} inputs */
export async function benchPage({ file, line, coverage }) {
  const body = gzipSync(readFileSync("dist/index.html"));
  report("The whole download, gzipped", `${(body.length / 1e6).toFixed(2)} MB`);
  const server = createServer((_, response) => response.writeHead(200, { "content-type": "text/html", "content-encoding": "gzip" }).end(body));
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
  const browser = await chromium.launch(launchOptions);
  const open = async () => {
    const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
    await page.addInitScript(() => {
      const observer = new MutationObserver(() => document.querySelector(".tool") && (performance.mark("ranked"), observer.disconnect()));
      observer.observe(document, { subtree: true, childList: true });
    });
    await page.goto(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`);
    await page.locator(".tool").first().waitFor();
    return page;
  };
  try {
    report("Cold load to first ranking", await medianOf(5, async () => {
      const page = await open();
      const time = await page.evaluate(() => performance.getEntriesByName("ranked")[0].startTime);
      return page.close().then(() => time);
    }));
    const page = await open();
    await benchExplore(page, file, line);
    await benchLab(page);
    await page.close();
    await benchLocate(await open(), coverage);
  } finally {
    await browser.close();
    server.close();
  }
}

/** @type {(page: Page, name: string) => import("@playwright/test").Locator} */
const button = (page, name) => page.getByRole("button", { name, exact: true });

/** @type {(page: Page, file: string, line: number) => Promise<void>} */
async function benchExplore(page, file, line) {
  const watched = ".ranking";
  const settled = () => page.waitForFunction(() => document.querySelector(".answer .diff") && !document.querySelector(".stale"));
  /** @type {(what: string, act: (index: number, untilPainted: boolean) => Promise<number>) => Promise<void>} */
  const control = async (what, act) => {
    const time = (/** @type {boolean} */ untilPainted) => settled().then(() => medianOf(20, (index) => act(index, untilPainted)));
    report(`${what} to new ranking`, `${await time(false)}; ${await time(true)} until the next frame is painted`);
  };
  const controls = async (/** @type {string} */ view) => {
    await control(`Slider, ${view},`, (index, untilPainted) =>
      page.getByRole("slider").evaluate(timeEvent, { watched, action: "input", value: `${1 - (index % 2) / 2}`, untilPainted }));
    for (const name of ["Patterns", "Test error", "Initial history", "My outcomes"]) {
      const toggle = page.getByRole("checkbox", { name });
      await control(`Toggle "${name}", ${view},`, (_, untilPainted) => toggle.evaluate(timeEvent, { watched, action: "click", untilPainted }));
    }
  };
  const record = async (/** @type {string} */ within, /** @type {string} */ outcome) => {
    await page.locator(`${within} .record`).first().press("Enter");
    return page.locator(".outcomes button", { hasText: outcome }).evaluate(timeEvent, { watched: within, action: "click" });
  };
  // Record an outcome first, or the "My outcomes" toggle would change nothing.
  await record(watched, "Failed");
  await controls("first screen");
  const toggleViews = async () => {
    for (const title of ["Chart:", "Table:"]) await page.locator("summary", { hasText: title }).click();
  };
  await toggleViews();
  await controls("chart and table open");
  await toggleViews();
  await button(page, "Plan").click();
  report("Recorded outcome to new plan", await medianOf(5, () => record(".steps", "Failed")));

  await page.getByLabel("Open files").setInputFiles(file);
  await page.locator(".file", { hasText: "Large.java" }).waitFor();
  await page.getByRole("textbox", { name: "Faulty lines" }).fill(`${line}`);
  await button(page, "Patches").click();
  await page.locator(".outcome:enabled .patches").waitFor();
  report("Top 50 patches for a line of the file", await medianOf(6, (index) =>
    page.getByRole("textbox", { name: "Faulty lines" }).evaluate(timeEvent, { watched: ".pane", action: "input", value: index % 2 ? `${line}` : `${line},${line + 1}` })));

  await button(page, "Ranking").click();
  await page.locator(".cm-faulty").click({ position: { x: 2, y: 8 } });
  const keystroke = () => page.locator(".cm-content").evaluate(timeEvent, { watched: ".results", action: "type", value: " " });
  report("Keystroke in the file to new ranking", await medianOf(50, keystroke));
  const before = await memory(page);
  await medianOf(1_000, keystroke);
  report("Memory before and after 1,000 more edits", `${before}; ${await memory(page)}`);
}

/** @param {Page} page */
async function benchLab(page) {
  await button(page, "Lab").click();
  await button(page, "Replay").click();
  for (const name of ["Best first", "Greedy cover", "Random", "Optimal"]) await page.getByRole("checkbox", { name }).uncheck();
  for (const protocol of ["by-project", "published"]) {
    await page.getByLabel("Protocol").selectOption(protocol);
    await page.locator('[aria-label="Lab results"][aria-busy="false"] svg').waitFor();
    const toggle = () => page.getByRole("checkbox", { name: "Patterns" }).evaluate(timeEvent, { watched: '[aria-label="Lab results"]', action: "click" });
    report(`P-EPR replay for all 21 K and its chart, ${protocol}`, await medianOf(10, toggle));
  }
  await button(page, "Paper’s figures").click();
  const choose = async (/** @type {string} */ figure) => {
    const start = performance.now();
    await page.getByLabel("Figure", { exact: true }).selectOption(figure);
    await page.waitForFunction(() => document.querySelector('[aria-label="Lab results"][aria-busy="false"] svg'));
    return performance.now() - start;
  };
  report("Figure 5", await medianOf(3, () => choose("4").then(() => choose("5"))));
}

/** @type {(page: Page, coverage: import("./inputs.mjs").Coverage) => Promise<void>} */
async function benchLocate(page, { sources, data }) {
  await button(page, "New bug").click();
  await button(page, "Locate").click();
  await page.getByLabel("Choose a folder: Sources").setInputFiles(sources);
  const start = performance.now();
  await page.getByLabel("Choose a folder: Coverage").setInputFiles(data);
  await page.getByText("of 20000 lines").waitFor({ timeout: 120_000 });
  report("Locate in the page, 5,000 tests by 20,000 lines", `${((performance.now() - start) / 1000).toFixed(1)} s; ${await memory(page)}`);
}
