import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { gzipSync } from "node:zlib";

import { go, lineNumber, paste, record, tableRows } from "./controls.js";
import { GREETER, PAGE_FILE, ROOT, expect, open, test } from "./fixtures.js";

test("no request leaves after the page has loaded", async ({ page, context, site }) => {
  const [requests, served] = [[], site.requests.length];
  context.on("request", (request) => /^(blob|data):/.test(request.url()) || requests.push(request.url()));
  await open(page);
  await paste(page, GREETER);
  await lineNumber(page, 3).click();
  await record(page, "TBar", "failed");
  await go(page, "Plan", "Locate", "Patches");
  await expect(page.locator(".patches li").first()).toBeVisible();
  await go(page, "History", "Lab", "Replay");
  await expect(tableRows(page, "Results by K").first()).toBeVisible();
  expect(requests).toEqual([site.url]);
  expect(site.requests.slice(served)).toEqual([new URL(site.url).pathname]);
});

test("the content policy blocks a fetch from the page and from the worker", async ({ page, site }) => {
  const tryFetch = (url) => fetch(url, { mode: "no-cors" }).then(() => "sent", () => "blocked");
  await page.goto("no-policy");
  expect(await page.evaluate(tryFetch, `${site.url}control`)).toBe("sent");
  await open(page);
  expect(await page.evaluate(tryFetch, `${site.url}leak`)).toBe("blocked");
  expect(await page.workers()[0].evaluate(tryFetch, `${site.url}leak`)).toBe("blocked");
  expect(site.requests.join()).not.toContain("leak");
});

test("the download is under 2 MB, gzipped", () => {
  expect(gzipSync(readFileSync(PAGE_FILE)).length).toBeLessThan(2_000_000);
});

test("the page and its wasm hold no path of the building machine", () => {
  const html = readFileSync(PAGE_FILE, "utf8");
  const unpack = (_, packed) => execFileSync("xz", ["--decompress"], { input: Buffer.from(packed, "base64"), maxBuffer: 1e8 }).toString("latin1");
  const text = html.replace(/<script id="\w+" type="text\/plain">([^<]+)/g, unpack);
  expect(text).toContain("\0asm");
  const folders = [ROOT, homedir(), process.env.CARGO_HOME, process.env.RUSTUP_HOME, "/.cargo", "/.rustup"];
  const found = folders.filter((folder) => folder?.length > 1 && text.includes(`${folder}/`));
  expect(found.map((folder) => text.slice(text.indexOf(`${folder}/`)).slice(0, 120))).toEqual([]);
});
