import { pathToFileURL } from "node:url";

import { button, download, expectOutcome, lineNumber, paste, record } from "./controls.js";
import { GREETER, open, test, write } from "./fixtures.js";
import { expectRanking } from "./program.js";

test("the downloaded page does the main job from disk, with no network", async ({ app, context }) => {
  await button(app, "Help").click();
  const { path } = await download(app.getByRole("link", { name: "Download for offline use" }));
  await context.setOffline(true);
  await open(app, pathToFileURL(path).href);
  await paste(app, GREETER);
  await lineNumber(app, 3).click();
  await expectRanking(app, `${write("Greeter.java", GREETER)}:3`);
  await record(app, "TBar", "correct");
  await app.reload();
  await expectOutcome(app, "TBar", "correct");
});
