// A click acts only on the row that the user saw.
import { attempts, button, csv, expect, go, lines, merge, paste, record, test, tools } from "./helpers.js";
import { LOOP, locateIn, longClass, markButton, repository } from "./long-project.js";

/** As a hand does it: the page redraws between the two clicks. */
async function doubleClick(control) {
  await control.hover();
  const { mouse } = control.page();
  for (const clickCount of [1, 2]) {
    await mouse.down({ clickCount });
    await mouse.up({ clickCount });
    await control.page().waitForTimeout(150);
  }
}

async function expectAttempts(page, rows) {
  await go(page, "History");
  await expect(attempts(page)).toHaveText(rows);
}

test.beforeEach(async ({ app }) => {
  await paste(app, longClass("Mine"));
  await lines(app).fill("7");
  await expect(tools(app).first()).toBeVisible();
});

test("a double click in the ranking records one tool", async ({ app }) => {
  const name = await tools(app).last().getAttribute("data-tool");
  await doubleClick(record(app, name, "correct"));
  await expect(tools(app).last()).not.toHaveAttribute("data-tool", name);
  await expectAttempts(app, [new RegExp(name)]);
});

test("a double click in the plan records one tool", async ({ app }) => {
  await go(app, "Plan");
  for (const count of [1, 2]) {
    await doubleClick(app.locator(".steps li").first().getByRole("button", { name: "as failed" }));
    await expect(app.locator(".tried")).toHaveCount(count);
  }
});

test("a double click on Delete deletes one attempt", async ({ app }) => {
  await go(app, "History");
  await merge(app, csv("Shop_1,TBar,correct", "Shop_2,ACS,failed", "Shop_3,ACS,failed"));
  await doubleClick(button(attempts(app).first(), "Delete"));
  await expectAttempts(app, [/Shop_2/, /Shop_3/]);
});

test("a double click on Mark records nothing in the ranking that it leads to", async ({ app }) => {
  await locateIn(app, repository());
  await doubleClick(markButton(app, LOOP));
  await expect(lines(app)).toHaveValue(String(LOOP));
  await expectAttempts(app, []);
});
