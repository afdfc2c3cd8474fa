//! `tools.toml`, and shell scripts that play repair tools for the shop's Invoice bug.

use serde_json::{Value, json};

use super::shop::{BUG, CHECK};
use super::{Folder, quote};

/// A script that fixes the bug.
pub const FIX: &str = r#"sed 's/return net;/return gross;/' "$2" > edited && mv edited "$2""#;
/// A script that never ends. It first lists itself and its child in the file `pids`.
pub const HANG: &str = r#"sleep 600 & echo $$ $! > "$1/pids.tmp"; mv "$1/pids.tmp" "$1/pids"; wait"#;

/// A script that makes the faulty line return this.
pub fn returning(value: &str) -> String {
    FIX.replace("gross", value)
}

/// A shell script as a tool. `$1` is the folder of tools.toml, `$2` the faulty file and `$3` the place for a diff.
pub fn script(text: &str) -> Value {
    json!({ "command": ["sh", "-c", text, "sh", "{tools}", "{file}", "{patch}"] })
}

/// A table with the keys of both, where the second one wins.
pub fn with(mut table: Value, more: Value) -> Value {
    table.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    table
}

/// JSON's strings, numbers and arrays are TOML's too.
fn pairs(table: &Value) -> Vec<String> {
    let pair = |(key, value): (&String, &Value)| {
        if value.is_object() {
            format!("{key} = {{ {} }}", pairs(value).join(", "))
        } else {
            format!("{key} = {value}")
        }
    };
    table.as_object().unwrap().iter().map(pair).collect()
}

pub fn tools_toml(settings: Value, tools: &[(&str, Value)]) -> String {
    let mut lines = pairs(&settings);
    for (name, tool) in tools {
        lines.push(format!("[tools.{}]", json!(name)));
        lines.extend(pairs(tool));
    }
    lines.join("\n") + "\n"
}

impl Folder {
    /// Writes a tools.toml for the shop, and returns the command that runs its tools in order. That records the bug as
    /// `Shop_1` in `mine.json`.
    pub fn set_up_run(&self, tools: &[(&str, Value)]) -> String {
        self.set_up_run_with(json!({}), tools)
    }

    pub fn set_up_run_with(&self, settings: Value, tools: &[(&str, Value)]) -> String {
        self.write("tools.toml", tools_toml(with(json!({ "project": "shop", "test": CHECK }), settings), tools));
        let order: Vec<_> = tools.iter().map(|(name, _)| format!("--tool {}", quote(name))).collect();
        format!("run {BUG} --tools tools.toml --history mine.json --name Shop_1 {}", order.join(" "))
    }
}
