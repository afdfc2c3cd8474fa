// A minimal CSV reader and writer for the data folder and Defects4J's tables. No field may hold a line break or a
// quote.

/**
 * @param {string} text
 * @returns {string[][]}
 */
export function parseRows(text) {
  return text
    .split(/\r?\n/)
    .filter((line) => line !== "")
    .map((line) => [...line.matchAll(/(?:^|,)(?:"([^"]*)"|([^,]*))/g)].map((field) => field[1] ?? field[2] ?? ""));
}

/**
 * @param {(string | number)[][]} rows
 * @returns {string}
 */
export function formatRows(rows) {
  /** @param {string | number} field */
  const quote = (field) => (String(field).includes(",") ? `"${field}"` : field);
  return rows.map((row) => row.map(quote).join(",") + "\n").join("");
}
