// Browser launch options for tests and benchmarks. They use the browser in $CHROMIUM or $FIREFOX, or else one on the
// PATH, or else Playwright's default.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** @param {string[]} names */
const onPath = (...names) =>
  names.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name))).find((path) => existsSync(path));

export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome"),
  args: ["--disable-gpu", "--disable-quic"],
};
export const firefoxOptions = { executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox") };
