// What a control shows is what is in force.
import { CART, button, cli, copied, csv, expect, expectRanking, field, go, merge, notice, open, record, stored, tableRows, test, textFile } from "./helpers.js";
import { longClass } from "./long-project.js";

const box = (page, name) => page.getByRole("checkbox", { name, exact: true });
const evidence = (page) => page.getByRole("group", { name: "Evidence" }).locator("label").filter({ visible: true });
const results = (page) => tableRows(page, "Results by K");
const peprCells = (page) => results(page).filter({ hasText: /^P-EPR/ }).locator("td");
const replay = (...args) => ["P-EPR", ...cli("lab", "--max-k", "9", ...args).rows.map((row) => String(row.correct))];

test("the published protocol shows what it overrides, says that costs are unequal, and leaves imports out", async ({ app }) => {
  await go(app, "History");
  await merge(app, csv(...Array.from({ length: 26 }, (_, n) => `Chart_${n + 1},Mine,correct`)));
  await go(app, "Lab");
  await field(app, "Protocol").selectOption("published");
  await expect(app.locator(".lab .warning").first()).toContainText("969 runs, and Best first 392");
  await expect(app.locator(".comparisons li").first()).toContainText("at unequal cost");
  await expect(results(app).filter({ hasText: "Gap" })).toHaveCount(0);
  await expect(peprCells(app)).toHaveText(replay("--protocol", "published"));
  await expect(field(app, "Ties")).toHaveValue("all");
  await expect(field(app, "Formula")).toHaveValue("toolranker");
  await expect(box(app, "import")).not.toBeChecked();
  for (const control of [field(app, "Ties"), field(app, "Formula"), box(app, "Initial history"), box(app, "import")]) {
    await expect(control).toBeDisabled();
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

test("the table, the gap and the sentences are of one metric", async ({ app }) => {
  await go(app, "Lab");
  await field(app, "Aim for").selectOption("plausible");
  await expect(field(app, "Metric")).toHaveValue("plausible");
  await expect(app.locator(".comparisons li").first()).toContainText("bugs with a test-passing patch");
  await expect(results(app).filter({ hasText: "Gap" })).toHaveCount(1);
  await field(app, "Metric").selectOption("tit");
  await expect(results(app).filter({ hasText: "Gap" })).toHaveCount(0);
  await expect(app.locator(".comparisons")).toHaveCount(0);
});

test("the sentences give the range of K that was replayed, and dollars without prices name the cause", async ({ app }) => {
  await go(app, "Lab");
  await app.getByText("Tool set").click();
  await button(app, "None").click();
  for (const name of ["ACS", "TBar"]) await box(app, name).check();
  await expect(app.locator(".comparisons li").first()).toContainText("K = 1 to 2 ");
  await field(app, "The planner saves").selectOption("usd");
  await expect(app.locator(".lab .problem")).toContainText("has a price");
});

test("every screen has the same evidence picker, and it shows what counts", async ({ app }) => {
  const names = ["P-EPR paper", "RepairBench models", "Recent tools", "RepairThemAll", "Fixpick's patches", "My outcomes"];
  await box(app, "Initial history").uncheck();
  for (const screen of ["Ranking", "Plan", "History", "Lab"]) {
    await go(app, screen);
    await expect(evidence(app)).toHaveText(names);
    await expect(box(app, "P-EPR paper")).not.toBeChecked();
  }
  await box(app, "P-EPR paper").check();
  await go(app, "History");
  await box(app, "My outcomes").uncheck();
  await go(app, "Explore", "Ranking");
  await expect(box(app, "Initial history")).toBeChecked();
  await expect(box(app, "My outcomes")).not.toBeChecked();
  await expectRanking(app, ...CART);
});

test("the goal that was set in Plan shows in Ranking", async ({ app }) => {
  await go(app, "Plan");
  await field(app, "Aim for").selectOption("plausible");
  await go(app, "Ranking");
  await expect(field(app, "Aim for")).toHaveValue("plausible");
  await expectRanking(app, ...CART, "--goal", "plausible");
});

test("both ends of a link say that the sender's outcomes are not in it", async ({ app, browser }) => {
  await record(app, "ACS", "correct").click();
  const link = await copied(app, "Share");
  await expect(notice(app)).toContainText("Your own history is not in it");
  const receiver = await open(await browser.newPage(), link);
  await expect(receiver.locator(".banner.link")).toContainText("sender’s own history is not in the link");
  await receiver.close();
});

test("one tab does not overwrite another's settings", async ({ app, context }) => {
  const other = await open(await context.newPage());
  await app.getByRole("slider").fill("1.5");
  // A user's tab saves as they leave it. These are never hidden, so both could save in the same instant.
  await expect.poll(() => stored(other, "fixpick.settings")).toContain('"alpha":1.5');
  await box(other, "Patterns").uncheck();
  await other.reload();
  await app.reload();
  await expectRanking(app, ...CART, "--alpha", "1.5");
  await expectRanking(other, ...CART, "--without", "patterns");
  const third = await open(await context.newPage());
  await expect(third.getByRole("slider")).toHaveValue("1.5");
  await expect(box(third, "Patterns")).not.toBeChecked();
});

test("a reload keeps the tab and the Lab's controls", async ({ app }) => {
  await go(app, "Plan", "Lab");
  await field(app, "Protocol").selectOption("math");
  await field(app, "Metric").selectOption("tit");
  await box(app, "Random").uncheck();
  await app.reload();
  await expect(field(app, "Protocol")).toHaveValue("math");
  await expect(field(app, "Metric")).toHaveValue("tit");
  await expect(box(app, "Random")).not.toBeChecked();
  await go(app, "Explore");
  await expect(app.locator(".steps li").first()).toBeVisible();
});

test("an audit's files outlast a look at another result", async ({ app }) => {
  await go(app, "Lab", "Audit");
  await field(app, "Choose files: Code to check").setInputFiles(textFile("Mine.java", longClass("Mine")));
  await go(app, "Replay", "Audit");
  await expect(app.getByRole("group", { name: "Code to check" })).toContainText("Mine.java");
});
