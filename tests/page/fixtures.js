// What every test starts from: the built page on a local server, and the files that tests give it.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { test as base, expect } from "@playwright/test";

export { expect };
export const ROOT = resolve(fileURLToPath(new URL("../..", import.meta.url)));
export const PAGE_FILE = resolve(ROOT, process.env.FIXPICK_PAGE ?? "dist/index.html");
export const PAGE_ON_DISK = pathToFileURL(PAGE_FILE).href;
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
  /** A server for the page, and the paths that it was asked for. Any other path is an empty page of the same origin. */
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
  /** An uncaught error or a Rust panic in any tab fails the test. */
  context: async ({ context }, use) => {
    const errors = [];
    context.on("weberror", (event) => errors.push(event.error().message));
    context.on("console", (message) => /panicked at/.test(message.text()) && errors.push(message.text()));
    await use(context);
    expect(errors, "page errors").toEqual([]);
  },
  /** The page, opened on its first example. */
  app: async ({ page }, use) => use(await open(page)),
});

/** Loads the page, and waits for its first ranking. */
export async function open(page, address = "./") {
  await page.goto(address);
  await expect(page.locator("li.tool").first()).toBeVisible();
  return page;
}

export const textFile = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
export const csv = (...rows) => textFile("runs.csv", ["bug,tool,outcome", ...rows].join("\n"));

/** Writes a file in the test's own folder, and returns its path. */
export function write(name, content) {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}
