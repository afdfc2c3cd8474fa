import { answer, box, button, field, go, region, tableRows, tool, tools, unfold } from "./controls.js";
import { CART, expect, test } from "./fixtures.js";
import { cli } from "./program.js";

const places = (...args) => {
  const { ranking } = cli("rank", ...CART, ...args);
  return Object.fromEntries(ranking.map(({ tool, score }) => [tool, 1 + ranking.filter((other) => other.score > score).length]));
};
const order = (page) => tools(page).evaluateAll((rows) => rows.map(({ dataset }) => dataset.tool));
const arrow = (from, to) => (from === to ? "" : `${from > to ? "▲" : "▼"}${Math.abs(from - to)}`);
const fixedAt3 = (...args) => cli("lab", "--strategy", "pepr", "--max-k", "3", ...args).rows[2].correct;
const labCell = (page) => tableRows(page, "Results by K").filter({ hasText: /^P-EPR/ }).locator("td").nth(3);

test("each tool's move is against the pinned baseline, with the benchmark beside it", async ({ app }) => {
  const expectMoves = async (from, to) => {
    await expect.poll(() => order(app)).toEqual(Object.keys(to));
    await expect(tools(app).locator(".moved")).toHaveText(Object.keys(to).map((name) => arrow(from[name], to[name])));
  };
  const [usual, high, both] = [places(), places("--alpha", "2"), places("--alpha", "2", "--without", "error")];
  const baseline = app.getByRole("group", { name: "Baseline" });
  await unfold(app, "Compare with", "More settings");
  await app.getByRole("slider").fill("2");
  await expectMoves(usual, high);
  await box(app, "Test error").uncheck();
  await expectMoves(usual, both);
  await expect(baseline).toContainText("pattern bonus 0.50 → 2.00, test error off.");
  const fixed = fixedAt3("--alpha", "2", "--without", "error");
  await expect(baseline).toContainText(`ranking fixes ${fixed} of 395 bugs (−${fixedAt3() - fixed}, 95%`);

  await button(app, "Pin as baseline").press("Enter");
  await expect(button(app, "Pin as baseline")).toBeFocused();
  await box(app, "Test error").check();
  await expectMoves(both, high);
  await box(app, "Recent tools").check();
  await expect(tool(app, "CURE").locator(".moved")).toHaveText("new");
  await button(app, "Go back to it").click();
  await expectMoves(both, both);
  await app.getByRole("link", { name: "Open in the Lab" }).click();
  await expect(box(app, "Test error")).not.toBeChecked();
  await expect(labCell(app)).toHaveText(`${fixed}`);
});

test("the chart marks where tools cross, and the ablations stand side by side", async ({ app }) => {
  await unfold(app, "Chart:", "Table:");
  const crossing = await app.locator(".sweep circle title", { hasText: "for place 1" }).textContent();
  const [, alpha, riser, passed] = crossing.match(/At ([\d.]+), (\S+) passes (\S+)/);
  expect([places("--alpha", `${alpha - 0.01}`)[passed], places("--alpha", `${+alpha + 0.01}`)[riser]]).toEqual([1, 1]);
  await expect(app.getByTitle("Open the Lab at EMα 1.5")).toHaveText(`${fixedAt3("--alpha", "1.5")}`);

  const [whole, ...ablated] = [places(), places("--without", "patterns"), places("--without", "error")];
  const cells = [`${whole.Recoder}`, ...ablated.map(({ Recoder }) => `${Recoder} ${arrow(whole.Recoder, Recoder)}`), "–", `${whole.Recoder}`];
  await expect(tableRows(app, "Ablations").filter({ hasText: "Recoder" }).locator("td")).toHaveText(cells);
  await expect(app.getByTitle("Open the Lab with patterns off")).toHaveText(`+${fixedAt3("--without", "patterns") - fixedAt3()}`);

  await box(app, "Initial history").uncheck();
  await app.getByTitle("Open the Lab with initial history off").click();
  await expect(field(app, "Protocol")).toHaveValue("splits");
  await expect(labCell(app)).toHaveText(`${Math.round(10 * fixedAt3("--protocol", "splits", "--without", "history")) / 10}`);
});

test("counts open their bugs, and tools their cards, by keyboard too", async ({ app }) => {
  const dialog = app.getByRole("dialog");
  const expectBugs = async (fixed, all) => {
    await expect(tableRows(dialog, "Past bugs")).toHaveCount(all);
    await expect(tableRows(dialog, "Past bugs").filter({ hasText: "correct" })).toHaveCount(fixed);
    await app.keyboard.press("Escape");
    await expect(dialog).toBeHidden();
  };
  const { error } = cli("rank", ...CART).ranking.find(({ tool }) => tool === "TBar").counts[0];
  await tool(app, "TBar").locator(".opener").press("Enter");
  const count = button(tool(app, "TBar"), `fixed ${error.fixed} of ${error.fixed + error.failed}`);
  await count.press("Enter");
  await expect(dialog).toContainText("With so few attempts, the rate is unreliable");
  await expectBugs(error.fixed, error.fixed + error.failed);
  await expect(count).toBeFocused();

  await go(app, "Plan");
  await field(app, "Plan for").selectOption("benchmark");
  await button(answer(app), "Recoder").click();
  await expect(dialog).toContainText(/Runs onBenchmarks only.*NeedsP/s);
  await button(dialog, "Close").click();
  const second = app.locator(".steps li").nth(1);
  const [, missed] = (await second.textContent()).match(/fixes (\d+) bugs that/);
  await button(second, "Past bugs").click();
  await expect(dialog.locator("summary").first()).toContainText(`fixed ${missed} of`);
  await app.keyboard.press("Escape");

  await go(app, "History");
  const map = region(app, "By kind of faulty line");
  expect((await map.locator("thead").boundingBox()).height, "no tall labels").toBeLessThan(50);
  await map.locator("td button").first().press("ArrowDown");
  await app.keyboard.press("ArrowRight");
  const cell = map.locator("tbody tr").nth(1).locator("td button").nth(1);
  await expect(cell).toBeFocused();
  const [, fixed, all] = (await cell.getAttribute("title")).match(/(\d+) of (\d+)/);
  await app.keyboard.press("Enter");
  await expectBugs(Number(fixed), Number(all));
});

test("the ranking stays on screen while its controls are used", async ({ app }) => {
  const countUncovered = (rows) =>
    rows.filter((row) => {
      const { left, top } = row.getBoundingClientRect();
      return row.contains(document.elementFromPoint(left + 40, top + 15));
    }).length;
  for (const width of [1360, 1000, 400]) {
    await app.setViewportSize({ width, height: 760 });
    for (const control of [app.getByRole("slider"), box(app, "Patterns"), box(app, "My outcomes")]) {
      await control.scrollIntoViewIfNeeded();
      await control.click();
      await expect.poll(() => tools(app).evaluateAll(countUncovered), `at ${width} px`).toBeGreaterThanOrEqual(3);
    }
  }
});
