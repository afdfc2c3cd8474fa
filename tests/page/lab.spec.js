import { button, download, field, go, tableRows, unfold } from "./controls.js";
import { GREETER, expect, test, textFile } from "./fixtures.js";
import { cli } from "./program.js";

const replay = (...args) => cli("lab", "--strategy", "pepr", "--max-k", "9", ...args).rows.map((row) => String(row.correct));
const peprCells = (page) => tableRows(page, "Results by K").filter({ hasText: /^P-EPR/ }).locator("td");

test.beforeEach(({ app }) => go(app, "Lab", "Replay"));

test("a replay equals the command line's, leads to its bugs, is exported, and follows an ablation", async ({ app }) => {
  const fixedByK = replay();
  await expect(peprCells(app)).toHaveText(["P-EPR", ...fixedByK]);

  expect((await download(button(app, "Export CSV"))).text).toMatch(/strategy.*correct[^]*\npepr,1,/);
  expect((await download(button(app, "Save SVG"))).text).toMatch(/<svg[^>]* xmlns=[^]*P-EPR/);
  await unfold(app, "Advanced: paired comparisons and ASlib");
  expect((await download(button(app, "Export ASlib scenario"))).text).toMatch(/^PK[^]*algorithm_runs\.arff/);

  await app.locator('[data-series="pepr"][data-x="3"]').click();
  await expect(field(app, "K")).toHaveValue("3");
  await expect(tableRows(app, "Bugs")).toHaveCount(395);
  await expect(tableRows(app, "Bugs").locator("td", { hasText: /^fixed$/ })).toHaveCount(Number(fixedByK[2]));

  await app.getByRole("checkbox", { name: "Patterns" }).uncheck();
  await expect(peprCells(app)).toHaveText(["P-EPR", ...replay("--without", "patterns")]);
  await field(app, "Metric").selectOption({ label: "Tool runs (TIT)" });
  await expect(app.locator(".chart svg")).toContainText("TIT");
});

test("a tool set limits K, the figures and the overlap, and a replay in dollars says that its tools have no price", async ({ app }) => {
  await app.getByText("Tool set").click();
  await button(app, "None").click();
  for (const name of ["ACS", "TBar"]) await app.getByRole("checkbox", { name, exact: true }).check();
  await unfold(app, "Advanced: paired comparisons and ASlib");
  await expect(app.locator(".comparisons li").first()).toContainText("K = 1 to 2 ");
  await go(app, "Paper’s figures");
  for (const index of [0, 1, 2]) {
    await field(app, "Figure").selectOption({ index });
    await expect(app.locator(".chart svg").first()).toBeVisible();
  }
  await go(app, "Calibration");
  await expect(app.getByText(/Brier score 0\.\d+/)).toBeVisible();
  await go(app, "Tool overlap");
  await expect(tableRows(app, "Tool overlap")).toHaveText([/ACS|TBar/, /ACS|TBar/]);

  await go(app, "Replay");
  await field(app, "Count cost in").selectOption("usd");
  await expect(app.locator(".lab .problem")).toContainText("has a price");
});

test("the audit finds a renamed copy, keeps its files while another view is open, and warns of unlike studies", async ({ app }) => {
  const original = GREETER.replace("return", "for (int i = 0; i < times; i++) { text = text.concat(name + i); }\nreturn");
  const copy = original.replaceAll("text", "word").replaceAll("times", "count").replaceAll("    ", "\t");
  await go(app, "Audit");
  await field(app, "Choose files: Code to check").setInputFiles(textFile("Greeter.java", original));
  await field(app, "Choose files: Against").setInputFiles([textFile("Copy.java", copy), textFile("Other.java", "class Other { void run() {} }")]);
  await expect(tableRows(app, "Copies").first()).toContainText(/renamed.*Greeter\.java.*Copy\.java/);
  await expect(tableRows(app, "Copies").filter({ hasText: "Other.java" })).toHaveCount(0);

  await go(app, "Replay", "Audit");
  await expect(app.getByRole("group", { name: "Code to check" })).toContainText("Greeter.java");

  await app.getByRole("checkbox", { name: "RepairThemAll" }).check();
  await expect(tableRows(app, "Studies")).toHaveCount(2);
  await expect(app.locator(".lab .warning", { hasText: /localization/i }).first()).toBeVisible();
});

test("a long Lab run shows its progress, and can be cancelled", async ({ app }) => {
  await unfold(app, "Advanced settings");
  await field(app, "Seeds").fill("1000");
  await app.keyboard.press("Enter");
  await field(app, "Protocol").selectOption("online");
  await expect.poll(() => app.getByRole("progressbar").evaluate((bar) => bar.value)).toBeGreaterThan(0);
  await button(app, "Cancel").click();
  await expect(app.getByText("Cancelled.")).toBeVisible();
  await field(app, "Protocol").selectOption("math");
  await field(app, "Seeds").fill("1");
  await app.keyboard.press("Enter");
  await expect(app.locator(".chart svg")).toBeVisible();
});
