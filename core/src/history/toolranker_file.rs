//! Reads and writes the files of ToolRanker, the P-EPR authors' tool.
//!
//! There are three kinds: a file of counts for each tool, `DatasetInfo.json` and `APR_fixes_all.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::importer::Importer;
use super::json_file::json_error;
use super::{Count, Outcome, Tally, Tool, paper_tools};
use crate::error::{Result, bail};

#[derive(Serialize, Deserialize)]
struct ToolFile {
    tool_name: String,
    explicit_preferences: Vec<String>,
    total_fixed_count: u32,
    total_failed_count: u32,
    history_preferences: Preferences,
}

/// Each pair is `[correct + 1, failed + 1]`.
#[derive(Serialize, Deserialize)]
struct Preferences {
    type_history: BTreeMap<String, [u32; 2]>,
    test_history: BTreeMap<String, [u32; 2]>,
}

fn spoon_class(kind: &str) -> String {
    let package = match kind {
        _ if kind.contains('.') => return kind.to_string(),
        _ if kind.ends_with("Reference") => "reference",
        "Field" | "Method" | "Parameter" | "Annotation" | "TypeParameter" | "Class" | "Constructor" | "Enum"
        | "EnumValue" | "Interface" | "Record" => "declaration",
        _ => "code",
    };
    format!("class spoon.support.reflect.{package}.Ct{kind}Impl")
}

/// The node kind for a Spoon class name. Keeps the full name if `spoon_class` could not restore it from the kind.
fn kind_of_class(class: &str) -> &str {
    let kind = class.rsplit_once(".Ct").and_then(|(_, name)| name.strip_suffix("Impl"));
    kind.filter(|kind| spoon_class(kind) == class).unwrap_or(class)
}

/// Serializes one tool's keywords and counts as a ToolRanker file.
pub fn write_toolranker(name: &str, tool: &Tool, tally: &Tally) -> String {
    let pair = |count: &Count| [count.fixed.saturating_add(1), count.failed.saturating_add(1)];
    let file = ToolFile {
        tool_name: name.to_string(),
        explicit_preferences: tool.keywords.clone(),
        total_fixed_count: tally.total.fixed,
        total_failed_count: tally.total.failed,
        history_preferences: Preferences {
            type_history: tally.kinds.iter().map(|(kind, count)| (spoon_class(kind), pair(count))).collect(),
            test_history: tally.errors.iter().map(|(error, count)| (error.clone(), pair(count))).collect(),
        },
    };
    serde_json::to_string_pretty(&file).expect("every key is a string")
}

/// Parses a ToolRanker file into the tool's name, keywords and counts.
pub(super) fn parse_tool(json: &str) -> Result<(String, Vec<String>, Tally)> {
    let file: ToolFile = serde_json::from_str(json).map_err(json_error)?;
    let counts = |pairs: BTreeMap<String, [u32; 2]>| -> Result<BTreeMap<String, Count>> {
        let count = |(feature, [fixed, failed]): (String, [u32; 2])| match (fixed.checked_sub(1), failed.checked_sub(1))
        {
            (Some(fixed), Some(failed)) => Ok((kind_of_class(&feature).to_string(), Count { fixed, failed })),
            _ => bail!(
                "the counts of \"{feature}\" include a 0. ToolRanker starts both counts at 1, so each must be 1 \
                 or more."
            ),
        };
        pairs.into_iter().map(count).collect()
    };
    let tally = Tally {
        total: Count { fixed: file.total_fixed_count, failed: file.total_failed_count },
        kinds: counts(file.history_preferences.type_history)?,
        errors: counts(file.history_preferences.test_history)?,
    };
    Ok((file.tool_name, file.explicit_preferences, tally))
}

pub(super) fn read_tool(json: &str, importer: &mut Importer) -> Result<()> {
    let (name, keywords, tally) = parse_tool(json)?;
    let name = importer.tools.of(&name)?;
    let mut tool = importer.context.current.tools.get(&name).cloned().unwrap_or_else(|| paper_tools::describe(&name));
    if tool.keywords != keywords {
        tool.set_keywords(keywords);
    }
    importer.add_tally(name, tool, tally);
    Ok(())
}

#[derive(Deserialize)]
pub(super) struct Sample {
    pub file_path: String,
    pub fault_location: String,
    pub repair_result: String,
    #[serde(default)]
    pub test_error_type: String,
}

/// Parses `DatasetInfo.json`, which lists each tool's samples. A sample points to lines of a Java file.
pub(super) fn parse_samples(json: &str) -> Result<BTreeMap<String, Vec<Sample>>> {
    serde_json::from_str(json).map_err(json_error)
}

pub(super) fn read_samples(json: &str, importer: &mut Importer) -> Result<()> {
    for (tool, samples) in parse_samples(json)? {
        for (index, sample) in samples.iter().enumerate() {
            let mut add = || {
                let bug = importer.bug_in_file(&sample.file_path, &sample.fault_location, &sample.test_error_type)?;
                importer.add("", bug, &tool, sample.repair_result.parse::<Outcome>()?.into())
            };
            add().map_err(|error| error.within(format!("{tool}, sample {}", index + 1)))?;
        }
    }
    Ok(())
}

/// Imports `APR_fixes_all.json`, which lists the bugs for which each tool has a correct or an overfit patch.
pub(super) fn read_fixes(json: &str, importer: &mut Importer) -> Result<()> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct FixedBugs {
        correct: Vec<String>,
        #[serde(default)]
        overfit: Vec<String>,
    }
    let by_tool: BTreeMap<String, FixedBugs> = serde_json::from_str(json).map_err(json_error)?;
    for (tool, fixes) in by_tool {
        for (bugs, outcome) in [(fixes.correct, Outcome::Correct), (fixes.overfit, Outcome::Overfit)] {
            for name in bugs {
                let bug = importer.named_bug(&name, "")?;
                importer.add("", bug, &tool, outcome.into())?;
            }
        }
    }
    importer.notes.push(
        "A list of fixes has no failures, and unlisted bugs count as not tried, so its success rates are too high."
            .into(),
    );
    Ok(())
}
