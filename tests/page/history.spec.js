import { attempts, button, download, expectOutcome, field, go, merge, outcomeButton, record, recordButton, scores, tableRows, tool, unfold, upload } from "./controls.js";
import { CART, csv, expect, test, textFile } from "./fixtures.js";
import { expectRanking } from "./program.js";

test("an upload is previewed, is merged or replaces the history, and can be undone and merged again", async ({ app }) => {
  const preview = app.getByRole("group", { name: "Import preview" });
  await go(app, "History");
  await upload(app, csv("Shop_1,TBar,correct", "Shop_2,TBar,failed"));
  await expect(preview).toContainText("2 new attempts");
  await expect(attempts(app)).toHaveCount(0);
  await button(app, "Merge").click();
  await expect(attempts(app)).toHaveCount(2);
  await button(app, "Undo the last step").click();
  await expect(attempts(app)).toHaveCount(0);
  await merge(app, csv("Shop_1,TBar,correct", "Shop_2,TBar,failed"));
  await expect(attempts(app)).toHaveCount(2);

  await upload(app, csv("Shop_1,TBar,correct", "Shop_2,TBar,correct", "Shop_3,ACS,failed"));
  await expect(preview).toContainText("1 new attempt, 1 already here, 1 conflict");
  await button(app, "Merge").click();
  await expect(attempts(app)).toHaveCount(3);
  await button(app, "Undo").click();
  await expect(attempts(app)).toHaveCount(2);
  await expect(field(attempts(app).last(), "Outcome")).toHaveValue("failed");

  await upload(app, csv("Till_9,ACS,failed"));
  await button(app, "Replace my history").click();
  await button(app, "Replace the history").click();
  await expect(attempts(app)).toContainText(["Till_9"]);
  await button(app, "Undo").click();
  await app.reload();
  await go(app, "History");
  await expect(attempts(app)).toHaveText([/Shop_1/, /Shop_2/]);
});

test("one bad file stops the whole import, and the message has the place", async ({ app }) => {
  await go(app, "History");
  await upload(app, [csv("Shop_1,TBar,correct"), textFile("cut.json", '{"format":"fixpick-history",\n"version":1,"bugs":[')]);
  await expect(app.locator(".page .problem")).toContainText(/cut\.json.*line 2/);
  await expect(button(app, "Merge")).toHaveCount(0);
});

test("an outcome is recorded, judged later, kept and exported without source", async ({ app }) => {
  const before = await scores(app);
  await recordButton(app, "ACS").click();
  await field(app, "Time taken, in seconds (optional)").fill("840");
  await outcomeButton(app, "plausible").click();
  await app.reload();
  await expectOutcome(app, "ACS", "plausible");
  expect(await scores(app)).toEqual(before);

  await go(app, "History");
  await field(attempts(app), "Outcome").selectOption("correct");
  await expect(field(attempts(app), "Seconds")).toHaveValue("840");
  const { path, text } = await download(button(app, "Fixpick JSON"));
  expect(text).not.toContain("prices");
  await app.reload();
  await go(app, "Explore");
  await expectRanking(app, ...CART, "--history", "pepr", "--history", path);
  expect(await scores(app)).not.toEqual(before);

  await go(app, "History");
  await app.getByRole("checkbox", { name: "My outcomes" }).uncheck();
  await go(app, "Explore");
  await expectRanking(app, ...CART);
});

test("attempts are searched, deleted and brought back", async ({ app }) => {
  await go(app, "History");
  await expect(tableRows(app, "By kind of faulty line")).toHaveCount(21);
  await merge(app, csv("Shop_1,TBar,correct", "Shop_2,ACS,failed"));
  await app.getByLabel("Search by").fill("shop acs");
  await expect(attempts(app)).toHaveText([/Shop_2/]);
  await button(attempts(app), "Delete").click();
  await expect(attempts(app)).toHaveCount(0);
  await button(app, "Undo").click();
  await expect(attempts(app)).toHaveCount(1);
});

test("an export to ToolRanker's files can be uploaded again", async ({ app }) => {
  await go(app, "History");
  await field(app, "With the built-in studies").check();
  await merge(app, (await download(button(app, "ToolRanker files"))).path);
  await expect(app.locator(".source", { hasText: "tallies for 21 tools" }).getByRole("checkbox")).toBeChecked();
});

test("tools named like markup or a formula stay text", async ({ app }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const expectText = async () => {
    for (const name of [markup, "=1+1"]) await expect(app.getByText(name).filter({ visible: true }).first()).toBeVisible();
    await expect(app.locator("img[src=x]")).toHaveCount(0);
  };
  await go(app, "History");
  await merge(app, csv(`Chart_1,${markup},correct`, "Chart_1,=1+1,correct"));
  await expectText();
  const { path, text } = await download(button(app, "CSV"));
  expect(text).toContain("'=1+1");
  expect(text).not.toMatch(/(^|,)"?=/m);
  await upload(app, path);
  await expect(app.getByRole("group", { name: "Import preview" })).toContainText("0 new attempts, 2 already here");
  for (const tabs of [["Explore"], ["Plan"], ["Lab", "Tool overlap"]]) {
    await go(app, ...tabs);
    if (tabs[0] === "Plan") await unfold(app, "More settings", "Tools I can run");
    await expectText();
  }
});

test("a custom pattern gives a custom tool the bonus", async ({ app }) => {
  await go(app, "History");
  await field(app, "Pattern name").fill("Fix a bound");
  await field(app, "Kinds of line").fill("BinaryOperator");
  await button(app, "Save pattern").click();
  await field(app, "Tool name").fill("BoundFix");
  await app.getByRole("checkbox", { name: "Fix a bound" }).check();
  await button(app, "Save tool").click();
  await app.reload();
  await go(app, "Explore");
  await expect(app.locator(".inspected li", { hasText: "Fix a bound" })).toContainText("BoundFix");
  await record(app, "BoundFix", "correct");
  await expect(tool(app, "BoundFix").locator(".score")).toHaveText("3.000");
  await tool(app, "BoundFix").locator(".opener").click();
  await expect(tool(app, "BoundFix")).toContainText("fewer than 10 past bugs");
});
