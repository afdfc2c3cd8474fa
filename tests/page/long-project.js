// A user's own project: a git repository whose files are longer than any screen.
import { execFileSync } from "node:child_process";
import { dirname } from "node:path";

import { button, field, go } from "./controls.js";
import { write } from "./fixtures.js";

export const LEDGER = "src/main/java/bank/Ledger.java";
export const [BUGGY, FIXED] = ["i <= entries.length", "i < entries.length"];

const filler = (name, from, count) =>
  Array.from({ length: count }, (_, n) => `    int ${name}${from + n}(int amount) {\n        return amount * ${name}Rate + ${from + n};\n    }\n\n`).join("");

/** A class of 400 lines that shares none with another. */
export const longClass = (name, pkg = "bank") =>
  `package ${pkg};\n\npublic class ${name} {\n    int fee${name}Rate;\n\n${filler(`fee${name}`, 0, 100)}}\n`;

export const ledger = (extraMethods = 0) => `package bank;

public class Ledger {
    int chargeRate;

${filler("charge", 0, 70 + extraMethods)}    int balance(int[] entries) {
        int sum = 0;
        for (int i = 0; ${BUGGY}; i++) {
            sum += entries[i];
        }
        return sum;
    }

${filler("charge", 200, 50)}}
`;

export const lineOf = (text, part) => text.split("\n").findIndex((line) => line.includes(part)) + 1;
export const LOOP = lineOf(ledger(), BUGGY);
export const trace = (thrownAt = LOOP + 1) => `java.lang.ArrayIndexOutOfBoundsException: Index 2 out of bounds for length 2
\tat bank.Ledger.balance(Ledger.java:${thrownAt})
\tat bank.Teller.feeTeller80(Teller.java:${lineOf(longClass("Teller"), "+ 80;")})
\tat bank.LedgerTest.balance(LedgerTest.java:12)
`;

export const git = (cwd, ...args) => execFileSync("git", args, { cwd, stdio: "pipe" });

/** Returns its folder. */
export function repository(text = ledger()) {
  write(`bank-app/${LEDGER}`, text);
  write("bank-app/src/main/java/bank/Teller.java", longClass("Teller"));
  const root = dirname(write("bank-app/pom.xml", "<project/>"));
  git(root, "init");
  git(root, "add", ".");
  return root;
}

export const zipWithTopFolder = (root) =>
  write("bank-app-main.zip", git(root, "archive", "--format=zip", "--prefix=bank-app-main/", git(root, "write-tree").toString().trim()));

export const testOutput = (page) => page.getByRole("textbox", { name: "Failing tests’ output" });
export const report = (page) => page.getByRole("textbox", { name: "Bug report" });
export const suspects = (page) => page.locator(".suspects li");
export const markButton = (page, line) => button(suspects(page), `Mark Ledger.java:${line} as faulty`);

export async function chooseSources(page, path) {
  await field(page, path.endsWith(".zip") ? "Choose files: Sources" : "Choose a folder: Sources").setInputFiles(path);
}

/** Brings the sources and the trace, and waits for the list. */
export async function locateIn(page, path) {
  await go(page, "Locate");
  await chooseSources(page, path);
  await testOutput(page).fill(trace());
  await page.locator(`.outcome:enabled [data-place="Ledger.java:${LOOP}"]`).waitFor();
}
