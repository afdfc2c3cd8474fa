// Locate, Patches and the editor work on one copy of each file.
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { button, download, editor, field, go, lines, paste, storedFiles } from "./controls.js";
import { PAGE_ON_DISK, expect, open, test, textFile } from "./fixtures.js";
import { BUGGY, FIXED, LEDGER, LOOP, chooseSources, git, ledger, locateIn, longClass, markButton, report, repository, suspects, testOutput, trace, zipWithTopFolder } from "./long-project.js";

const revealed = (page) => page.locator(".cm-revealed");
const marked = (page) => page.locator(".cm-faulty");
const fix = (page) => page.locator(".patches li", { has: page.locator("ins", { hasText: FIXED }) });

async function markLoopAndPatch(page) {
  await markButton(page, LOOP).click();
  await go(page, "Patches");
}

for (const [screen, viewport] of Object.entries({ desktop: { width: 1360, height: 860 }, phone: { width: 400, height: 800 } })) {
  test(`a located line, and the line that Apply or Undo changed, is shown and highlighted on a ${screen}`, async ({ app }) => {
    await app.setViewportSize(viewport);
    await locateIn(app, repository());
    await report(app).fill("The teller's fee and the charge on the balance are wrong.");
    await expect(app.locator(".outcome:enabled .suspects li")).toHaveCount(30);
    // In this order the editor has to open a file, scroll within it, change to another, and come back.
    const [inLedger, inTeller] = ["Ledger", "Teller"].map((name) => app.locator(`.suspects li[data-place^="${name}.java"]`));
    for (const row of [inLedger.first(), inLedger.last(), inTeller.first(), inTeller.last(), inLedger.first()]) {
      await row.locator("button.plain").click();
      await expect(revealed(app)).toHaveText(await row.locator("code").textContent());
      await expect(revealed(app)).toBeInViewport();
    }

    await markLoopAndPatch(app);
    for (const [control, code] of [[fix(app).getByRole("button", { name: "Apply" }), FIXED], [button(app, "Undo"), BUGGY]]) {
      await app.locator(".cm-scroller").evaluate((scroller) => scroller.scrollTo(0, 0));
      await control.click();
      await expect(revealed(app)).toContainText(code);
      await expect(revealed(app)).toBeInViewport();
    }
  });
}

test("after newer sources are loaded, Mark marks the code that the row shows", async ({ app }) => {
  await locateIn(app, repository());
  await markButton(app, LOOP).click();
  await go(app, "Locate");
  await chooseSources(app, repository(ledger(5)));
  await expect(lines(app)).toHaveValue(String(LOOP + 20));
  await testOutput(app).fill(trace(LOOP + 21));
  await markButton(app, LOOP + 21).click();
  await expect(marked(app)).toHaveText("sum += entries[i];");
});

test("after an edit that adds lines, Mark marks the code that the row shows", async ({ app }) => {
  await locateIn(app, repository());
  await suspects(app).first().locator("button.plain").click();
  await editor(app).press("ControlOrMeta+Home");
  await app.keyboard.insertText("// one\n// two\n");
  const row = suspects(app).filter({ hasText: BUGGY });
  await expect(row).toHaveAttribute("data-place", `Ledger.java:${LOOP + 2}`);
  await row.getByRole("button", { name: "Mark" }).click();
  await expect(marked(app)).toContainText(BUGGY);
});

for (const [form, pack] of Object.entries({ folder: (root) => root, "zip with a top folder": zipWithTopFolder })) {
  test(`a patch for the repository's ${form} applies with the command that is shown`, async ({ app }) => {
    const root = repository();
    await locateIn(app, pack(root));
    await markLoopAndPatch(app);
    await expect(app.locator(".command")).toContainText(`changes ${LEDGER}. In the folder that holds src, run git apply`);
    git(root, "apply", (await download(fix(app).getByRole("button", { name: "Download" }))).path);
    expect(readFileSync(join(root, LEDGER), "utf8")).toBe(ledger().replace(BUGGY, FIXED));
  });
}

test("after Apply the reverse patch is not offered, closing the file asks first, and the change can be downloaded", async ({ app }) => {
  const root = repository();
  await locateIn(app, root);
  await markLoopAndPatch(app);
  await fix(app).getByRole("button", { name: "Apply" }).click();
  await expect(app.locator(".outcome:enabled .patches del").first()).toContainText(FIXED);
  await expect(app.locator(".patches ins", { hasText: `(int i = 0; ${BUGGY}; i++)` })).toHaveCount(0);

  await button(app, "Close Ledger.java").click();
  await expect(app.getByRole("alertdialog")).toContainText("Your edits to this file will be lost");
  await button(app.getByRole("alertdialog"), "Cancel").click();
  await expect(marked(app)).toContainText(FIXED);

  await app.reload();
  git(root, "apply", (await download(button(app, "Download your changes"))).path);
  expect(readFileSync(join(root, LEDGER), "utf8")).toBe(ledger().replace(BUGGY, FIXED));

  await go(app, "Locate");
  await chooseSources(app, root);
  await go(app, "Patches");
  await expect(app.getByRole("region", { name: "Your changes" }), "the repository has them now").toHaveCount(0);
});

for (const [place, address] of Object.entries({ disk: PAGE_ON_DISK, server: "./" })) {
  test(`a folder is dropped on a page from ${place}`, async ({ page, context }) => {
    await open(page, address);
    await go(page, "Locate");
    const zone = page.getByRole("group", { name: "Sources" });
    const { x, y } = await zone.boundingBox();
    const browser = await context.newCDPSession(page);
    const data = { items: [], files: [repository()], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) await browser.send("Input.dispatchDragEvent", { type, x: x + 9, y: y + 9, data });
    await expect(zone).toContainText("bank-app: 2 Java files");
  });
}

test("a cancelled search can be run again", async ({ app }) => {
  await locateIn(app, repository());
  for (const worker of app.workers().slice(1)) await worker.evaluate(() => (self.onmessage = null));
  await field(app, "Meaning").uncheck();
  await button(app, "Cancel").click();
  await expect(suspects(app)).toHaveCount(0);
  await button(app, "Run again").click();
  await expect(suspects(app).first()).toContainText("Ledger.java");
});

test("deleting a bug removes its stored sources, and Undo stores them again", async ({ app }) => {
  await locateIn(app, repository());
  await expect.poll(() => storedFiles(app)).toHaveLength(1);
  await button(app, "Delete this bug").click();
  await button(app, "Delete the bug").click();
  await expect.poll(() => storedFiles(app)).toHaveLength(0);
  await button(app, "Undo").click();
  await expect.poll(() => storedFiles(app)).toHaveLength(1);
  await app.reload();
  await expect(suspects(app).first()).toContainText("Ledger.java");
});

test("if the browser has lost the sources, the page says so, and choosing them again keeps the edits", async ({ app }) => {
  const root = repository();
  await locateIn(app, root);
  await markButton(app, LOOP).click();
  await editor(app).press("End");
  await app.keyboard.type(" // mine");
  await app.goto("empty");
  await app.evaluate(() => new Promise((resolve) => (indexedDB.deleteDatabase("fixpick").onsuccess = () => resolve())));
  await app.goto("./");
  await expect(app.locator(".banner")).toContainText("sources (bank-app)");
  await button(app, "Choose them again").click();
  await chooseSources(app, root);
  await expect(app.locator(".banner")).toHaveCount(0);
  await expect(marked(app)).toContainText("// mine");
});

test("two files with one class name have chips of their own", async ({ app }) => {
  await paste(app, longClass("Util"));
  await lines(app).fill("7");
  await button(app, "Add a file").click();
  await paste(app, longClass("Util", "shop").replaceAll("amount", "price"));
  await lines(app).fill("303");
  const [first, second] = [0, 1].map((index) => app.locator(".inspected").nth(index));
  await expect(second.locator("code")).toHaveText("shop/Util.java:303");
  for (const [line, code] of [[first, "return amount"], [second, "return price"]]) {
    await line.locator(".chip").first().click();
    await expect(revealed(app)).toContainText(code);
  }
});

test("any file of the sources can be opened by name", async ({ app }) => {
  await field(app, "Open files").setInputFiles(zipWithTopFolder(repository()));
  await field(app, "Go to a file of the sources").fill("teller");
  await app.keyboard.press("Enter");
  await expect(editor(app)).toContainText("class Teller");
  await field(app, "Open files").setInputFiles(textFile("Teller.java", longClass("Teller").replace("int fee", "long fee")));
  await expect(editor(app)).toContainText("long feeTellerRate");
  await expect(app.locator(".file")).toHaveCount(1);
});
