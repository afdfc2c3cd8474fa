//! What the tests share. Each test works in a `Folder` of its own, and runs the program there.

mod checks;
mod folder;
pub mod manual;
pub mod mock_model;
mod process;
pub mod project;
pub mod schema;
pub mod shop;
pub mod tools;

use std::path::{Path, PathBuf};

pub use checks::*;
pub use folder::*;
pub use process::*;
pub use serde_json::{Value, json};

pub const NPE: &str = "java.lang.NullPointerException";

/// Every folder starts with this as `Cart.java`. Line 4 is an Invocation, line 5 a LocalVariable and line 6 a Return.
pub const CART: &str = "package shop;
class Cart {
    int total(java.util.List<String> items, int price) {
        items.clear();
        int count = items.size();
        return count + price;
    }
}
";

/// The full path of a file or folder of the repository.
pub fn in_repository(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(name)
}

pub fn read_in_repository(name: &str) -> String {
    std::fs::read_to_string(in_repository(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// The text as one word of a command line.
pub fn quote(text: &str) -> String {
    shlex::try_quote(text).unwrap().into_owned()
}

/// A diff's added lines, unindented.
pub fn added_lines(diff: &str) -> Vec<&str> {
    diff.lines()
        .filter(|line| !line.starts_with("+++ "))
        .filter_map(|line| line.strip_prefix('+'))
        .map(str::trim)
        .collect()
}

/// The added lines of the best patch in the result of `repair`.
#[track_caller]
pub fn best_patch(result: &Value) -> Vec<&str> {
    added_lines(result["patches"][0]["diff"].text())
}

/// Each patch's verdict in the result of `check`.
#[track_caller]
pub fn verdicts(result: &Value) -> Vec<&str> {
    result["patches"].texts_of("verdict")
}

/// A list of located lines, each as `file:line`.
#[track_caller]
pub fn places(lines: &Value) -> Vec<String> {
    lines.items().iter().map(|line| format!("{}:{}", line["file"].text(), line["line"])).collect()
}

/// The result of `rank` as an object from each tool to its score.
#[track_caller]
pub fn scores(result: &Value) -> Value {
    result["ranking"].items().iter().map(|row| (row["tool"].text(), row["score"].clone())).collect()
}
