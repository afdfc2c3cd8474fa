import { button, field, go, record, tools, unfold } from "./controls.js";
import { expect, test } from "./fixtures.js";

/** Runs in the page. Lists words that break across lines, chart labels that are too small or cut off, and boxes that overflow. */
function faults() {
  const found = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { currentNode: node } = texts;
    if (!node.parentElement.checkVisibility() || node.parentElement.closest(".cm-editor, .unseen, script")) continue;
    // An axis places each of its digits itself.
    if (node.parentElement.y?.baseVal.length > 1) continue;
    for (const { 0: word, index } of node.data.matchAll(/[A-Za-z\d]{2,}/g)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const tops = [...range.getClientRects()].filter(({ width }) => width > 0).map(({ top }) => Math.round(top));
      if (new Set(tops).size > 1) found.push(`broken: ${word}`);
    }
  }
  for (const label of document.querySelectorAll(".chart text")) {
    const [own, chart] = [label, label.closest("svg")].map((element) => element.getBoundingClientRect());
    const size = parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a;
    if (size < 11 || own.left < chart.left - 1 || own.right > chart.right + 1) found.push(`unreadable: ${label.textContent}`);
  }
  for (const box of document.querySelectorAll("html, main, .pane, .page, .card, .answer, .explanation, dialog")) {
    if (box.scrollWidth > box.clientWidth) found.push(`overflows: ${box.localName}.${box.className}`);
  }
  return found;
}

test("at 400 px no word is broken, no chart is unreadable and nothing overflows", async ({ app }) => {
  await app.setViewportSize({ width: 400, height: 800 });
  const check = async (view, drawn) => {
    await expect(app.locator(drawn).first()).toBeVisible();
    await expect.poll(() => app.evaluate(faults), view).toEqual([]);
  };
  await record(app, "TBar", "failed");
  await tools(app).first().locator(".opener").click();
  await unfold(app, "Chart:", "Table:", "Compare with", "More settings");
  await check("Ranking", ".explanation");
  await app.getByTitle("List these bugs").first().click();
  await check("Past bugs", "dialog[open] td");
  await button(app, "Close").click();
  await field(app, "Examples").selectOption("A whole project");
  await app.getByText("that do not pass").click();
  const views = {
    "CLI results": ".tree li", Plan: ".chart svg", Locate: ".suspects li", Patches: ".patches li", History: "table.heat", Lab: ".chart svg",
    Replay: ".chart svg", "Paper’s figures": ".pair .chart svg", Calibration: "text=Brier", "Tool overlap": "table.heat", Audit: "[aria-label=Studies]",
  };
  for (const [tab, drawn] of Object.entries(views)) {
    await go(app, tab);
    await check(tab, drawn);
  }
});
