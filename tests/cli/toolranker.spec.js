// `fixpick` in place of `java -jar ToolRanker.jar`. Each pair of counts is [correct + 1, failed + 1].
import { CART, expect, test } from "./fixpick.js";

const NPE = "java.lang.NullPointerException";
const INVOCATION = "class spoon.support.reflect.code.CtInvocationImpl";
const RETURN = "class spoon.support.reflect.code.CtReturnImpl";

const toolFile = (name, keywords, [fixed, failed], kinds = {}, errors = {}) => ({
  tool_name: name,
  explicit_preferences: keywords,
  total_fixed_count: fixed,
  total_failed_count: failed,
  history_preferences: { type_history: kinds, test_history: errors },
});
const ALPHA = toolFile("Alpha", ["Invocation"], [2, 2], { [INVOCATION]: [3, 1] }, { [NPE]: [1, 3] });
const BETA = toolFile("Beta", [], [0, 6], { [INVOCATION]: [1, 7] }, { [NPE]: [1, 3] });
const SCORES = { Alpha: ((3 / 4 + 1 / 4) / 2) * 1.5, Beta: (1 / 8 + 1 / 4) / 2 };

test.beforeEach(({ folder }) => folder.write({ "tools/Alpha.json": ALPHA, "tools/Beta.json": BETA }));

for (const flags of [`-faulty_line_ids 4 -test_err_type ${NPE}`, `-fault_line_ids 4 -test_error_type ${NPE}`]) {
  test(`-mode inference ${flags}`, ({ folder }) => {
    folder.run(`-mode inference -tool_config_dir tools -input_file Cart.java ${flags} -result_file result.json`);
    expect(JSON.parse(folder.read("result.json"))).toEqual(SCORES);
  });
}

test("-mode initialize counts samples, whose paths may come from Windows", ({ folder }) => {
  const file_path = "E:\\data\\Shop_1\\Cart.java";
  folder.write({
    "blank/Alpha.json": toolFile("Alpha", ["Invocation"], [0, 0]),
    "Shop_1/Cart.java": CART,
    "DatasetInfo.json": {
      Alpha: [
        { file_path, fault_location: "4", repair_result: "Correct", test_error_type: NPE },
        { file_path, fault_location: "6", repair_result: "Overfit", test_error_type: NPE },
      ],
    },
  });
  folder.run("-mode initialize -tool_config_dir blank -repair_history_info DatasetInfo.json -save_dir out -log_dir logs");
  expect(JSON.parse(folder.read("out/Alpha.json"))).toEqual(
    toolFile("Alpha", ["Invocation"], [1, 1], { [INVOCATION]: [2, 1], [RETURN]: [1, 2] }, { [NPE]: [2, 2] }),
  );
});

test("its files import, give the same scores and export to equal JSON", ({ folder }) => {
  folder.run("history import tools -o mine.json");
  const { ranking } = folder.json(`rank Cart.java:4 --error ${NPE} --history mine.json --formula toolranker`);
  expect(Object.fromEntries(ranking.map(({ tool, score }) => [tool, score]))).toEqual(SCORES);
  folder.run("history export mine.json --format toolranker -o out");
  expect(["Alpha", "Beta"].map((name) => JSON.parse(folder.read(`out/${name}.json`)))).toEqual([ALPHA, BETA]);
});

test("tools keep their own names, and folders below theirs are not read", ({ folder }) => {
  folder.write({ "tools/Arja.json": { ...ALPHA, tool_name: "Arja" }, "tools/old/Retired.json": { ...BETA, tool_name: "Retired" } });
  folder.run(`-mode inference -tool_config_dir tools -input_file Cart.java -faulty_line_ids 4 -test_err_type ${NPE} -result_file result.json`);
  expect(Object.keys(JSON.parse(folder.read("result.json"))).sort()).toEqual(["Alpha", "Arja", "Beta"]);
});

test("two samples of one line both count, each with its own error", ({ folder }) => {
  const sample = (repair_result, test_error_type) => ({ file_path: "Cart.java", fault_location: "4", repair_result, test_error_type });
  const other = "java.lang.ArithmeticException";
  folder.write({
    "blank/Alpha.json": toolFile("Alpha", [], [0, 0]),
    "DatasetInfo.json": { Alpha: [sample("Correct", NPE), sample("Failed", other)] },
  });
  folder.run("-mode initialize -tool_config_dir blank -repair_history_info DatasetInfo.json -save_dir out");
  expect(JSON.parse(folder.read("out/Alpha.json"))).toEqual(
    toolFile("Alpha", [], [1, 1], { [INVOCATION]: [2, 2] }, { [NPE]: [2, 1], [other]: [1, 2] }),
  );
});
