// A click acts only on the row that the user saw.
import { attempts, button, expectOutcome, field, go, lines, outcomeButton, paste, recordButton, tools } from "./controls.js";
import { expect, test } from "./fixtures.js";
import { LOOP, locateIn, longClass, markButton, repository } from "./long-project.js";

/** Clicks twice at the pace of a hand, so that the page redraws in between. The two pauses also separate it from the next click. */
async function doubleClick(control) {
  await control.hover();
  const { mouse } = control.page();
  for (const clickCount of [1, 2]) {
    await mouse.down({ clickCount });
    await mouse.up({ clickCount });
    await control.page().waitForTimeout(150);
  }
}

test.beforeEach(async ({ app }) => {
  await paste(app, longClass("Mine"));
  await lines(app).fill("7");
  await expect(tools(app).first()).toBeVisible();
});

test("a double click in the plan, in the ranking or on Delete acts on one row", async ({ app }) => {
  await go(app, "Plan");
  for (const count of [1, 2]) {
    await doubleClick(app.locator(".steps li .record").first());
    await doubleClick(outcomeButton(app, "failed"));
    await expect(app.locator(".tried")).toHaveCount(count);
  }

  await go(app, "Ranking");
  const name = "jKali";
  await doubleClick(recordButton(app, name));
  await doubleClick(outcomeButton(app, "correct"));
  await expectOutcome(app, name, "correct");
  await go(app, "History");
  await expect(attempts(app)).toHaveCount(3);
  await expect(attempts(app).filter({ hasText: name })).toHaveCount(1);

  const [, ...others] = await attempts(app).allTextContents();
  await doubleClick(button(attempts(app).first(), "Delete"));
  await expect(attempts(app)).toHaveText(others);
});

test("a double click on Mark records nothing in the ranking that it leads to", async ({ app }) => {
  await locateIn(app, repository());
  await doubleClick(markButton(app, LOOP));
  await expect(lines(app)).toHaveValue(String(LOOP));
  await go(app, "History");
  await expect(field(app, "Tool name")).toBeVisible();
  await expect(attempts(app)).toHaveCount(0);
});
