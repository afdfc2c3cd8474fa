import { attempts, button, download, field, go, merge, record, tableRows, upload } from "./controls.js";
import { csv, expect, test, textFile, write } from "./fixtures.js";
import { cli } from "./program.js";

const MODELS = { Small: [0.5, 1, 1, 0, 0], Other: [1, 0, 0, 1, 0], Big: [9, 1, 0, 1, 0] };
const ROWS = Object.entries(MODELS).flatMap(([model, [cost, ...fixed]]) => fixed.map((is, task) => `o__r${task}-1,${model},${is ? "True" : "False"},${cost}`));
const TABLE = ["instance_id,model,resolved,cost", ...ROWS].join("\n");
const study = (page, name) => page.getByRole("checkbox", { name, exact: true });

test("a table of results gives the combination and its cost in four clicks, as the command line does", async ({ app }) => {
  await go(app, "History");
  await upload(app, textFile("agents.csv", TABLE));
  await button(app, "Merge").click();
  await button(app, "See which tools to combine").click();
  await expect(app.locator(".combination")).toContainText("Run Small, then Other: that fixes 3 of 4 bugs for $4.00.");
  await expect(field(app, "Goal")).toHaveValue("plausible");

  const history = write("empty.txt", "").replace("empty.txt", "mine.json");
  cli("history", "import", write("agents.csv", TABLE), "-o", history);
  const { steps, best_single: best } = cli("lab", "--combine", "--history", history);
  await expect(tableRows(app, "Tools to combine")).toHaveText([...steps, best].map(({ tool, fixed, cost }) => new RegExp(`${tool}${fixed}\\$${cost.toFixed(2)}`)));
  expect((await download(button(app, "Export CSV"))).text).toContain("agents,plausible,usd");

  await button(app, "Choose other studies").click();
  await expect(study(app, "P-EPR paper")).toBeChecked();
});

test("columns that are not recognised can be chosen", async ({ app }) => {
  await go(app, "History");
  await upload(app, textFile("odd.csv", "Case,Who,Ending\nShop_1,Mender,yes"));
  await expect(button(app, "Merge")).toHaveCount(0);
  for (const [what, title] of [["bug", "Case"], ["tool", "Who"], ["outcome", "Ending"]]) await field(app, `Column of the ${what}`).selectOption(title);
  await button(app, "Merge").click();
  await expect(attempts(app)).toHaveText([/Shop_1.*Mender.*odd/]);
});

test("each import is a study that arrives switched on, and can be renamed and removed", async ({ app }) => {
  await go(app, "History");
  await merge(app, csv("Shop_1,TBar,correct"));
  await study(app, "runs").uncheck();
  await merge(app, [csv("Shop_2,TBar,failed")]);
  await expect(study(app, "runs")).toBeChecked();
  await merge(app, textFile("pepr.csv", "bug,tool,outcome\nShop_1,TBar,failed"));
  await expect(study(app, "my pepr")).toBeChecked();

  await button(app.getByRole("group", { name: "The study runs" }), "Rename").click();
  await expect(field(app, "New name")).toBeFocused();
  await field(app, "New name").fill("Pilot");
  await app.keyboard.press("Enter");
  await expect(attempts(app).filter({ hasText: "Pilot" })).toHaveCount(2);
  await button(app.getByRole("group", { name: "The study Pilot" }), "Remove").click();
  await expect(attempts(app)).toHaveCount(1);
  await button(app, "Undo").click();
  await expect(study(app, "Pilot")).toBeChecked();
});

test("a study's name does not stick to the next files, so a backup counts one's outcomes once", async ({ app }) => {
  await record(app, "ACS", "failed");
  await go(app, "History");
  const backup = await download(button(app, "Fixpick JSON"));
  await upload(app, csv("Shop_1,TBar,correct"));
  await field(app, "Another name for the study (optional)").fill("Pilot");
  await button(app, "Merge").click();
  await upload(app, backup.path);
  await expect(app.getByRole("group", { name: "Import preview" })).toContainText("0 new attempts, 1 already here");
});

test("a tool whose study is off keeps its price, and a new tool has none", async ({ app }) => {
  await go(app, "History");
  await field(app, "Tool name").fill(cli("lab", "--combine", "--history", "repairbench").best_single.tool);
  await expect(field(app, "Dollars a run")).toHaveValue(/\d/);
  await button(app, "Save tool").click();
  await expect(field(app, "Dollars a run")).toHaveValue(/\d/);
  await field(app, "Tool name").fill("Mender");
  await expect(field(app, "Dollars a run")).toHaveValue("");
});
