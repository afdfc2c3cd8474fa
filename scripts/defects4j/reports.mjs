// Reads a Defects4J bug's report as plain text: the title, a blank line, then the description.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readBlobs } from "./git.mjs";

/** @type {Record<string, string>} */
const ENTITIES = { amp: "&", apos: "'", gt: ">", lt: "<", nbsp: " ", quot: '"' };

/**
 * Converts HTML to plain text. Only known tags are removed, because some reports are already plain text and hold
 * generics such as List<String>.
 * @param {string} html
 */
function plainText(html) {
  return html
    .replace(/<\/?(?:br|div|h\d|li|ol|p|pre|tr|ul)(?:\s[^>]*)?\/?>/g, "\n")
    .replace(/<\/?(?:a|b|blockquote|code|del|em|font|i|img|ins|span|strong|sup|table|tbody|td|th|tt)(?:\s[^>]*)?>/g, "")
    .replace(/&#(\d+);/g, (_, code) => String.fromCodePoint(Number(code)))
    .replace(/&(\w+);/g, (entity, name) => ENTITIES[name] ?? entity)
    .replace(/\n\s*\n/g, "\n\n")
    .trim();
}

/**
 * @param {string} bug
 * @param {string} data the data folder, whose reports are preferred
 * @param {string | undefined} libro a clone of coinse/libro
 * @returns {string | undefined}
 */
export function bugReport(bug, data, libro) {
  const path = join(data, "spectra", bug, "report.txt");
  const kept = existsSync(path) ? readFileSync(path, "utf8") : "";
  if (kept.trim() !== "") return kept;
  const [json] = libro ? readBlobs(libro, [`HEAD:data/Defects4J/bug_report/${bug.replace("_", "-")}.json`]) : [];
  if (!json) return undefined;
  const { title, description } = JSON.parse(json.toString());
  return `${plainText(title ?? "")}\n\n${plainText(description ?? "")}\n`;
}
