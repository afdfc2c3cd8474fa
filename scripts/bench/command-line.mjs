// Benchmarks the command line: the wall time and peak memory of whole `fixpick` processes.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { median, report, writeCoverage } from "./inputs.mjs";

const FIXPICK = "target/release/fixpick";

/** @param {import("./inputs.mjs").Inputs} inputs */
export function benchCommandLine({ folder, file, line, coverage }) {
  const timed = (/** @type {string[]} */ [program, ...rest]) => {
    const start = performance.now();
    execFileSync(program, rest, { stdio: "ignore" });
    return performance.now() - start;
  };
  const measured = (/** @type {string[]} */ command) => {
    const ms = timed(["time", "-f", "%M", "-o", join(folder, "peak"), ...command]);
    return { ms, mb: Math.round(Number(readFileSync(join(folder, "peak"), "utf8")) / 1000) };
  };
  const described = (/** @type {string[]} */ command) => {
    const { ms, mb } = measured(command);
    return `${(ms / 1000).toFixed(2)} s, ${mb} MB`;
  };
  execFileSync("target/release/fixpick-research", ["feature-cost", file], { stdio: "inherit" });

  execFileSync("javac", ["-d", folder, "scripts/bench/ParseOnly.java"]);
  const rank = [FIXPICK, "rank", `${file}:${line}`];
  const rounds = Array.from({ length: 15 }, () => [timed(rank), timed(["java", "-cp", folder, "ParseOnly", file])]);
  const [ours, theirs] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  const ratio = (theirs / ours).toFixed(1);
  report("`fixpick rank`, against a JVM that only parses", `${ours.toFixed(0)} ms against ${theirs.toFixed(0)} ms: ${ratio} times faster; ${measured(rank).mb} MB`);

  for (const attempts of [100_000, 1_000_000]) {
    const [csv, json] = ["csv", "json"].map((ending) => join(folder, `${attempts}.${ending}`));
    const rows = Array.from({ length: attempts }, (_, index) => `shop_${Math.floor(index / 20)},tool${index % 20},${index % 7 ? "failed" : "correct"}`);
    writeFileSync(csv, `bug,tool,outcome\n${rows.join("\n")}`);
    const [fromCsv, fromJson] = [[csv, json], [json, `${json}.copy`]].map(([from, to]) => described([FIXPICK, "history", "import", from, "-o", to]));
    report(`Import of ${attempts.toLocaleString("en")} attempts`, `CSV ${fromCsv}; JSON ${fromJson}`);
  }

  for (const [tests, { sources, data }] of Object.entries({ "5,000": coverage, "50,000": writeCoverage(join(folder, "tenfold"), 50_000) })) {
    report(`\`fixpick locate\`, ${tests} tests by 20,000 lines`, described([FIXPICK, "locate", "--source", sources, "--coverage", data]));
  }
}
