// The last step of Trunk's build. It inlines the script, the styles and the wasm into one HTML file, so that the page
// makes no request after it loads.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { buildSync } from "esbuild";

const staging = process.env.TRUNK_STAGING_DIR;
if (!staging) throw new Error("Run this through scripts/build.sh.");
const glue = join(staging, "fixpick-app.js");

/**
 * @param {string} entry
 * @param {Record<string, string>} constants
 */
function bundle(entry, constants = {}) {
  const define = Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]));
  const result = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    format: "iife",
    alias: { "fixpick-wasm": glue, "stream/web": "./app/js/web-streams.ts" },
    define: { ...define, "import.meta.url": '""' },
  });
  return result.outputFiles.map((file) => file.text).join("");
}

/**
 * Compresses `input` into a base64 <script> element. xz makes the download a fifth smaller than a host's gzip would.
 * @param {string} id
 * @param {string | Buffer} input
 */
function packed(id, input) {
  const bytes = execFileSync("xz", ["--check=crc32", "--lzma2=preset=6e,lc=4,pb=0"], { input, maxBuffer: 1e8 });
  return `<script id="${id}" type="text/plain">${bytes.toString("base64")}</script>`;
}

/**
 * Runs wasm-opt, which recovers speed that the build gave up for size. Sorting the functions by name puts similar ones
 * next to each other, so they compress better.
 * @param {string} path
 */
function optimised(path) {
  const passes = ["-O2", "--one-caller-inline-max-function-size=0", "--reorder-functions-by-name", "--strip-debug"];
  execFileSync("node_modules/.bin/wasm-opt", [path, "-o", path, ...passes]);
  return readFileSync(path);
}

const [boot, script] = [bundle("app/js/boot.ts"), bundle("app/js/page.ts", { WORKER_SCRIPT: bundle("app/js/worker.ts") })];
const hashes = [boot, script].map((text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`);
const wasm = optimised(join(staging, "fixpick-app_bg.wasm"));
const page = readFileSync(join(staging, "index.html"), "utf8")
  .replace("SCRIPT_HASHES", () => hashes.join(" "))
  .replace("<!--STYLE-->", () => `<style>${bundle("app/style/main.css")}</style>`)
  .replace("<!--SCRIPT-->", () => `${packed("wasm", wasm)}${packed("script", script)}<script>${boot}</script>`);

for (const name of readdirSync(staging)) rmSync(join(staging, name), { recursive: true });
writeFileSync(join(staging, "index.html"), page);
