// Runs the command-line and page benchmarks, and prints a Markdown table. Run it through scripts/bench.sh.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { benchCommandLine } from "./command-line.mjs";
import { javaClass, writeCoverage } from "./inputs.mjs";
import { benchPage } from "./page.mjs";

const folder = mkdtempSync(join(tmpdir(), "fixpick-bench-"));
try {
  const text = process.argv[2] ? readFileSync(process.argv[2], "utf8") : javaClass("Large", 500);
  const file = join(folder, "Large.java");
  writeFileSync(file, text);
  const lines = text.split("\n");
  const line = lines.findIndex((code, index) => index > lines.length / 2 && /^\s*if \(.* [<>] .*\{$/.test(code)) + 1;
  const inputs = { folder, file, line, coverage: writeCoverage(join(folder, "coverage"), 5_000) };
  console.log(`A file of ${lines.length} lines, faulty at line ${line}.\n\n| Measure | Result |\n|---|---|`);
  benchCommandLine(inputs);
  await benchPage(inputs);
} finally {
  rmSync(folder, { recursive: true });
}
