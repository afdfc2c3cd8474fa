import { readFileSync } from "node:fs";

import { attempts, button, example, expect, field, go, handedOver, record, region, test } from "./helpers.js";

const [BUGGY, FIXED] = ["while (i <= prices.length)", "while (i < prices.length)"];

test("patches mark their changed tokens, and near-equal ones are folded together", async ({ app }) => {
  await go(app, "Patches");
  const group = app.locator(".patches > li", { hasText: FIXED });
  await expect(group.locator("article").first().locator("mark")).toHaveText(["<=", "<"]);
  await expect(group.locator("article:visible")).toHaveCount(1);
  await group.getByText(/\d more like it/).click();
  const others = await group.locator(".alike ins mark").allTextContents();
  expect(others).toContain("!=");
  for (const operator of others) expect(operator).toMatch(/^[<>=!]+$/);
});

test("a model's answer is applied, downloaded, and recorded for the bug as it was", async ({ app }) => {
  await go(app, "Patches");
  await app.getByText("Ask a language model").click();
  expect(await handedOver(button(app, "Copy a prompt"))).toMatch(/ArrayIndexOutOfBoundsException[^]*while \(i <= prices.length\)/);
  await field(app, "Its answer").fill("I cannot tell.");
  await expect(app.locator(".pane")).toContainText("holds no Java code");
  await field(app, "Its answer").fill(`It runs past the end.\n\`\`\`diff\n-${BUGGY} {\n+${FIXED} {\n\`\`\``);
  await expect(region(app, "The model's patch").locator("mark")).toHaveText(["<=", "<"]);
  await button(app, "Apply the model's patch").click();
  await expect(app.locator(".cm-faulty")).toContainText(FIXED);
  expect(await handedOver(button(app, "Download it"))).toContain(`+        ${FIXED} {`);

  await go(app, "Ranking", "Patches");
  await field(app, "Which model answered?").fill("My model");
  await record(app, "My model", "correct").click();
  await button(app, "Discard them").click();
  await expect(app.locator(".cm-faulty")).toContainText(BUGGY);
  await expect(record(app, "My model", "correct")).toHaveAttribute("aria-pressed", "true");
  await go(app, "History");
  await expect(attempts(app)).toHaveText([/Cart.java:15.*My model/]);
});

test("each pane has a worked example that opens on it", async ({ app }) => {
  const drawn = { Ranking: ".tool", Plan: ".steps li", Locate: ".suspects li", Patches: ".patches li", Case: ".patches li" };
  const examples = JSON.parse(readFileSync(example("examples.json"), "utf8"));
  for (const [pane, selector] of Object.entries(drawn).reverse()) {
    const { title, guide } = examples.find((own) => own.pane === pane);
    await field(app, "Examples").selectOption(title);
    await expect(app.locator(".results [aria-current]")).toHaveText(pane);
    await expect(app.locator(".guide")).toContainText(guide);
    await expect(app.locator(selector).first()).toBeVisible();
  }
});

test("a long Lab run shows its progress, and can be cancelled", async ({ app }) => {
  await go(app, "Lab");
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
