//! `fixpick` in place of `java -jar ToolRanker.jar`. Each pair of counts is [correct + 1, failed + 1].

use crate::support::*;

const INVOCATION: &str = "class spoon.support.reflect.code.CtInvocationImpl";
const RETURN: &str = "class spoon.support.reflect.code.CtReturnImpl";
const INFERENCE: &str = "-mode inference -tool_config_dir tools -input_file Cart.java -result_file result.json";
const INITIALIZE: &str = "-mode initialize -tool_config_dir blank -repair_history_info DatasetInfo.json -save_dir out";

fn tool_file(name: &str, keywords: &[&str], [fixed, failed]: [u32; 2], kinds: Value, errors: Value) -> Value {
    json!({
        "tool_name": name,
        "explicit_preferences": keywords,
        "total_fixed_count": fixed,
        "total_failed_count": failed,
        "history_preferences": { "type_history": kinds, "test_history": errors },
    })
}

fn alpha(name: &str) -> Value {
    tool_file(name, &["Invocation"], [2, 2], json!({ INVOCATION: [3, 1] }), json!({ NPE: [1, 3] }))
}

fn beta(name: &str) -> Value {
    tool_file(name, &[], [0, 6], json!({ INVOCATION: [1, 7] }), json!({ NPE: [1, 3] }))
}

fn expected_scores() -> Value {
    json!({ "Alpha": (3.0 / 4.0 + 1.0 / 4.0) / 2.0 * 1.5, "Beta": (1.0 / 8.0 + 1.0 / 4.0) / 2.0 })
}

fn folder_with_tools() -> Folder {
    let folder = Folder::new();
    folder.write("tools/Alpha.json", alpha("Alpha").to_string());
    folder.write("tools/Beta.json", beta("Beta").to_string());
    folder
}

fn sample(file: &str, line: &str, result: &str, error: &str) -> Value {
    json!({ "file_path": file, "fault_location": line, "repair_result": result, "test_error_type": error })
}

#[test]
fn inference_scores_the_tools_under_either_spelling_of_its_flags() {
    for flags in ["-faulty_line_ids 4 -test_err_type", "-fault_line_ids 4 -test_error_type"] {
        let folder = folder_with_tools();
        folder.run(&format!("{INFERENCE} {flags} {NPE}"));
        assert_eq!(folder.read_json("result.json"), expected_scores(), "{flags}");
    }
}

#[test]
fn tools_keep_their_own_names_and_folders_below_theirs_are_not_read() {
    let folder = folder_with_tools();
    folder.write("tools/Arja.json", alpha("Arja").to_string());
    folder.write("tools/old/Retired.json", beta("Retired").to_string());
    folder.run(&format!("{INFERENCE} -faulty_line_ids 4 -test_err_type {NPE}"));
    assert_eq!(folder.read_json("result.json").keys(), ["Alpha", "Arja", "Beta"]);
}

#[test]
fn its_files_import_give_the_same_scores_and_export_to_equal_json() {
    let folder = folder_with_tools();
    folder.run("history import tools -o mine.json");
    let ranked = folder.json(&format!("rank Cart.java:4 --error {NPE} --history mine.json --formula toolranker"));
    assert_eq!(scores(&ranked), expected_scores());
    folder.run("history export mine.json --format toolranker -o out");
    assert_eq!(folder.read_json("out/Alpha.json"), alpha("Alpha"));
    assert_eq!(folder.read_json("out/Beta.json"), beta("Beta"));
}

#[test]
fn initialize_counts_samples_whose_paths_may_come_from_windows() {
    let folder = Folder::new();
    let file = r"E:\data\Shop_1\Cart.java";
    folder.write("blank/Alpha.json", tool_file("Alpha", &["Invocation"], [0, 0], json!({}), json!({})).to_string());
    folder.write("Shop_1/Cart.java", CART);
    let samples = [sample(file, "4", "Correct", NPE), sample(file, "6", "Overfit", NPE)];
    folder.write("DatasetInfo.json", json!({ "Alpha": samples }).to_string());
    folder.run(&format!("{INITIALIZE} -log_dir logs"));
    assert_eq!(
        folder.read_json("out/Alpha.json"),
        tool_file(
            "Alpha",
            &["Invocation"],
            [1, 1],
            json!({ INVOCATION: [2, 1], RETURN: [1, 2] }),
            json!({ NPE: [2, 2] })
        )
    );
}

#[test]
fn two_samples_of_one_line_both_count_each_with_its_own_error() {
    let folder = Folder::new();
    let other = "java.lang.ArithmeticException";
    folder.write("blank/Alpha.json", tool_file("Alpha", &[], [0, 0], json!({}), json!({})).to_string());
    let samples = [sample("Cart.java", "4", "Correct", NPE), sample("Cart.java", "4", "Failed", other)];
    folder.write("DatasetInfo.json", json!({ "Alpha": samples }).to_string());
    folder.run(INITIALIZE);
    assert_eq!(
        folder.read_json("out/Alpha.json"),
        tool_file("Alpha", &[], [1, 1], json!({ INVOCATION: [2, 2] }), json!({ NPE: [2, 1], other: [1, 2] }))
    );
}
