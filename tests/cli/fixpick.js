// Runs the built program in a folder that belongs to one test.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";

import { test as base, expect } from "@playwright/test";

const root = path.resolve(import.meta.dirname, "../..");
export const FIXPICK = path.resolve(root, process.env.FIXPICK ?? "target/debug/fixpick");
export const SHOP = path.join(root, "tests/fixtures/shop");

/** Line 4 is an Invocation, line 5 a LocalVariable and line 6 a Return. */
export const CART = `package shop;
class Cart {
    int total(java.util.List<String> items, int price) {
        items.clear();
        int count = items.size();
        return count + price;
    }
}
`;

/** A command is a list of arguments, or one string that is split at spaces. */
const words = (command) => (Array.isArray(command) ? command : command.split(" "));

class Folder {
  children = [];

  constructor(holder) {
    this.root = path.join(holder, "work");
    this.temporary = path.join(holder, "tmp");
    [this.root, this.temporary].forEach((folder) => fs.mkdirSync(folder));
    this.options = { cwd: this.root, env: { ...process.env, TMPDIR: this.temporary } };
  }

  path = (name) => path.join(this.root, name);
  exists = (name) => fs.existsSync(this.path(name));
  read = (name, encoding = "utf8") => fs.readFileSync(this.path(name), encoding);

  /** Writes text and bytes as they are, and anything else as JSON. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      const isRaw = typeof content === "string" || Buffer.isBuffer(content);
      fs.writeFileSync(this.path(name), isRaw ? content : JSON.stringify(content));
    }
  }

  /** Every file below a folder, with its bytes. */
  snapshot(folder) {
    const names = fs.readdirSync(this.path(folder), { recursive: true }).map((name) => path.join(folder, name));
    const files = names.filter((name) => fs.statSync(this.path(name)).isFile());
    return Object.fromEntries(files.map((name) => [name, this.read(name, "latin1")]));
  }

  /** Copies the Java project to `shop`, and tells its check.sh where JUnit is. */
  addShop() {
    fs.cpSync(SHOP, this.path("shop"), { recursive: true });
    const classPath = execFileSync(path.join(root, "scripts/junit-classpath.sh"), { encoding: "utf8" });
    this.options.env.JUNIT_CLASSPATH = classPath.trim();
  }

  /** Runs any program, and checks its exit code. */
  exec(program, command, { status = 0, input } = {}) {
    const limits = { maxBuffer: Infinity, timeout: base.info().timeout };
    const result = spawnSync(program, words(command), { ...this.options, ...limits, input, encoding: "utf8" });
    expect(result.status, `${program} ${command}\n${result.error ?? result.stderr}`).toBe(status);
    return result;
  }

  run = (command, options) => this.exec(FIXPICK, command, options);
  json = (command, options) => JSON.parse(this.run([...words(command), "--json"], options).stdout);

  /** The message for bad input, which must exit 2 and print no result. */
  refusal(command) {
    const { stdout, stderr } = this.run(command, { status: 2 });
    expect(stdout).toBe("");
    return stderr;
  }

  /** Starts the program without waiting. `ended` gives its exit code, or the signal that killed it, and `printed` its results. */
  start(command) {
    const child = spawn(FIXPICK, words(command), { ...this.options, stdio: ["ignore", "pipe", "ignore"] });
    this.children.push(child);
    return { child, ended: once(child, "exit").then(([code, signal]) => code ?? signal), printed: text(child.stdout) };
  }

  /** A history's attempts as sorted "bug tool outcome" strings. */
  attempts(history) {
    const { attempts } = this.json(["history", "show", history]);
    return attempts.map(({ bug, tool, outcome }) => `${bug} ${tool} ${outcome}`).sort();
  }
}

/** A tools.toml. JSON's strings, numbers and arrays are TOML's too. */
export function toolsToml(settings, tools) {
  const pairs = (table) => Object.entries(table).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  const tables = Object.entries(tools).flatMap(([name, tool]) => [`[tools.${JSON.stringify(name)}]\n`, ...pairs(tool)]);
  return [...pairs(settings), ...tables].join("");
}

/** A diff's added lines, unindented. */
export const addedLines = (diff) => [...diff.matchAll(/^\+(?!\+\+ )(.*)/gm)].map((match) => match[1].trim());

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  folder: async ({}, use) => {
    const holder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "fixpick-test-")));
    const folder = new Folder(holder);
    folder.write({ "Cart.java": CART });
    await use(folder);
    folder.children.forEach((child) => child.kill());
    fs.rmSync(holder, { recursive: true, force: true, maxRetries: 5 });
  },
});

export { expect };
