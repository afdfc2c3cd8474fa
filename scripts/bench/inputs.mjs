// Shared by the benchmarks: generates inputs of a known size, and prints results as Markdown table rows.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @typedef {{ sources: string, data: string }} Coverage */
/** @typedef {{ folder: string, file: string, line: number, coverage: Coverage }} Inputs */

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @type {(measure: string, result: string) => void} */
export const report = (measure, result) => console.log(`| ${measure} | ${result} |`);

/**
 * Generates the source of a Java class. Each method has 13 lines, 8 of them statements.
 * @param {string} name
 * @param {number} methods
 */
export function javaClass(name, methods) {
  const method = (/** @type {number} */ index) => `    /** The weighted total of the values, in step ${index}. */
    public int total${index}(int[] values, int limit, String label) {
        int sum = label.length() + ${index};
        for (int i = 0; i < values.length; i++) {
            if (values[i] > limit) {
                sum += Math.max(values[i] / 2, scale);
            }
        }
        names.add(label.trim() + ":" + sum);
        scale = (scale * 31 + sum) % 1000;
        long wide = (long) sum * limit;
        return wide > 0 ? sum : total${Math.max(index - 1, 0)}(values, limit, label);
    }
`;
  const body = Array.from({ length: methods }, (_, index) => method(index)).join("");
  return `package bench;\nclass ${name} {\n    int scale;\n    java.util.List<String> names;\n${body}}\n`;
}

/**
 * Writes 50 classes, and GZoltar coverage files for 20,000 of their lines. Each test runs about a third of the lines,
 * and five tests fail.
 * @param {string} folder
 * @param {number} tests
 * @returns {Coverage}
 */
export function writeCoverage(folder, tests) {
  const [sources, data] = [join(folder, "src"), join(folder, "data")];
  for (const path of [sources, data]) mkdirSync(path, { recursive: true });
  const spectra = ["name"];
  for (let file = 0; file < 50; file++) {
    const text = javaClass(`Part${file}`, 50);
    writeFileSync(join(sources, `Part${file}.java`), text);
    text.split("\n").forEach((code, index) => {
      if (/^ {8,}\w/.test(code)) spectra.push(`bench$Part${file}#total(int[],int):${index + 1}`);
    });
  }
  writeFileSync(join(data, "spectra.csv"), spectra.join("\n"));
  let state = 1;
  const cell = () => ((state = (state * 48271) % 2147483647) % 3 === 0 ? "1 " : "0 ");
  const rows = Array.from({ length: 101 }, () => Buffer.from(Array.from({ length: spectra.length - 1 }, cell).join("")));
  for (let test = 0; test < tests; test++) {
    appendFileSync(join(data, "matrix.txt"), Buffer.concat([rows[test % rows.length], Buffer.from(test < 5 ? "-\n" : "+\n")]));
  }
  return { sources, data };
}
