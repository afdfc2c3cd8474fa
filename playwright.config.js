import { defineConfig } from "@playwright/test";

import { firefoxOptions, launchOptions } from "./scripts/browsers.mjs";

const chromium = { launchOptions, permissions: ["clipboard-read", "clipboard-write"] };
// Playwright drives a system's own Firefox over WebDriver BiDi. From 1.65 on it sends a command that Firefox ESR lacks.
const firefox = { browserName: /** @type {const} */ ("firefox"), channel: "moz-firefox", launchOptions: firefoxOptions };

/** The explorer's tests run in each browser, on the page as a server gives it and as a file. */
const explorer = Object.entries({ chromium, firefox }).flatMap(([name, use]) =>
  ["server", "disk"].map((from) => ({ name: `${name} ${from}`, testDir: "tests/explorer", workers: 1, dependencies: ["cases"], use: { ...use, from } })),
);

/** Slow, but on one core and with no Maven cache to share, so they run beside the other command-line tests. */
const javacSpecs = ["check.spec.js", "copies.spec.js", "repair.spec.js"];

export default defineConfig({
  timeout: 120_000,
  expect: { timeout: 20_000 },
  // Two projects run at a time, each one test after another.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { viewport: { width: 1360, height: 860 } },
  projects: [
    { name: "cli", testDir: "tests/cli", testIgnore: javacSpecs, workers: 1 },
    { name: "cli javac", testDir: "tests/cli", testMatch: javacSpecs, workers: 1 },
    { name: "browser", testDir: "tests/browser", workers: 1, use: chromium },
    { name: "cases", testDir: "tests/explorer", testMatch: "*.setup.js" },
    ...explorer,
  ],
});
