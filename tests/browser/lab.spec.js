import { GREETER, button, cli, download, expect, field, go, tableRows, test, textFile } from "./helpers.js";

const replay = (...args) => cli("lab", "--strategy", "pepr", "--max-k", "9", ...args).rows.map((row) => String(row.correct));
const peprCells = (page) => tableRows(page, "Results by K").filter({ hasText: /^P-EPR/ }).locator("td");

test.beforeEach(({ app }) => go(app, "Lab"));

test("a replay equals the command line's, and follows an ablation", async ({ app }) => {
  await expect(peprCells(app)).toHaveText(["P-EPR", ...replay()]);
  await app.getByRole("checkbox", { name: "Patterns" }).uncheck();
  await expect(peprCells(app)).toHaveText(["P-EPR", ...replay("--without", "patterns")]);
  await field(app, "Metric").selectOption({ label: "Tool runs (TIT)" });
  await expect(app.locator(".chart svg")).toContainText("TIT");
});

test("Table 4 stands beside the published numbers", async ({ app }) => {
  await field(app, "Protocol").selectOption("published");
  const cells = tableRows(app, "Table 4").first().locator("td:not(:first-child)");
  await expect(cells).toHaveText(replay("--protocol", "published").map((ours) => new RegExp(`^${ours} \\(\\d+\\)$`)));
});

test("a point of the chart leads to its bugs", async ({ app }) => {
  await app.locator('[data-series="pepr"][data-x="3"]').click();
  await expect(field(app, "K")).toHaveValue("3");
  await expect(tableRows(app, "Bugs")).toHaveCount(395);
  await expect(tableRows(app, "Bugs").locator("td", { hasText: /^fixed$/ })).toHaveCount(Number(replay()[2]));
});

test("results export as CSV, SVG and an ASlib scenario", async ({ app }) => {
  expect((await download(button(app, "Export CSV"))).text).toMatch(/strategy.*correct[^]*\npepr,1,/);
  expect((await download(button(app, "Save SVG"))).text).toMatch(/<svg[^>]* xmlns=[^]*P-EPR/);
  expect((await download(button(app, "Export ASlib scenario"))).text).toMatch(/^PK[^]*algorithm_runs\.arff/);
});

test("the paper's figures, the calibration and the overlap are drawn for a tool set", async ({ app }) => {
  await app.getByText("Tool set").click();
  await button(app, "None").click();
  for (const name of ["ACS", "TBar"]) await app.getByRole("checkbox", { name, exact: true }).check();
  await go(app, "Paper’s figures");
  for (const index of [0, 1, 2]) {
    await field(app, "Figure").selectOption({ index });
    await expect(app.locator(".chart svg").first()).toBeVisible();
  }
  await go(app, "Calibration");
  await expect(app.getByText(/Brier score 0\.\d+/)).toBeVisible();
  await go(app, "Tool overlap");
  await expect(tableRows(app, "Tool overlap")).toHaveText([/ACS|TBar/, /ACS|TBar/]);
});

test("the audit finds a renamed copy and warns of unlike studies", async ({ app }) => {
  const original = GREETER.replace("return", "for (int i = 0; i < times; i++) { text = text.concat(name + i); }\nreturn");
  const copy = original.replaceAll("text", "word").replaceAll("times", "count").replaceAll("    ", "\t");
  await go(app, "Audit");
  await field(app, "Choose files: Code to check").setInputFiles(textFile("Greeter.java", original));
  await field(app, "Choose files: Against").setInputFiles([textFile("Copy.java", copy), textFile("Other.java", "class Other { void run() {} }")]);
  await expect(tableRows(app, "Copies").first()).toContainText(/renamed.*Greeter\.java.*Copy\.java/);
  await expect(tableRows(app, "Copies").filter({ hasText: "Other.java" })).toHaveCount(0);

  await app.getByRole("checkbox", { name: "RepairThemAll" }).check();
  await expect(tableRows(app, "Studies")).toHaveCount(2);
  await expect(app.locator(".lab .warning", { hasText: /localization/i }).first()).toBeVisible();
});
