// What a control shows is what is in force.
import { box, button, field, go, merge, tableRows, unfold } from "./controls.js";
import { CART, csv, expect, open, test } from "./fixtures.js";
import { cli, expectRanking } from "./program.js";

const evidence = (page) => page.getByRole("group", { name: "Studies in use" }).locator("label").filter({ visible: true });
const results = (page) => tableRows(page, "Results by K");
const peprCells = (page) => results(page).filter({ hasText: /^P-EPR/ }).locator("td");
const replay = (...args) => ["P-EPR", ...cli("lab", "--max-k", "9", ...args).rows.map((row) => String(row.correct))];

test("the published protocol shows Table 4 and its unequal costs, hides what it overrides, and leaves imports out", async ({ app }) => {
  await go(app, "History");
  await merge(app, csv(...Array.from({ length: 26 }, (_, n) => `Chart_${n + 1},Mine,correct`)));
  await go(app, "Lab", "Replay");
  await field(app, "Protocol").selectOption("published");
  await unfold(app, "Advanced settings", "Advanced: paired comparisons and ASlib");
  await expect(app.locator(".lab .warning").first()).toContainText("969 runs, and Best first 392");
  await expect(app.locator(".comparisons li").first()).toContainText("at unequal cost");
  const ours = replay("--protocol", "published");
  await expect(peprCells(app)).toHaveText(ours);
  const besidePublished = ours.slice(1).map((fixed) => new RegExp(`^${fixed} \\(\\d+\\)$`));
  await expect(tableRows(app, "Table 4").first().locator("td:not(:first-child)")).toHaveText(besidePublished);
  for (const control of [field(app, "Ties"), field(app, "Formula"), box(app, "Initial history"), box(app, "runs")]) {
    await expect(control).toHaveCount(0);
  }
});

test("bugs that the audit dropped are shown in every replay, with the way back", async ({ app }) => {
  await go(app, "Lab", "Audit");
  await app.getByRole("checkbox", { name: /^Drop \d+ overlapping/ }).check();
  await go(app, "Replay");
  await expect(app.locator(".dropped")).toContainText(/leaves \d+ bugs? out/);
  await button(app, "Bring them back").click();
  await expect(app.locator(".lab .warning")).toHaveCount(0);
  await expect(peprCells(app)).toHaveText(replay());
});

test("the metric follows the goal, is explained, and has no dollars for tools without a price", async ({ app }) => {
  await go(app, "Lab", "Replay");
  await field(app, "Goal").selectOption("plausible");
  await expect(field(app, "Metric")).toHaveValue("plausible");
  await expect(app.getByText("passes the tests, right or wrong")).toBeVisible();
  await field(app, "Metric").selectOption("usd");
  await expect(peprCells(app).nth(1)).toHaveText("unknown");
});

test("every screen shows the same evidence and goal, and the ranking follows them", async ({ app }) => {
  const names = ["P-EPR paper", "RepairBench models", "Recent tools", "RepairThemAll", "Fixpick's patches", "PolyBench agents", "My outcomes"];
  await box(app, "Initial history").uncheck();
  await go(app, "Plan");
  await field(app, "Plan for").selectOption("benchmark");
  for (const screen of ["Plan", "Ranking", "History", "Lab"]) {
    await go(app, screen);
    // The ranking has a switch of its own for the user's outcomes, and the plan always counts them.
    const isInExplore = ["Plan", "Ranking"].includes(screen);
    if (isInExplore) await unfold(app, "More settings");
    await expect(evidence(app)).toHaveText(isInExplore ? names.slice(0, -1) : names);
    await expect(box(app, "P-EPR paper")).not.toBeChecked();
  }
  await box(app, "P-EPR paper").check();
  await go(app, "History");
  await box(app, "My outcomes").uncheck();
  await go(app, "Explore", "Ranking");
  await expect(box(app, "Initial history")).toBeChecked();
  await expect(box(app, "My outcomes")).not.toBeChecked();
  await expectRanking(app, ...CART);

  await go(app, "Plan");
  await field(app, "Goal").selectOption("plausible");
  await go(app, "Ranking");
  await expect(field(app, "Goal")).toHaveValue("plausible");
  await expectRanking(app, ...CART, "--goal", "plausible");
});

test("one tab does not overwrite another's settings", async ({ app, context }) => {
  const other = await open(await context.newPage());
  await Promise.all([app.getByRole("slider").fill("1.5"), box(other, "Patterns").uncheck()]);
  await other.reload();
  await app.reload();
  await expectRanking(app, ...CART, "--alpha", "1.5");
  await expectRanking(other, ...CART, "--without", "patterns");
  const third = await open(await context.newPage());
  await expect(third.getByRole("slider")).toHaveValue("1.5");
  await expect(box(third, "Patterns")).not.toBeChecked();
});

test("a reload keeps the chosen theme, the tab and the Lab's controls", async ({ app }) => {
  await button(app, "Theme").click();
  await go(app, "Plan", "Lab", "Replay");
  await field(app, "Protocol").selectOption("math");
  await field(app, "Metric").selectOption("tit");
  await box(app, "Random").uncheck();
  await app.reload();
  await expect(app.locator("html"), "the choice overrides the system's light theme").toHaveAttribute("data-theme", "dark");
  await expect(field(app, "Protocol")).toHaveValue("math");
  await expect(field(app, "Metric")).toHaveValue("tit");
  await expect(box(app, "Random")).not.toBeChecked();
  await go(app, "Explore");
  await expect(app.locator(".steps li").first()).toBeVisible();
});
