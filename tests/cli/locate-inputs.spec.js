// `--failure` and `--source` with several files, folders and zips, as real runners and IDEs leave them.
import fs from "node:fs";
import path from "node:path";

import { expect, test } from "./fixpick.js";

const RECORDED = path.resolve(import.meta.dirname, "../../core/tests/fixtures/recorded");
const TRACE = "java.lang.NullPointerException\n\tat shop.Cart.total(Cart.java:4)\n";
const TILL = "package shop;\nclass Till {\n    int ring(Cart cart) {\n        return cart.total(null, 1);\n    }\n}\n";
const places = ({ lines }) => lines.map(({ file, line }) => `${file}:${line}`);

test.describe("with a real run's reports", () => {
  test.beforeEach(({ folder }) => {
    fs.cpSync(path.join(RECORDED, "shop"), folder.path("shop"), { recursive: true });
    for (const name of ["CartTest", "AverageTest", "SetUpTest"]) {
      folder.write({ [`reports/TEST-shop.${name}.xml`]: fs.readFileSync(path.join(RECORDED, `junit4/surefire-3-${name}.xml`)) });
    }
  });

  test("a folder is read whole, its failures are grouped, and a target picks among them", ({ folder }) => {
    const all = folder.json("locate --source shop --failure reports");
    expect(all.groups.flatMap(({ targets }) => targets)).toHaveLength(10);
    expect(all.warnings).toEqual([expect.stringContaining("unrelated causes")]);
    for (const [target, line] of [["AverageTest", 10], ["SetUpTest", 14]]) {
      const one = folder.json(`locate --source shop --failure reports --target ${target}`);
      expect([one.lines[0].line, one.warnings]).toEqual([line, []]);
    }
    expect(folder.refusal("locate --source shop --failure reports --target NoSuchTest")).toContain("NoSuchTest");
  });

  test("zipped reports give what their folder gives, and a target may be typed with a dot", ({ folder }) => {
    const expected = folder.json("locate --source shop --failure reports");
    folder.exec("jar", "cf reports.zip reports");
    expect(folder.json("locate --source shop --failure reports.zip").groups).toEqual(expected.groups);
    const [target] = expected.groups[0].targets;
    const dotted = folder.json(`locate --source shop --failure reports --target ${target.replace("#", ".")}`);
    expect(dotted.groups.flatMap(({ targets }) => targets)).toEqual([target]);
  });

  test("a broken report is named, and the others still count", ({ folder }) => {
    folder.write({ "reports/TEST-shop.CartTest.xml": "<testsuite><testcase" });
    const { groups, warnings } = folder.json("locate --source shop --failure reports");
    expect(groups.flatMap(({ targets }) => targets)).toHaveLength(2);
    expect(warnings).toContainEqual(expect.stringMatching(/^Skipped .*CartTest\.xml/));
  });
});

test("a test's name that is only guessed from a trace serves as a target, and does not outweigh the line that threw", ({ folder }) => {
  folder.write({
    "src/shop/Cart.java": "package shop;\nclass Cart {\n int sum(int[] a) {\n  return a[0];\n }\n void clearBasket() {\n  basket.clear();\n }\n}\n",
    "trace.txt": "java.lang.NullPointerException\n\tat shop.Cart.sum(Cart.java:4)\n\tat shop.CartTest.clearBasket(CartTest.java:5)\n",
  });
  const { lines, groups } = folder.json("locate --source src --failure trace.txt --target CartTest#clearBasket");
  expect([lines[0].line, groups[0].targets]).toEqual([4, ["shop.CartTest#clearBasket"]]);
});

test("sources come from several folders, and each printed path leads to its file", ({ folder }) => {
  folder.write({ "core/shop/Cart.java": folder.read("Cart.java"), "web/shop/Till.java": TILL });
  folder.write({ "out.txt": `${TRACE}\tat shop.Till.ring(Till.java:4)\n` });
  const found = places(folder.json("locate --source core --source web --failure out.txt"));
  const traced = found.slice(0, 2).sort();
  expect(traced).toEqual(["core/shop/Cart.java:4", "web/shop/Till.java:4"]);
  traced.forEach((place) => folder.run(`rank ${place}`));
});

test("a zip, in capitals or as a sources jar, gives what its folder gives, hidden copies aside", ({ folder }) => {
  const cart = folder.read("Cart.java");
  folder.write({ "src/.history/shop/Cart.java": cart, "src/shop/Cart.java": cart, "out.txt": TRACE });
  const expected = places(folder.json("locate --source src --failure out.txt"));
  expect(expected[0]).toBe("shop/Cart.java:4");
  for (const name of ["SRC.ZIP", "shop-sources.jar"]) {
    folder.exec("jar", `cf ${name} -C src .`);
    expect(places(folder.json(`locate --source ${name} --failure out.txt`))).toEqual(expected);
  }
});

test("raw coverage gets its mend, and does not cost the trace", ({ folder }) => {
  folder.write({ "jacoco.exec": Buffer.from([1, 0xc0, 0xc0]), "out.txt": TRACE });
  expect(folder.refusal("locate --source Cart.java --coverage jacoco.exec")).toContain("fixpick cover");
  const { lines, warnings } = folder.json("locate --source Cart.java --coverage jacoco.exec --failure out.txt");
  expect([lines[0].line, warnings]).toEqual([4, [expect.stringContaining("fixpick cover")]]);
});

test("`rank` takes its errors from several outputs, and doubts an error that it has never seen", ({ folder }) => {
  folder.write({ "green.txt": "OK (3 tests)\n", "red.txt": TRACE });
  expect(folder.json("rank Cart.java:4 --failure green.txt --failure red.txt").error).toBe("java.lang.NullPointerException");
  const { warnings } = folder.json("rank Cart.java:4 --error java.lang.NullPointerExeption");
  expect(warnings).toContainEqual(expect.stringContaining("spelling"));
});
