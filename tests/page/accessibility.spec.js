import axe from "axe-core";

import { button, editor, errorField, expectOutcome, field, go, lines, outcomeButton, record, recordButton, tool, tools, unfold } from "./controls.js";
import { expect, test, write } from "./fixtures.js";
import { expectRanking } from "./program.js";

/** The tabs that lead to each view, and what shows that it is drawn. */
const VIEWS = [
  [["Ranking"], ".explanation"],
  [["Plan"], ".steps li"],
  [["Locate"], ".suspects li"],
  [["Patches"], ".patches li"],
  [["History"], ".attempts tbody tr"],
  [["Lab", "Replay"], "[aria-label='Results by K']"],
  [["Paper’s figures"], ".chart svg"],
  [["Calibration"], ".chart svg"],
  [["Tool overlap"], "table.heat"],
  [["Audit"], "[aria-label=Studies]"],
];

async function visitEveryView(page, check) {
  await tools(page).first().locator(".opener").click();
  await record(page, "TBar", "failed");
  await recordButton(page, "TBar").click();
  await check("The form for an outcome");
  await page.keyboard.press("Escape");
  await unfold(page, "Chart:", "Table:", "Compare with", "More settings");
  for (const [tabs, drawn] of VIEWS) {
    await go(page, ...tabs);
    await expect(page.locator(drawn).first()).toBeVisible();
    await expect(page.locator(".stale")).toHaveCount(0);
    await check(tabs.join(" "));
  }
  await go(page, "Explore");
  await field(page, "Examples").selectOption("A whole project");
  await page.getByText(/^Line \d+ was run/).click();
  await check("Case");
  await page.getByTitle("About this tool").first().click();
  await check("A tool's card");
  await page.keyboard.press("Escape");
  await button(page, "Help").click();
  await check("Help");
}

/** Runs in the page, into which axe must have been loaded. Returns a line for each rule that is broken. */
async function seriousViolations(options) {
  const { violations } = await window.axe.run({ ...options, resultTypes: ["violations"] });
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  return serious.map(({ id, nodes }) => `${id} ×${nodes.length}: ${nodes[0].target} ${nodes[0].failureSummary}`);
}

async function tabTo(target) {
  for (let presses = 0; presses < 80 && !(await target.evaluate((element) => element === document.activeElement)); presses++) {
    await target.page().keyboard.press("Tab");
  }
  await expect(target).toBeFocused();
}

test("axe finds nothing serious in any view, light or dark", async ({ app }) => {
  test.slow();
  // The themes differ only in their colours, so the other rules run in just one of them.
  const optionsByTheme = { dark: { runOnly: ["color-contrast", "link-in-text-block"] }, light: {} };
  await app.evaluate(axe.source);
  await visitEveryView(app, async (view) => {
    for (const [colorScheme, options] of Object.entries(optionsByTheme)) {
      await app.emulateMedia({ colorScheme, reducedMotion: "reduce" });
      expect.soft(await app.evaluate(seriousViolations, options), `${view}, ${colorScheme}`).toEqual([]);
    }
  });
});

test("the main job can be done by keyboard alone", async ({ app }) => {
  const { keyboard } = app;
  await tabTo(editor(app));
  await keyboard.press("ControlOrMeta+a");
  await keyboard.insertText("int size = 0;\nreturn name.length();");
  await keyboard.press("F9");
  await tabTo(lines(app));
  await expect(lines(app)).toHaveValue("2");
  await tabTo(errorField(app));
  await keyboard.type("NullPointerException");
  await tabTo(app.getByRole("slider"));
  await keyboard.press("ArrowRight");
  await expectRanking(app, `${write("A.java", "int size = 0;\nreturn name.length();")}:2`, "--error", "NullPointerException", "--alpha", "0.55");

  await tabTo(recordButton(app, "ACS"));
  await keyboard.press("Enter");
  await tabTo(outcomeButton(app, "correct"));
  await keyboard.press("Enter");
  await expectOutcome(app, "ACS", "correct");
  await expect(recordButton(tool(app, "ACS"), "ACS"), "focus follows the tool as it moves up").toBeFocused();
  await keyboard.press("Alt+Shift+Digit4");
  await expect(app.getByText("These patches are not tested")).toBeVisible();
  await keyboard.press("F1");
  await expect(app.getByRole("dialog")).toBeVisible();
  await keyboard.press("Escape");
  await expect(app.getByRole("dialog")).toBeHidden();
});
