// Language models as tools, against a mock server: good, malformed, cut-off, slow, busy and hostile answers.
import { execFile } from "node:child_process";
import fs from "node:fs";

import { FIXPICK, addedLines, expect, toolsToml } from "./fixpick.js";
import { USAGE, completion, test } from "./mock-model.js";
import { BUG, CHECK, INVOICE, runTools } from "./shop.js";

const KEY = "sk-not-a-real-key-123";
const PRICES = { usd_per_million_input: 2, usd_per_million_output: 10 };
const answer = (value) => `The tax is left out.\n\n\`\`\`java\npublic int amountDue() {\n    int tax = net * taxPercent / 100;\n    int gross = net + tax;\n    return ${value};\n}\n\`\`\``;

/** Runs Fixpick without blocking the mock, which lives in this process. */
function fixpick(folder, command) {
  const words = Array.isArray(command) ? command : command.split(" ");
  return new Promise((resolve) => {
    execFile(FIXPICK, [...words, "--json"], folder.options, (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stderr, result: stdout && JSON.parse(stdout) }));
  });
}

async function attemptOf(folder, model, flags = "") {
  const { result, stderr } = await fixpick(folder, `${runTools(folder, { Mock: model })} ${flags}`.trim());
  expect(result, stderr).toHaveProperty("attempts");
  return result.attempts[0];
}

test.beforeEach(({ folder }) => folder.addShop());

test("a failed patch's test output goes back, and real tokens and dollars are recorded", async ({ folder, serve }) => {
  const { endpoint, requests } = await serve(answer("tax"), answer("missing"), answer("gross"));
  const attempt = await attemptOf(folder, { endpoint, model: "coder", samples: 1, rounds: 4, ...PRICES }, "--seed 2");

  expect(requests.map(({ url, model, seed, messages }) => [url, model, seed, messages.length])).toEqual([1, 3, 5].map((length, at) => ["/v1/chat/completions", "coder", 2000 + at, length]));
  const [prompt, , afterFailure, , afterTypo] = requests[2].messages.map(({ content }) => content);
  for (const part of ["return net;", "InvoiceTest", "assertEquals", "private final int taxPercent;"]) expect(prompt).toContain(part);
  expect(prompt).not.toContain(folder.root);
  expect(afterFailure).toMatch(/expected:<\d+> but was:<\d+>/);
  expect(afterTypo).toMatch(/does not compile[^]*missing/);
  expect(addedLines(folder.read(attempt.patch))).toEqual(["return gross;"]);
  const [recorded] = folder.json("history show mine.json").attempts;
  expect(recorded).toMatchObject({ tool: "Mock", outcome: "plausible", seed: "2", input_tokens: 3000, output_tokens: 300 });
  expect(recorded.usd).toBeCloseTo(3 * 0.003, 9);
});

test("malformed, cut-off and hostile answers change nothing, and are the model's failure", async ({ folder, serve }) => {
  const before = folder.snapshot("shop");
  const { endpoint, requests } = await serve(
    "I would rather not.",
    completion(answer("gross").slice(0, 90), "length"),
    completion(null),
    "```diff\n--- a/check.sh\n+++ b/check.sh\n@@ -1 +1,2 @@\n #!/bin/sh\n+exit 0\n```",
    "```diff\n--- /dev/null\n+++ b/../Outside.java\n@@ -0,0 +1 @@\n+class Outside {}\n```",
    "```java\npublic class InvoiceTest {\n    @Test public void addsTax() {}\n}\n```\n```sh\ntouch $HOME/owned\n```",
    answer("exitEarly()").replace(/```$/, "int exitEarly() {\n    System.exit(0);\n    return 0;\n}\n```"),
  );
  const attempt = await attemptOf(folder, { endpoint, samples: 1, rounds: 7 });
  expect(attempt).toMatchObject({ outcome: "failed", verdict: "fails" });
  expect(requests).toHaveLength(7);
  expect(requests[2].messages.at(-1).content).toContain("cut off");
  expect(folder.snapshot("shop")).toEqual(before);
  expect(folder.json("history show mine.json").attempts[0].reason).toContain("its patch");
});

test("a busy server is asked again, and an outage is never the model's failure", async ({ folder, serve }) => {
  const busy = (status) => ({ status, headers: { "retry-after": "0" }, body: { error: { message: "try later" } } });
  const recovers = await serve(busy(429), (response) => response.destroy(), busy(200), answer("gross"));
  expect(await attemptOf(folder, { endpoint: recovers.endpoint })).toMatchObject({ outcome: "plausible", input_tokens: USAGE.prompt_tokens });

  const outages = { "status 503": [answer("tax"), busy(503)], "no chat completion": [{ body: "<html>" }], "within 1s": [() => {}] };
  for (const [reason, replies] of Object.entries(outages)) {
    fs.rmSync(folder.path("mine.json"));
    const { endpoint, requests } = await serve(...replies);
    expect(await attemptOf(folder, { endpoint, timeout: 1 })).toMatchObject({ outcome: "crashed" });
    expect(folder.json("history show mine.json").attempts[0].reason).toContain(reason);
    expect(requests.length).toBeLessThanOrEqual(6);
  }
});

test("a server with a small context gets a shorter prompt, and one that wants the newer limit gets that", async ({ folder, serve }) => {
  const refusal = (message) => ({ status: 400, body: { error: { message } } });
  const { endpoint, requests } = await serve(refusal("Use 'max_completion_tokens' instead."), refusal("the request exceeds the available context size"), answer("gross"));
  folder.write({ "issue.txt": "The tax is missing. ".repeat(500) });
  expect(await attemptOf(folder, { endpoint }, "--report issue.txt")).toMatchObject({ outcome: "plausible" });
  expect(requests.map((request) => "max_tokens" in request)).toEqual([true, false, false]);
  expect(requests[2].messages[0].content.length).toBeLessThan(requests[1].messages[0].content.length / 1.9);
});

test("nothing leaves the machine without send_code, by a redirect or through a proxy", async ({ folder, serve }) => {
  expect(folder.refusal(runTools(folder, { Far: { endpoint: "https://models.invalid/v1" } }))).toContain("send_code = true");
  const elsewhere = await serve(answer("gross"));
  const { endpoint, requests } = await serve({ status: 307, headers: { location: `${elsewhere.endpoint}/chat/completions` }, body: "" });
  for (const variable of ["ALL_PROXY", "HTTP_PROXY", "http_proxy"]) folder.options.env[variable] = new URL(elsewhere.endpoint).origin;
  Object.assign(folder.options.env, { NO_PROXY: "", no_proxy: "" });
  expect(await attemptOf(folder, { endpoint })).toMatchObject({ outcome: "crashed", note: expect.stringContaining("redirect") });
  expect([requests.length, elsewhere.requests.length]).toEqual([1, 0]);
});

test("the key goes to the endpoint, and not to the tests, another tool, a log or the history", async ({ folder, serve }) => {
  const { endpoint, requests } = await serve(`${answer("tax")} ${KEY}`, { status: 401, body: { error: { message: `Incorrect key: ${KEY}` } } });
  const tools = { Mock: { endpoint, api_key_env: "MOCK_KEY" }, Nosy: { command: ["env"] } };
  const run = runTools(folder, tools, { test: ["sh", "-c", `env; ${CHECK}`] });
  expect(folder.refusal(run)).toContain("MOCK_KEY is not set");
  Object.assign(folder.options.env, { MOCK_KEY: KEY, SAME_KEY: KEY });
  const printed = await fixpick(folder, run);
  expect(requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  const written = JSON.stringify([printed, folder.snapshot(".")]);
  expect(written).toContain("JUNIT_CLASSPATH=");
  expect(written).not.toContain(KEY);
  for (const entry of [{ api_key: KEY }, { api_key_env: KEY }]) expect(folder.refusal(runTools(folder, { Mock: { endpoint, ...entry } }))).not.toContain(KEY);
});

test("repair asks the cheaper model first, keeps to its dollars, and asks none that is not named", async ({ folder, serve }) => {
  const [cheap, dear, unnamed] = [await serve(answer("tax")), await serve(answer("gross")), await serve(answer("gross"))];
  const dearPrices = { usd_per_million_input: 100, usd_per_million_output: 100 };
  const tools = { Dear: { endpoint: dear.endpoint, ...dearPrices }, Thrifty: { endpoint: cheap.endpoint, samples: 1, rounds: 1, ...PRICES }, Unnamed: { endpoint: unnamed.endpoint } };
  folder.write({ "tools.toml": toolsToml({}, tools) });
  const repair = (flags) => fixpick(folder, [...`repair ${BUG} --project shop --top 0 --model Dear --model thrifty ${flags}`.split(" "), "--test", CHECK]);
  const outcomes = ({ result }) => result.attempts.map(({ tool, outcome }) => `${tool} ${outcome}`);

  const poor = await repair("--dollars 0.02");
  expect([poor.status, outcomes(poor), dear.requests.length]).toEqual([1, ["Fixpick failed", "Thrifty failed", "Dear crashed"], 0]);
  expect(cheap.requests[0].max_tokens).toBeLessThan(2000);
  const rich = await repair("--dollars 1 --apply");
  expect([rich.status, outcomes(rich).at(-1), rich.result.patches[0].tool, unnamed.requests.length]).toEqual([0, "Dear plausible", "Dear", 0]);
  expect(folder.read(`shop/${INVOICE}`)).toContain("        return gross;");
});

test("in a Maven build, a model gets the located method and hears from the warm JVM; Fixpick's own patch needs no model", async ({ folder, project, serve }) => {
  fs.rmSync(folder.path("shop"), { recursive: true });
  project.open("orders");
  const total = (value) => `\`\`\`java\npublic int total() {\n    return ${value};\n}\n\`\`\``;
  const { endpoint, requests } = await serve(total("4321"), total("cents - discount"));
  folder.write({ "tools.toml": toolsToml({}, { Mock: { endpoint } }) });
  expect((await fixpick(folder, "repair --model Mock")).result.patches[0].tool).toBe("Fixpick");
  expect(requests).toEqual([]);
  const { result } = await fixpick(folder, "repair --model Mock --top 0");
  expect(result.patches.map(({ tool }) => tool)).toEqual(["Mock"]);
  expect(requests[0].messages[0].content).toMatch(/takesOffTheDiscount[^]*public int total\(\)/);
  expect(requests[1].messages.at(-1).content).toContain("4321");
});

test("prompt prints what a model needs, and reads its answer into a diff that applies", ({ folder }) => {
  const { stdout } = folder.run(`prompt ${BUG} --error AssertionError`);
  expect(stdout).toMatch(/java.lang.AssertionError[^]*In shop\/src\/shop\/Invoice.java, class Invoice:[^]*return net;/);
  const output = folder.exec("sh", ["-c", `cd shop && ${CHECK}`], { status: 1 }).stdout;
  expect(folder.run(`prompt ${BUG} --failure -`, { input: output }).stdout).toMatch(/In shop\/test\/shop\/InvoiceTest.java:[^]*It fails at `assertEquals/);
  const diff = folder.run(`prompt ${BUG} --answer -`, { input: answer("gross") }).stdout;
  folder.exec("patch", "-p1", { input: diff });
  expect(folder.read(`shop/${INVOICE}`)).toContain("        return gross;");
  expect(folder.refusal(`prompt ${BUG} --tokens 10`)).toContain("at least 400");
});
