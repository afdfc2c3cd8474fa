import { defineConfig } from "@playwright/test";

import { firefoxOptions, launchOptions } from "./scripts/browsers.mjs";

const chromium = { launchOptions, permissions: ["clipboard-read", "clipboard-write"] };
// Playwright drives a system's own Firefox over WebDriver BiDi. From 1.65 on it sends a command that Firefox ESR lacks.
const firefox = { browserName: /** @type {const} */ ("firefox"), channel: "moz-firefox", launchOptions: firefoxOptions };

/** These open the case files that the set-up writes. They have projects of their own, so that the other tests need no Maven. */
const caseSpecs = ["case.spec.js", "smoke.spec.js"];

export default defineConfig({
  testDir: "tests/page",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { viewport: { width: 1360, height: 860 } },
  projects: [
    { name: "setup", testMatch: "cases.setup.js" },
    { name: "chromium", testIgnore: caseSpecs, use: chromium },
    { name: "firefox", testMatch: "smoke.spec.js", dependencies: ["setup"], workers: 1, use: firefox },
    { name: "chromium-cases", testMatch: caseSpecs, dependencies: ["setup"], use: chromium },
  ],
});
