import { readFileSync } from "node:fs";

import { button, copied, editor, errorField, field, go, lineNumber, lines, paste, record, scores, tool, tools, unfold } from "./controls.js";
import { CART, GREETER, example, expect, test, write } from "./fixtures.js";
import { cli, expectRanking } from "./program.js";

test("scores equal the command line's through EMα, each ablation and a reload", async ({ app }) => {
  const bug = [`${write("Greeter.java", GREETER)}:3`, "--error", "NullPointerException"];
  await paste(app, GREETER);
  await lineNumber(app, 3).click();
  await errorField(app).fill("NullPointerException");
  await expectRanking(app, ...bug);

  await app.getByRole("slider").fill("1.25");
  await record(app, "ACS", "correct");
  const mine = test.info().outputPath("mine.json");
  cli("history", "record", ...bug, "--tool", "ACS", "--outcome", "correct", "--history", mine);
  const args = [...bug, "--alpha", "1.25", "--history", "pepr", "--history", mine];
  await expectRanking(app, ...args);
  const whole = await scores(app);

  const ablations = { patterns: "Patterns", error: "Test error", history: "Initial history", update: "My outcomes" };
  for (const [part, name] of Object.entries(ablations)) {
    await app.getByRole("checkbox", { name }).uncheck();
    await expectRanking(app, ...args, "--without", part);
    expect(await scores(app)).not.toEqual(whole);
    await app.getByRole("checkbox", { name }).check();
  }

  await unfold(app, "More settings");
  await field(app, "Formula").selectOption("toolranker");
  await app.getByRole("checkbox", { name: "Test error" }).uncheck();
  await app.reload();
  await expect(editor(app)).toContainText("class Greeter");
  await expect(lines(app)).toHaveValue("3");
  await expectRanking(app, ...args, "--formula", "toolranker", "--without", "error");
});

test("each pane has an example that opens on it, and every example ranks differently and as on the command line", async ({ app }) => {
  const drawn = { Ranking: ".tool", Plan: ".steps li", Locate: ".suspects li", Patches: ".patches li", Case: ".patches li" };
  const examples = JSON.parse(readFileSync(example("examples.json"), "utf8"));
  expect(examples.map(({ pane }) => pane)).toEqual(expect.arrayContaining(Object.keys(drawn)));
  const topFives = [];
  // The page starts on the first example, so that one is chosen last.
  for (const { title, pane, guide, files, error } of examples.toReversed()) {
    await field(app, "Examples").selectOption(title);
    if (pane) {
      await expect(app.locator(".results [aria-current]")).toHaveText(pane === "Case" ? "CLI results" : pane);
      await expect(app.locator(".guide")).toContainText(guide);
      await expect(app.locator(drawn[pane]).first()).toBeVisible();
    }
    // The example of a whole project is a case, which names no files of its own.
    if (!files) continue;
    await go(app, "Ranking");
    await expectRanking(app, ...files.map(({ name, lines }) => `${example(name)}:${lines}`), "--error", error);
    topFives.push((await tools(app).locator(".name").allTextContents()).slice(0, 5).join());
  }
  expect(new Set(topFives).size).toBe(topFives.length);
  expect(topFives.length).toBeGreaterThanOrEqual(6);
});

test("a ranking is copied as JSON and Markdown, and shows its arithmetic, ties, top K and what moved", async ({ app }) => {
  const { ranking } = cli("rank", ...CART);
  expect(JSON.parse(await copied(app, "Copy as JSON")).ranking).toEqual(ranking);
  await button(app, "Dismiss").click();
  expect(await copied(app, "Copy as Markdown")).toMatch(/\| TBar \|/);

  const { fixed, failed } = ranking.find(({ tool }) => tool === "TBar").counts[0].kind;
  await tool(app, "TBar").locator(".opener").click();
  await expect(tool(app, "TBar")).toContainText(`fixed ${fixed} of ${fixed + failed}`);
  await expect(tool(app, "TBar")).toContainText("Template-based");
  await expect(tool(app, "TBar").getByRole("link")).toHaveAttribute("href", /^https:/);
  const [before, tied] = ranking.slice(ranking.findIndex(({ score }, index) => score === ranking[index + 1].score));
  await expect(tool(app, tied.tool).locator(".place")).toHaveText(await tool(app, before.tool).locator(".place").textContent());
  await unfold(app, "More settings");
  await field(app, "Tools to highlight (top K)").fill("5");
  await app.keyboard.press("Enter");
  await expect(app.locator("li.tool.top")).toHaveCount(5);
  await app.getByRole("checkbox", { name: "Patterns" }).uncheck();
  await expect(tool(app, "Recoder").locator(".moved")).toContainText("▲");
});

test("the filter keeps only the tools that the user can run", async ({ app }) => {
  await unfold(app, "More settings", "Tools I can run");
  await button(app, "None").click();
  for (const name of ["ACS", "TBar"]) await app.getByRole("checkbox", { name, exact: true }).check();
  await expectRanking(app, ...CART, "--only", "ACS,TBar");
});
