import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { button, drop, errorField, field, lines, notice, unfold } from "./controls.js";
import { ROOT, example, expect, test, write } from "./fixtures.js";
import { expectRanking } from "./program.js";

const OUTPUT = `There were 2 failures:
1) total(shop.CartTest)
java.lang.NullPointerException
\tat shop.Cart.total(Cart.java:16)
\tat shop.CartTest.total(CartTest.java:18)
2) size(shop.CartTest)
java.lang.AssertionError: expected:<2> but was:<3>
\tat org.junit.Assert.fail(Assert.java:89)
\tat shop.CartTest.size(CartTest.java:25)
`;

test("pasted output lists the failures, proposes lines and lets the user choose the error", async ({ app }) => {
  await app.evaluate((text) => navigator.clipboard.writeText(text), OUTPUT);
  await errorField(app).press("ControlOrMeta+v");
  const failures = app.locator(".failures li");
  await expect(failures).toHaveText([/NullPointerException.*total.*In use/, /AssertionError.*size/]);
  await button(app, "Mark Cart.java:16 as faulty").click();
  await expect(lines(app)).toHaveValue("16");
  await expectRanking(app, `${example("Cart.java")}:16`, "--failure", write("output.txt", OUTPUT));
  await button(failures.last(), "Use this error").click();
  await expectRanking(app, `${example("Cart.java")}:16`, "--error", "AssertionError");
});

test("output can be dropped, and text with no failure gets a message", async ({ app }) => {
  await app.getByText("Paste test output").click();
  const output = app.getByRole("textbox", { name: "Test output" });
  await output.fill("BUILD SUCCESSFUL in 2s\n3 actionable tasks: 3 executed");
  await expect(app.locator(".inputs .problem")).toBeVisible();
  await drop(output, "output.txt", OUTPUT);
  await expect(app.locator(".failures li")).toHaveCount(2);
});

test("a folder of reports gives every failure once, and names the report that is broken", async ({ app }) => {
  const recorded = (name) => readFileSync(join(ROOT, `core/tests/fixtures/recorded/junit4/surefire-3-${name}.xml`));
  for (const name of ["CartTest", "AverageTest", "SetUpTest"]) write(`reports/TEST-shop.${name}.xml`, recorded(name));
  write("reports/shop.CartTest.txt", OUTPUT);
  const broken = write("reports/TEST-shop.CutTest.xml", "<testsuite><testcase");
  await app.getByText("Paste test output").click();
  await field(app, "Choose a folder of reports: Test output").setInputFiles(dirname(broken));
  await expect(app.locator(".failures li")).toHaveCount(10);
  await expect(notice(app)).toContainText("CutTest");
  await expect(app.locator(".inputs")).toContainText("unrelated causes");
});

test("the proposed line and the scored error are of one test, and the button is in view", async ({ app }) => {
  const elsewhere = (n) => `${n + 1}) other${n}(shop.TillTest)\njava.lang.NullPointerException\n\tat shop.Till.open(Till.java:9)\n`;
  const here = "91) total(shop.CartTest)\njava.lang.ArithmeticException\n\tat shop.Cart.total(Cart.java:16)\n";
  await app.setViewportSize({ width: 1280, height: 800 });
  await unfold(app, "Paste test output");
  await field(app, "Test output").fill(Array.from({ length: 90 }, (_, n) => elsewhere(n)).join("") + here);
  await expect(errorField(app)).toHaveValue("java.lang.NullPointerException, java.lang.ArithmeticException");
  await expect(button(app, "Mark Cart.java:16 as faulty")).toBeInViewport({ ratio: 1 });
  await button(app, "Mark Cart.java:16 as faulty").click();
  await expectRanking(app, `${example("Cart.java")}:16`, "--error", "ArithmeticException");
  await field(app, "Test output").fill("");
  await expect(errorField(app)).toHaveValue("");
});
