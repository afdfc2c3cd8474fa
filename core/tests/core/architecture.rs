//! The core's modules import one way, and none reaches outside the program.

use std::fs;
use std::path::Path;

/// Each module with the others that it may use, besides the small shared ones at the top of `src`.
const LAYERS: [(&str, &[&str]); 14] = [
    ("java", &[]),
    ("cause", &["change", "failure", "java"]),
    ("change", &["java"]),
    ("failure", &["java"]),
    ("features", &["java"]),
    ("history", &["features", "failure", "java"]),
    ("rank", &["history", "features", "failure"]),
    ("lab", &["rank", "history"]),
    ("audit", &["history", "java"]),
    ("case", &["cause", "locate", "rank", "history", "features", "failure", "java"]),
    ("session", &["case", "locate", "rank", "history", "features", "failure", "change", "java"]),
    ("locate", &["change", "failure", "java"]),
    ("model", &["suggest", "change", "failure", "java"]),
    ("suggest", &["change", "failure", "java"]),
];

fn code_below(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| code_below(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn modules_use_only_the_layers_below_them() {
    for (module, allowed) in LAYERS {
        let code = code_below(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module));
        let grouped: Vec<_> = code.split("use crate::{").skip(1).flat_map(|rest| rest.split(';').next()).collect();
        for (other, _) in LAYERS.iter().filter(|(other, _)| *other != module && !allowed.contains(other)) {
            let is_used =
                code.contains(&format!("crate::{other}")) || grouped.iter().any(|group| group.contains(other));
            assert!(!is_used, "{module} uses {other}");
        }
        assert!(module == "java" || !code.contains("tree_sitter::"), "{module} knows tree-sitter");
    }
}

#[test]
fn nothing_reaches_outside_the_program() {
    let code = code_below(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    for outside in ["std::fs", "std::net", "std::process", "std::time", "std::env"] {
        assert!(!code.contains(outside), "the core uses {outside}");
    }
}
