// The JSON keys that scripts rely on, with values worked out on paper.
import { CART, addedLines, expect, test } from "./fixpick.js";

const NPE = "java.lang.NullPointerException";
const scores = ({ ranking }) => Object.fromEntries(ranking.map(({ tool, score }) => [tool, score]));

/** Four invocations in two projects. TBar fixes two, one of them the only NPE; Other fixes a third. */
function buildStudy(folder) {
  const bugs = ["Shop_1", "Shop_2", "Till_1", "Till_2"];
  const outcomes = { TBar: ["correct", "failed", "correct", "overfit"], Other: ["failed", "correct", "failed", "failed"] };
  const attempts = Object.entries(outcomes).flatMap(([tool, all]) => all.map((it, i) => `${bugs[i]},${tool},${it}`));
  folder.write({
    ...Object.fromEntries(bugs.map((bug) => [`buggy/${bug}/Cart.java`, CART.replace("clear", `clear${bug}`)])),
    "bugs.csv": ["bug,file,lines,test_errors", ...bugs.map((bug, i) => `${bug},Cart.java,4,${i ? "" : NPE}`)].join("\n"),
    "outcomes.csv": ["bug,tool,outcome", ...attempts].join("\n"),
  });
  folder.run("history build --bugs bugs.csv --outcomes outcomes.csv --sources buggy -o study.json");
}

test("rank says why it scores no error", ({ folder }) => {
  const rank = (words) => folder.run(`rank Cart.java:4 ${words}`).stdout;
  expect(rank("--top 1")).toContain("Error: none. No test error was given.");
  expect(rank("--error ComparisonFailure")).toContain("Error: none. An assertion failure says nothing");
  expect(rank(`--error ${NPE} --without error`)).toContain("Error: switched off");
});

test("rank scores each tool from its kind, error and pattern", ({ folder }) => {
  buildStudy(folder);
  const rank = "rank Cart.java --lines 4 --error NullPointerException --history study.json";
  const result = folder.json(rank);
  expect(result).toMatchObject({
    ranking: [
      { tool: "TBar", score: (2 / 4 + 1) * 1.5 },
      { tool: "Other", score: 1 / 4 },
    ],
    lines: [{ file: "Cart.java", line: 4, kind: "Invocation", patterns: expect.arrayContaining(["P10"]) }],
    error: NPE,
    warnings: expect.any(Array),
  });
  expect(scores(folder.json(`${rank} --alpha 1 --top 1`))).toEqual({ TBar: 3 });
  expect(scores(folder.json(`${rank} --without patterns,error`))).toEqual({ TBar: 0.5, Other: 0.25 });
  expect(scores(folder.json(`${rank} --goal plausible`))).toEqual({ TBar: (3 / 4 + 1) * 1.5, Other: 0.25 });
});

test("rank uses the built-in history by default, and reads test output from standard input", ({ folder }) => {
  const input = `1) testSum(shop.CartTest)${NPE}\n\tat shop.Cart.total(Cart.java:4)\n`;
  const result = folder.json("rank Cart.java:4 --failure -", { input });
  expect(result.ranking).toHaveLength(21);
  expect(result).toEqual(folder.json(`rank Cart.java:4 --error ${NPE} --history pepr`));
  expect(folder.json("rank Cart.java:6,5,5").error).toBeNull();
  expect(folder.json("rank Cart.java:6,5,5").lines.map(({ kind }) => kind)).toEqual(["LocalVariable", "Return"]);
});

test("plan compounds its chances and keeps to the budget", ({ folder }) => {
  const { steps } = folder.json("plan Cart.java:4 --budget 3");
  expect(new Set(steps.map(({ tool }) => tool)).size).toBe(3);
  let allFail = 1;
  for (const { chance, cumulative_chance, cost } of steps) {
    allFail *= 1 - chance;
    expect(chance).toBeGreaterThan(0);
    expect(cumulative_chance).toBeCloseTo(1 - allFail, 9);
    expect(cost).toBe(1);
  }
});

test("lab counts fixes and runs", ({ folder }) => {
  buildStudy(folder);
  const { rows } = folder.json("lab --history study.json --strategy pepr --protocol by-project");
  const number = expect.any(Number);
  expect(rows.find(({ k }) => k === 2)).toMatchObject({
    strategy: "pepr",
    correct: 3,
    plausible: 4,
    tit: 8,
    hvt: 4,
    tisp: number,
    hvsp: number,
  });
});

const TRACE = `1) sum(shop.CartTest)\n${NPE}\n\tat shop.Cart.total(Cart.java:5)\n\tat shop.CartTest.sum(CartTest.java:9)\n`;

test("locate lists every line, the one that threw first", ({ folder }) => {
  folder.write({ "src/shop/Cart.java": CART, "failure.txt": TRACE });
  const { lines } = folder.json("locate --source src --failure failure.txt");
  expect(lines[0]).toMatchObject({ file: "shop/Cart.java", line: 5 });
  expect(lines[0].score).toBeGreaterThan(lines[1].score);
  expect(lines.map(({ line }) => line)).toEqual(expect.arrayContaining([4, 5, 6]));
});

test("locate gives Ochiai's scores for GZoltar's files", ({ folder }) => {
  folder.write({
    "src/shop/Cart.java": CART,
    "sfl/spectra.csv": ["name", ...[4, 5, 6].map((line) => `shop$Cart#total(java.util.List,int):${line}`)].join("\n"),
    "sfl/matrix.txt": "1 0 1 -\n1 1 0 +\n1 1 0 +\n1 1 0 +\n",
  });
  expect(folder.json("locate --source src --coverage sfl --fusion spectrum --top 2").lines).toMatchObject([
    { file: "shop/Cart.java", line: 6, score: 1 },
    { file: "shop/Cart.java", line: 4, score: 0.5 },
  ]);
});

test("suggest gives distinct patches, best first", ({ folder }) => {
  const { patches } = folder.json("suggest Cart.java:6 --top 50");
  const product = patches.find(({ diff }) => addedLines(diff).includes("return count * price;"));
  expect(product.schema).toBe("change-operator");
  expect(product.diff).toMatch(/^--- a\/Cart.java\n\+\+\+ b\/Cart.java\n@@ /);
  expect(new Set(patches.map(({ diff }) => diff)).size).toBe(patches.length);
  expect(patches.toSorted((a, b) => b.score - a.score)).toEqual(patches);
  expect(folder.json("suggest Cart.java:6 --top 2").patches).toEqual(patches.slice(0, 2));
});

test("audit finds the bug whose code is in a training corpus", ({ folder }) => {
  const method = `int sum(int[] prices, int limit) {
    int sum = 0;
    for (int i = 0; i <= prices.length; i++) {
      if (prices[i] > limit) { throw new IllegalArgumentException("too dear: " + prices[i]); }
      sum += prices[i] * 2;
    }
    return sum;
  }`;
  folder.write({
    "buggy/Shop_1/Till.java": `class Till {\n${method}\n}`,
    "buggy/Shop_2/Cart.java": CART,
    "corpus/Copy.java": `class Copy { /* reformatted */ ${method.replaceAll("\n", " ")} }`,
    "bugs.csv": "bug,file,lines\nShop_1,Till.java,4\nShop_2,Cart.java,4\n",
  });
  expect(folder.json("audit --bugs bugs.csv --sources buggy --against corpus").overlapping_bugs).toEqual(["Shop_1"]);
});

test("audit takes no bugs of different projects for the same bug", ({ folder }) => {
  const { same_bugs, studies } = folder.json("audit --history pepr --history recent");
  expect(studies[0]).toMatchObject({ name: "pepr", bugs: 395, tools: 21, correct: 122, plausible: 180 });
  expect(same_bugs).toContainEqual(["Closure_62", "Closure_63"]);
  expect(same_bugs.filter((bugs) => new Set(bugs.map((bug) => bug.split("_")[0])).size > 1)).toEqual([]);
});
