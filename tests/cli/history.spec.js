import { CART, expect, test } from "./fixpick.js";

const csv = (...rows) => ["bug,tool,outcome", ...rows, ""].join("\n");
const RECORD = "history record Cart.java:4 --name Shop_1 --tool TBar --history mine.json";

test("build keeps features and no source text, and export then import loses nothing", ({ folder }) => {
  folder.write({
    "buggy/Shop_1/src/Cart.java": CART,
    "bugs.csv": 'bug,file,lines,test_errors\nShop_1,src/Cart.java,"4,6",java.lang.NullPointerException\n',
    "outcomes.csv": csv("Shop_1,TBar,correct", "Shop_1,ARJA,overfit"),
  });
  const built = folder.json("history build --bugs bugs.csv --outcomes outcomes.csv --sources buggy -o study.json");
  expect(built).toEqual({ bugs: 1, tools: 2, attempts: 2 });
  expect(folder.attempts("study.json")).toEqual(["Shop_1 ARJA overfit", "Shop_1 TBar correct"]);
  expect(JSON.parse(folder.read("study.json")).bugs[0].value.features).toMatchObject({
    errors: ["java.lang.NullPointerException"],
    hunks: [[{ kind: "Invocation" }], [{ kind: "Return" }]],
  });
  expect(folder.read("study.json")).not.toMatch(/\b(items|prices?)\b/);

  folder.run("history export study.json -o exported.json");
  folder.run("history import exported.json -o again.json");
  expect(folder.read("again.json")).toBe(folder.read("study.json"));
});

test("a record counts at once, and can be judged later", ({ folder }) => {
  folder.run(`${RECORD} --outcome plausible`);
  folder.run(`${RECORD} --outcome correct --seconds 840 --usd 0.25`);
  expect(folder.json("history show mine.json").attempts).toMatchObject([
    { origin: "own", bug: "Shop_1", tool: "TBar", outcome: "correct", seconds: 840, usd: 0.25 },
  ]);
  expect(folder.run("history show mine.json --bug shop-1").stdout).toMatch(/Shop_1 +TBar +correct +own/);
  expect(folder.json("rank Cart.java:4 --history mine.json").ranking).toMatchObject([{ tool: "TBar", score: 1.5 }]);
});

test("a spreadsheet's CSV imports, and a second time changes nothing", ({ folder }) => {
  const rows = "Chart-1;TBar;FAILED;1,5\r\n;;;\r\nchart 1;ARJA;fail;2\r\n";
  folder.write({ "sheet.csv": `\ufeffResults;;;\r\nBug;Tool;Outcome;Seconds\r\n${rows}` });
  expect(folder.json("history import sheet.csv -o mine.json")).toMatchObject({ added: 2, duplicates: 0 });
  expect(folder.json("history show mine.json --bug Chart_1").attempts).toMatchObject([
    { tool: "ARJA", outcome: "failed", seconds: 2 },
    { tool: "TBar", outcome: "failed", seconds: 1.5 },
  ]);
  const before = folder.read("mine.json");
  expect(folder.json("history import sheet.csv -o mine.json")).toMatchObject({ added: 0, duplicates: 2, conflicts: [] });
  expect(folder.read("mine.json")).toBe(before);
});

test("one bad file stops the whole import", ({ folder }) => {
  folder.run(`${RECORD} --outcome failed`);
  folder.write({ "good.csv": csv("A_1,ARJA,correct"), "bad.csv": csv("A_2,ARJA,failed", "A_3,ARJA,maybe") });
  const before = folder.read("mine.json");
  expect(folder.refusal("history import good.csv bad.csv -o mine.json --replace")).toContain("bad.csv");
  expect(folder.read("mine.json")).toBe(before);
});

test("two outcomes conflict within an origin, and both stand across origins", ({ folder }) => {
  folder.write({ "a.csv": csv("A_1,TBar,correct"), "b.csv": csv("A_1,TBar,failed") });
  folder.run("history import a.csv -o mine.json");
  expect(folder.json("history import b.csv -o mine.json").conflicts).toMatchObject([
    { key: { tool: "TBar" }, kept: "correct", dropped: "failed" },
  ]);
  expect(folder.attempts("mine.json")).toEqual(["A_1 TBar correct"]);
  folder.run("history import b.csv -o mine.json --prefer-new --dry-run");
  expect(folder.attempts("mine.json")).toEqual(["A_1 TBar correct"]);
  folder.run("history import b.csv -o mine.json --prefer-new");
  expect(folder.json("history import a.csv -o mine.json --origin other").conflicts).toEqual([]);
  expect(folder.attempts("mine.json")).toEqual(["A_1 TBar correct", "A_1 TBar failed"]);
});

test("a tool named like a formula stays text in CSV, and comes back as it was", ({ folder }) => {
  folder.write({ "in.csv": csv("A_1,=1+1,correct") });
  folder.run("history import in.csv -o mine.json");
  folder.run("history export mine.json -o out.csv");
  expect(folder.read("out.csv")).toContain(",'=1+1,correct,");
  folder.run("history import out.csv -o again.json");
  expect(folder.attempts("again.json")).toEqual(["A_1 =1+1 correct"]);
});

for (const [kind, damage, message] of [
  ["from a newer version", (text) => text.replace('"version":1', '"version":99'), /mine\.json: .*newer/],
  ["that is cut short", (text) => text.slice(0, -40), /mine\.json: .*line 1/],
  ["that is other JSON", () => '{"name": "my-package"}', /mine\.json: /],
]) {
  test(`a history ${kind} is left untouched`, ({ folder }) => {
    folder.run(`${RECORD} --outcome failed`);
    const damaged = damage(folder.read("mine.json"));
    folder.write({ "mine.json": damaged, "in.csv": csv("A_1,TBar,correct") });
    expect(folder.refusal(`${RECORD} --outcome correct`)).toMatch(message);
    expect(folder.refusal("history import in.csv -o mine.json")).toMatch(message);
    expect(folder.read("mine.json")).toBe(damaged);
  });
}

test("export honours --json, or refuses it", ({ folder }) => {
  expect(folder.json("history export pepr").format).toBe("fixpick-history");
  expect(folder.json("history export pepr -o all.csv")).toEqual({ files: ["all.csv"] });
  expect(folder.json("history export pepr --format toolranker -o tools").files).toContain("tools/TBar.json");
  expect(folder.refusal("history export pepr --format csv --json")).toContain("Name a file with -o");
});
