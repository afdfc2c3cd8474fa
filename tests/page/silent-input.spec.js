// No input is dropped or changed in silence.
import { attempts, button, download, errorField, field, go, lines, merge, notice, paste, record, tableRows, unfold, upload } from "./controls.js";
import { csv, expect, test, textFile } from "./fixtures.js";
import { longClass } from "./long-project.js";

const preview = (page) => page.getByRole("group", { name: "Import preview" });
const table = (...rows) => textFile("runs.csv", rows.join("\n"));
const history = (parts) => textFile("history.json", JSON.stringify({ format: "fixpick-history", version: 1, attempts: [], ...parts }));

async function enter(control, text) {
  await control.fill(text);
  await control.press("Enter");
}

test("a corrected time is taken, and a known tool keeps its spelling", async ({ app }) => {
  await go(app, "History");
  await merge(app, table("bug,tool,outcome,seconds", "Shop_1,selfapr,failed,900"));
  await upload(app, table("bug,tool,outcome,seconds", "Shop_1,SELFAPR,failed,90"));
  await expect(preview(app)).toContainText("0 already here, 0 conflicts, 1 with a corrected time or cost");
  await button(app, "Merge").click();
  await expect(attempts(app)).toHaveText([/SelfAPR/]);
  await expect(field(attempts(app), "Seconds")).toHaveValue("90");
});

test("the preview names replaced patterns and ignored columns", async ({ app }) => {
  const guard = (at, kind) => history({ patterns: [{ id: "Guard", at, value: { kinds: [kind] } }], tools: [{ id: "Mine", at, value: { family: kind } }] });
  await go(app, "History");
  await merge(app, guard(1, "Return"));
  await upload(app, [guard(2, "If"), table("bug,tool,outcome,Cost ($),Machine", "Shop_1,TBar,failed,0.5,big")]);
  await expect(preview(app)).toContainText("1 tool description, 1 pattern.");
  await expect(preview(app)).toContainText("The files replace your pattern Guard.");
  await expect(preview(app)).toContainText('The column "Machine" is ignored');
  await button(app, "Merge").click();
  await expect(field(attempts(app), "Dollars")).toHaveValue("0.5");
});

test("the study's name holds for JSON, and a list gets a plain message", async ({ app }) => {
  await go(app, "History");
  await upload(app, textFile("rows.json", '[{"bug":"Shop_1"}]'));
  await expect(app.locator(".page .problem")).toContainText("this JSON is a list");
  await upload(app, history({ attempts: [{ origin: "own", bug: "shop_1", tool: "TBar", outcome: "failed" }] }));
  await field(app, "Another name for the study (optional)").fill("Replication");
  await button(app, "Merge").click();
  await expect(attempts(app)).toHaveText([/Replication/]);
});

test("recording under another error leaves earlier outcomes where they were", async ({ app }) => {
  await paste(app, longClass("Mine"));
  await lines(app).fill("7");
  for (const [error, name] of [["NullPointerException", "ACS"], ["ArithmeticException", "TBar"]]) {
    await errorField(app).fill(error);
    await record(app, name, "failed");
  }
  await go(app, "History");
  await expect(attempts(app).filter({ hasText: "ACS" })).toContainText("NullPointerException");
  await expect(attempts(app).filter({ hasText: "TBar" })).toContainText("ArithmeticException");
});

test("a price that cannot be read stops the form, and its message goes with the correction", async ({ app }) => {
  await go(app, "History");
  await field(app, "Tool name").fill("Mender");
  await field(app, "Dollars a run").fill("5 cents");
  await button(app, "Save tool").click();
  await expect(app.locator(".page .problem").first()).toContainText('"5 cents" is not a number');
  await expect(button(app, "Remove my description")).toHaveCount(0);
  await field(app, "Dollars a run").fill("0.05");
  await expect(app.locator(".problem, .notice.error")).toHaveCount(0);
  await button(app, "Save tool").click();
  await expect(notice(app)).toContainText("Saved Mender.");
  await expect(field(app, "Dollars a run")).toHaveValue("0.05");
});

test("typing a name that passes a known one keeps the other fields", async ({ app }) => {
  await go(app, "History");
  await field(app, "Family").fill("template-based");
  await enter(field(app, "Year"), "2026");
  await field(app, "Tool name").pressSequentially("TBar2");
  await expect(field(app, "Family")).toHaveValue("template-based");
  await expect(field(app, "Year")).toHaveValue("2026");
  await expect(field(app, "Link")).toHaveValue("");

  await enter(field(app, "Tool name"), "TBar");
  await field(app, "Tool name").pressSequentially("2");
  await expect(field(app, "Link"), "a new tool takes nothing from the last one").toHaveValue("");
});

test("an emptied price goes back to the published one", async ({ app }) => {
  await go(app, "Plan");
  await unfold(app, "More settings");
  await field(app, "Count cost in").selectOption("usd");
  const price = field(app, `Price of ${await app.locator(".steps li:has(input)").first().getAttribute("data-tool")}`);
  const published = await price.inputValue();
  await enter(price, String(Number(published) / 2));
  await expect(notice(app)).toContainText("Changed the price");
  await expect(app.locator(".pane [aria-busy=true]")).toHaveCount(0);
  await enter(price, "");
  await expect(notice(app)).toContainText("published price again");
  await expect(price).toHaveValue(published);
});

test("an audit of no Java says so, and a long list is counted and can be downloaded", async ({ app }) => {
  const method = (n) => `  int m${n}(int a, int b) {\n    int c = a * ${n} + b;\n    c = c - a;\n    c = c + b;\n    return c;\n  }\n`;
  const code = (name) => textFile(`${name}.java`, `class ${name} {\n${Array.from({ length: 299 }, (_, n) => method(n)).join("")}}\n`);
  await go(app, "Lab", "Audit");
  await field(app, "Choose files: Code to check").setInputFiles(textFile("notes.txt", "No code here."));
  await expect(app.locator(".lab .problem")).toContainText("no .java file");
  await field(app, "Choose files: Code to check").setInputFiles([code("First"), code("Second")]);
  await expect(app.getByText("The first 200 of 300 copies")).toBeVisible();
  await expect(tableRows(app, "Copies")).toHaveCount(200);
  expect((await download(button(app, "Download all copies"))).text.trim().split("\n")).toHaveLength(301);
});

test("every attempt can be reached", async ({ app }) => {
  await go(app, "History");
  await merge(app, csv(...Array.from({ length: 120 }, (_, n) => `Shop_${100 + n},TBar,failed`)));
  await button(app, "Next").dblclick();
  await expect(app.getByText("101 to 120 of 120.")).toBeVisible();
  await expect(attempts(app).last()).toContainText("Shop_219");
});

test("a draft of a tool outlasts another tab, and does not carry over to another tool", async ({ app }) => {
  await go(app, "History");
  await enter(field(app, "Tool name"), "TBar");
  await enter(field(app, "Dollars a run"), "7");
  await go(app, "Explore", "History");
  await expect(field(app, "Dollars a run")).toHaveValue("7");
  await enter(field(app, "Tool name"), "kPAR");
  await expect(field(app, "Dollars a run")).toHaveValue("");
});

test("a count must be whole, and a budget does not change its unit", async ({ app }) => {
  await unfold(app, "More settings");
  await enter(field(app, "Tools to highlight (top K)"), "2.5");
  await expect(app.locator(".pane .problem")).toHaveText("2.5 is not a whole number.");
  await go(app, "Plan");
  await unfold(app, "More settings");
  await enter(app.getByLabel("Budget"), "3");
  await field(app, "Count cost in").selectOption("usd");
  await expect(app.getByLabel("Budget")).toHaveValue("");
});
