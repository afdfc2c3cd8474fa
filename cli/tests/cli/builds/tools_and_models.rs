//! The programs and language models of `tools.toml` in a Maven project. Its class has members that Lombok generates.

use super::ORDER;
use crate::support::mock_model::*;
use crate::support::project::*;
use crate::support::tools::*;
use crate::support::*;

#[test]
fn with_no_test_command_the_build_is_discovered_and_a_tool_gets_its_compiled_class_path() {
    let folder = maven_project("orders");
    let reads = script(
        r#"javap -cp "{classpath}" orders.OrderTest org.junit.jupiter.api.Test &&
        ls "{classes}/orders" "{test_classes}/orders" &&
        sed -i.old "s/+ getDiscount/- getDiscount/" "$2""#,
    );
    folder.write("../tools.toml", tools_toml(json!({ "project": "work" }), &[("Reads", reads)]));
    assert_eq!(
        folder.json(&format!("run {ORDER}:13 --tools ../tools.toml --history ../mine.json"))["fixed_by"],
        "Reads"
    );
}

/// The project with a model `Mock`, whose second answer is right.
fn project_with_model() -> (Folder, MockModel) {
    let answer = |value| Reply::text(&format!("```java\npublic int total() {{\n    return {value};\n}}\n```"));
    let (folder, model) = (maven_project("orders"), MockModel::serve(["4321", "cents - discount"].map(answer)));
    folder.write("tools.toml", tools_toml(json!({}), &[("Mock", json!({ "endpoint": model.endpoint }))]));
    (folder, model)
}

#[test]
fn a_model_gets_the_located_method_and_hears_from_the_warm_jvm() {
    let (folder, model) = project_with_model();
    assert_eq!(folder.json("repair --model Mock --top 0 --jobs 1")["patches"].texts_of("tool"), ["Mock"]);
    let requests = model.requests();
    assert_matches(requests[0].messages()[0], r"(?s)takesOffTheDiscount.*public int total\(\)");
    assert_contains(requests[1].last_message(), "4321");
}

#[test]
fn the_warm_jvm_compiles_through_lombok_and_no_model_is_asked_once_a_patch_passes() {
    let (folder, model) = project_with_model();
    let result = folder.json("repair --model Mock --apply --top 10 --jobs 1");
    assert_like(&result["patches"][0], json!({ "tool": "Fixpick", "cautions": [] }));
    assert_eq!(result["warnings"], json!([]));
    assert_contains(&folder.read(ORDER), "return getCents() - getDiscount();");
    assert!(model.requests().is_empty());
}
