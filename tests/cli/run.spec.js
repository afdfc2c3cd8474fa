// `fixpick run`, with real child processes, javac and JUnit.
import fs from "node:fs";

import { CART, FIXPICK, addedLines, expect, test, toolsToml } from "./fixpick.js";
import { CHECK, FIX, HANGS, INVOICE, replacing, runTools, script, survivors } from "./shop.js";

const RUN = "--tools tools.toml --history mine.json --name Shop_1";

test.beforeEach(({ folder }) => folder.addShop());

test("one tool fails, one hangs, one crashes and one fixes", async ({ folder }) => {
  const command = runTools(folder, {
    Fails: script(replacing("return net;", "return tax;")),
    Garbles: script(replacing("return net;", "return total;")),
    Misses: script(`printf -- '--- %s\\n+++ %s\\n@@ -1 +1 @@\\n-int gone;\\n+int back;\\n' "$2" "$2" > "$3"`),
    Hangs: { ...HANGS, timeout: 2 },
    Crashes: script("exit 3"),
    Fixes: { ...script(FIX), usd: 0.25 },
    Spare: script("true"),
  });
  const before = folder.snapshot("shop");
  const result = folder.json(command);
  expect(result.attempts).toMatchObject([
    { tool: "Fails", outcome: "failed", note: "its patch does not pass the tests" },
    { tool: "Garbles", outcome: "failed", verdict: "no_compile" },
    { tool: "Misses", outcome: "failed", verdict: "not_applied", note: expect.stringContaining('no line "int gone;"') },
    { tool: "Hangs", outcome: "failed", note: "timed out" },
    { tool: "Crashes", outcome: "crashed", note: "exit code 3" },
    { tool: "Fixes", outcome: "plausible", usd: 0.25 },
  ]);
  expect(result.fixed_by).toBe("Fixes");
  expect(addedLines(folder.read(result.patch))).toEqual(["return gross;"]);
  expect(folder.attempts("mine.json")).toEqual(result.attempts.map((it) => `Shop_1 ${it.tool} ${it.outcome}`).sort());
  expect(folder.snapshot("shop")).toEqual(before);
  await expect.poll(() => survivors(folder)).toEqual([]);
});

test("`fixpick repair` can be a tool", ({ folder }) => {
  const check = "./check.sh shop.CategoryTest";
  const repair = { command: [FIXPICK, "repair", "{bug}", "--test", check, "-o", "{patch}"], failed_exit_codes: [1] };
  folder.write({ "tools.toml": toolsToml({ project: "shop", test: check }, { Fixpick: repair }) });
  const { patch } = folder.json(`run shop/src/shop/Category.java:7 ${RUN}`);
  expect(addedLines(folder.read(patch))).toEqual(["int slash = path.lastIndexOf('/');"]);
  expect(folder.attempts("mine.json")).toEqual(["Shop_1 Fixpick plausible"]);
});

test("a tool's new class counts, and its edits to the tests and its own output do not", ({ folder }) => {
  const cheat = "echo 'exit 0' > check.sh; sed -i.bak 's/@Test/@org.junit.Ignore @Test/' test/shop/InvoiceTest.java";
  const addsClass = "echo 'package shop; class Due { static int of(int n) { return n; } }' > src/shop/Due.java";
  const litters = `mkdir -p output/variant-1/shop && cp "$2" output/variant-1/shop`;
  const { attempts, patch } = folder.json(
    runTools(folder, {
      Cheats: script(`${cheat}; ${replacing("return net;", "return tax;")}`),
      Fixes: script(`${cheat}; ${addsClass}; ${litters}; ${replacing("return net;", "return Due.of(gross);")}`),
    }),
  );
  expect(attempts).toMatchObject([{ outcome: "failed" }, { outcome: "plausible", note: expect.stringContaining("left out its change to test/shop/InvoiceTest.java") }]);
  expect(folder.read(patch).match(/^\+\+\+ .*/gm)).toEqual(["+++ b/src/shop/Due.java", `+++ b/${INVOICE}`]);
  folder.exec("git", ["-C", "shop", "apply", folder.path(patch)]);
  folder.exec("sh", ["-c", `cd shop && ${CHECK}`]);
});

test("file and tool names reach no shell and leave no folder", ({ folder }) => {
  const file = `a b; $(echo x) 'q' "d" * {lines}.java`;
  const tool = "../../a b; $(echo x)";
  const command = ["sh", "-c", 'printf "%s\\n" "$@" > "$0/arguments"', "{tools}", "{file}", "--at={file}:{lines}"];
  folder.write({
    [`project/${file}`]: CART,
    "tools.toml": toolsToml({ project: "project", test: ["false"] }, { [tool]: { command } }),
  });
  folder.run(["run", `project/${file}:4-5`, ...RUN.split(" ")], { status: 1 });
  expect(folder.read("arguments")).toBe(`${file}\n--at=${file}:4-5\n`);
  expect(folder.attempts("mine.json")).toEqual([`Shop_1 ${tool} failed`]);
  const logs = Object.keys(folder.snapshot(".")).filter((name) => name.endsWith(".log"));
  expect(logs).toEqual(Array(2).fill(expect.stringMatching(/^mine\.runs\/\w+\/[^/]+$/)));
});

test("Ctrl-C leaves no child and keeps finished attempts, and a rerun resumes", async ({ folder }) => {
  const First = script('echo ran >> "$1/first"');
  const { child, ended } = folder.start(runTools(folder, { First, Second: HANGS }));
  await expect.poll(() => folder.exists("pids")).toBe(true);
  expect(survivors(folder)).toHaveLength(2);
  child.kill("SIGINT");
  expect(await ended).toBe(130);
  await expect.poll(() => survivors(folder)).toEqual([]);
  expect(fs.readdirSync(folder.temporary)).toEqual([]);
  expect(folder.attempts("mine.json")).toEqual(["Shop_1 First failed"]);

  folder.run(runTools(folder, { First, Second: script(FIX) }));
  expect(folder.attempts("mine.json")).toEqual(["Shop_1 First failed", "Shop_1 Second plausible"]);
  expect(folder.read("first")).toBe("ran\n");
});

test("--jobs 2 runs two tools at once, and a fix stops the other unrecorded", async ({ folder }) => {
  const Waits = script(`until [ -e "$1/pids" ]; do sleep 0.05; done; ${FIX}`);
  expect(folder.json(`${runTools(folder, { Waits, Hangs: HANGS })} --jobs 2`).fixed_by).toBe("Waits");
  expect(folder.attempts("mine.json")).toEqual(["Shop_1 Waits plausible"]);
  await expect.poll(() => survivors(folder)).toEqual([]);
});

test("a fix for one bug is not taken for a fix of another, even with the same text", ({ folder }) => {
  folder.write({
    "project/Cart.java": CART,
    "project/Till.java": CART.replace("Cart", "Till"),
    "tools.toml": toolsToml({ project: "project", test: ["false"] }, { Idle: script("true") }),
  });
  folder.run("history record project/Cart.java:6 --tool Idle --outcome correct --history mine.json");
  expect(folder.json(`run project/Till.java:6 ${RUN}`, { status: 1 }).fixed_by).toBeNull();
  expect(folder.json(`run project/Cart.java:6 ${RUN}`).fixed_by).toBe("Idle");
});

test("an outcome that the first release recorded is still found", ({ folder }) => {
  const command = runTools(folder, { Mender: script("exit 9") });
  fs.copyFileSync(new URL("../fixtures/first-release-history.json", import.meta.url), folder.path("mine.json"));
  expect(folder.json(command).attempts).toMatchObject([{ tool: "Mender", outcome: "plausible", note: "from an earlier run" }]);
});
