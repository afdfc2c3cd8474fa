import { button, copied, field, go, record, unfold } from "./controls.js";
import { CART, expect, test } from "./fixtures.js";
import { cli } from "./program.js";

const steps = (page) => page.locator(".steps li");
const chances = ({ steps }) => steps.map(({ tool, chance }) => `${tool} ${chance.toFixed(5)}`);

async function expectPlan(page, ...args) {
  const expected = cli("plan", ...CART, ...args);
  await expect(steps(page).first()).toHaveAttribute("data-tool", expected.steps[0].tool);
  await expect(page.locator(".pane [aria-busy=true]")).toHaveCount(0);
  expect(chances(JSON.parse(await copied(page, "Copy as JSON")))).toEqual(chances(expected));
  await button(page, "Dismiss").click();
}

test("the plan equals the command line's, and a failure re-plans", async ({ app }) => {
  await go(app, "Plan");
  await expectPlan(app, "--any-project");
  await expect(app.locator(".chart svg")).toBeVisible();
  const first = await steps(app).first().getAttribute("data-tool");
  await record(app, first, "failed");
  await expect(app.locator(".tried")).toContainText(`${first}: it gave no patch`);
  const mine = test.info().outputPath("mine.json");
  cli("history", "record", ...CART, "--tool", first, "--outcome", "failed", "--history", mine);
  await expectPlan(app, "--any-project", "--history", "all", "--history", mine);
});

test("prices are dated, editable and kept", async ({ app }) => {
  const histories = app.getByRole("group", { name: "Studies in use" }).getByRole("checkbox");
  await go(app, "Plan");
  await field(app, "Plan for").selectOption("benchmark");
  await unfold(app, "More settings");
  await histories.nth(1).check();
  await histories.first().uncheck();
  await app.locator(".pane select:has(option[value=usd])").selectOption("usd");
  await expectPlan(app, "--history", "repairbench", "--cost", "usd");
  await expect(steps(app).first()).toContainText(/as of \d{4}/);
  await expect(app.locator(".pane")).toContainText("training");
  const first = await steps(app).first().getAttribute("data-tool");
  await field(app, `Price of ${first}`).fill("50");
  await app.keyboard.press("Enter");
  await expect(steps(app).first()).not.toHaveAttribute("data-tool", first);
  await app.reload();
  await go(app, "History");
  await field(app, "Tool name").fill(first);
  await expect(field(app, "Dollars a run")).toHaveValue("50");
});

test("each step says where its tool runs, and the JDK or a budget shortens the plan", async ({ app }) => {
  await go(app, "Plan");
  await expect(app.locator(".steps")).not.toContainText("Benchmarks only");
  await field(app, "Your JDK, such as 17").fill("17");
  await app.keyboard.press("Enter");
  await expect(app.locator(".steps")).not.toContainText("JDK 7");
  await expectPlan(app, "--any-project", "--jdk", "17");

  await field(app, "Plan for").selectOption("benchmark");
  await expect(app.locator(".steps li[data-tool=TBar]")).toContainText(/Benchmarks only · needs: .*Defects4J/);
  await expectPlan(app);
  await unfold(app, "More settings");
  await app.getByLabel("Budget").fill("2");
  await app.keyboard.press("Enter");
  await expect(steps(app)).toHaveCount(2);
});

test("with the evidence switched off there are no percentages", async ({ app }) => {
  await app.getByRole("checkbox", { name: "Initial history" }).uncheck();
  await go(app, "Plan");
  await field(app, "Plan for").selectOption("benchmark");
  await expect(steps(app).first()).toContainText("has no record");
  await expect(app.locator(".results")).not.toContainText("%");
});
