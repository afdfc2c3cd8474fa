import { GREETER, button, copied, editor, expect, expectRanking, lines, notice, open, paste, test, write } from "./helpers.js";

test("a link carries the bug and its settings in the fragment", async ({ app, site }) => {
  await paste(app, GREETER);
  await lines(app).fill("4,7");
  await app.getByRole("slider").fill("1.5");
  await expect(app).toHaveURL(site.url);
  const link = await copied(app, "Share");
  expect(link.split("#")[0]).toBe(site.url);

  await app.getByRole("slider").fill("0.2");
  await paste(app, "class Mine {}");
  await app.goto("about:blank");
  await open(app, link);
  await expectRanking(app, `${write("Greeter.java", GREETER)}:4,7`, "--alpha", "1.5");
  await expect(app).toHaveURL(site.url);
  await button(app, "Undo").click();
  await expect(editor(app)).toHaveText("class Mine {}");
  await lines(app).fill("1");
  await expect(app.getByRole("slider"), "the user's own settings were never changed").toHaveValue("0.2");
});

test("a damaged link is explained, and the user's code stays", async ({ app }) => {
  const link = await copied(app, "Share");
  await paste(app, GREETER);
  await app.goto(link.slice(0, -40));
  await expect(notice(app)).toContainText("This link cannot be opened");
  await expect(editor(app)).toContainText("class Greeter");
});
