import { button, copied, editor, field, lines, notice, paste, record, unfold } from "./controls.js";
import { GREETER, expect, open, test, write } from "./fixtures.js";
import { expectRanking } from "./program.js";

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

test("a link keeps its settings over a reload, and both ends are told that it holds no outcomes", async ({ app, browser }) => {
  await paste(app, GREETER);
  await lines(app).fill("7");
  await app.getByRole("slider").fill("1.5");
  await record(app, "ACS", "correct");
  const link = await copied(app, "Share");
  await expect(notice(app)).toContainText("Your own history is not in it");

  const receiver = await open(await browser.newPage(), link);
  await expect(receiver.locator(".banner.link")).toContainText("sender’s own history is not in the link");
  await receiver.reload();
  await expectRanking(receiver, `${write("Greeter.java", GREETER)}:7`, "--alpha", "1.5");
  await button(receiver, "Use my settings").click();
  await expect(receiver.getByRole("slider")).toHaveValue("0.5");
  await receiver.close();
});

test("a link holds the failures, as Share says, and not the rest of the log", async ({ app, browser }) => {
  await paste(app, GREETER);
  await lines(app).fill("3");
  await unfold(app, "Paste test output");
  await field(app, "Test output").fill("Logging in with hunter2\njava.lang.NullPointerException: no name\n\tat Greeter.greet(Greeter.java:3)");
  const link = await copied(app, "Share");
  await expect(notice(app)).toContainText("the failed tests’ messages and traces");
  const receiver = await open(await browser.newPage(), link);
  await expect(field(receiver, "Test output")).toHaveValue(/^java.lang.NullPointerException: no name\s+at Greeter.greet/);
  await receiver.close();
});
