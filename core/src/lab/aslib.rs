//! Exports a history as a scenario for ASlib, the algorithm selection library.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::Experiment;
use super::folds::replayable;
use crate::history::{Case, Evidence};
use crate::rank::Formula;

const README: &str = "\
Automated program repair tools on Java bugs, exported by Fixpick.

An instance is a bug, and its features are those of its faulty lines and test error. Each project is one fold.
The measure `fixed` is 1 if the tool met the goal, and 0 if not.

ASlib allows no missing performance value. So a tool that was never tried on a bug, crashed, or gave a patch
that nobody judged has the value 0 and the status not_applicable. That is not a failure: leave such runs out of rates.
";

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}

/// Makes the names distinct and ASCII-only, as ASlib requires.
fn plain_names<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut taken = BTreeMap::<String, usize>::new();
    let plain = |name: &String| {
        let is_plain = |c: char| c == ' ' || c.is_ascii_graphic();
        let name: String =
            name.chars().map(|c| if is_plain(c) { c.into() } else { format!("u{:04x}", u32::from(c)) }).collect();
        let count = taken.entry(name.clone()).or_default();
        *count += 1;
        if *count == 1 { name } else { format!("{name} ({count})") }
    };
    names.map(plain).collect()
}

fn arff(relation: &str, attributes: &[String], rows: impl Iterator<Item = (String, String)>) -> String {
    let attributes: String = attributes.iter().map(|attribute| format!("@ATTRIBUTE {attribute}\n")).collect();
    let rows: String = rows.map(|(bug, values)| format!("{},1,{values}\n", quoted(&bug))).collect();
    format!(
        "@RELATION {relation}_FIXPICK\n\n@ATTRIBUTE instance_id STRING\n@ATTRIBUTE repetition NUMERIC\n{attributes}\n@DATA\n{rows}"
    )
}

fn features(case: &Case) -> BTreeMap<String, f64> {
    let mut features = case.bug.code_measures();
    features.insert("hunks".into(), case.bug.hunks.len() as f64);
    features.insert("lines".into(), case.bug.lines().count() as f64);
    features.extend(Formula::Paper.error(&case.bug.errors).map(|error| (format!("error_{error}"), 1.0)));
    for line in case.bug.lines() {
        features.extend(line.kind.iter().map(|kind| (format!("kind_{kind}"), 1.0)));
        features.extend(line.paper.iter().map(|id| (format!("pattern_{id}"), 1.0)));
    }
    features
}

/// The name and contents of each file of the scenario. Each project is one fold.
/// The readme.txt among them explains how missing runs are encoded.
pub fn aslib_scenario(evidence: &Evidence, experiment: &Experiment) -> Vec<(String, String)> {
    let (cases, goal, tools) =
        (replayable(evidence, experiment), super::goal_of(evidence, experiment), experiment.options.tools_in(evidence));
    let names: BTreeSet<_> = cases.iter().flat_map(|case| features(case).into_keys()).collect();
    let projects: BTreeSet<_> = cases.iter().map(|case| &case.project).collect();
    let feature_names = plain_names(names.iter());
    let bug_names = plain_names(cases.iter().map(|case| &case.name));
    let tool_names = plain_names(tools.iter().map(|&tool| &evidence.tools[tool].0));
    let about_tool = |name: &String| (name.clone(), json!({ "configuration": "", "deterministic": true }));
    let algorithms = serde_json::Map::from_iter(tool_names.iter().map(about_tool));
    // JSON is valid YAML, and quotes any tool's name safely.
    let description = json!({
        "scenario_id": "FIXPICK", "performance_measures": ["fixed"], "maximize": [true], "performance_type": ["solution_quality"],
        "algorithm_cutoff_time": "?", "algorithm_cutoff_memory": "?", "features_cutoff_time": "?", "features_cutoff_memory": "?",
        "algorithms_deterministic": tool_names, "algorithms_stochastic": null,
        "features_deterministic": feature_names, "features_stochastic": null, "metainfo_algorithms": algorithms,
        "number_of_feature_steps": 1, "default_steps": ["syntax"], "feature_steps": { "syntax": { "provides": feature_names } },
    });
    let runs = cases.iter().zip(&bug_names).flat_map(|(case, bug)| {
        tools.iter().zip(&tool_names).map(move |(&tool, name)| {
            let is_met = case.runs.iter().find(|run| run.tool == tool).and_then(|run| goal.is_met(run.outcome));
            let result = is_met.map_or("0,not_applicable".into(), |is_met| format!("{},ok", u8::from(is_met)));
            (bug.clone(), format!("{},{result}", quoted(name)))
        })
    });
    let per_bug = |values: &dyn Fn(&Case) -> String| {
        cases.iter().zip(&bug_names).map(|(case, bug)| (bug.clone(), values(case))).collect::<Vec<_>>().into_iter()
    };
    let values = |case: &Case| {
        let features = features(case);
        names.iter().map(|name| features.get(name).unwrap_or(&0.0).to_string()).collect::<Vec<_>>().join(",")
    };
    let fold = |case: &Case| (projects.iter().take_while(|project| ***project != case.project).count() + 1).to_string();
    let run_columns = ["algorithm STRING", "fixed NUMERIC", "runstatus {ok,timeout,memout,not_applicable,crash,other}"]
        .map(String::from);
    let feature_columns: Vec<_> = feature_names.iter().map(|name| format!("{} NUMERIC", quoted(name))).collect();
    let status_column = ["syntax {ok,timeout,memout,presolved,crash,other,unknown}".to_string()];
    vec![
        ("description.txt".into(), format!("{description:#}\n")),
        ("algorithm_runs.arff".into(), arff("ALGORITHM_RUNS", &run_columns, runs)),
        ("feature_values.arff".into(), arff("FEATURE_VALUES", &feature_columns, per_bug(&values))),
        ("feature_runstatus.arff".into(), arff("FEATURE_RUNSTATUS", &status_column, per_bug(&|_| "ok".into()))),
        ("cv.arff".into(), arff("CV", &["fold NUMERIC".into()], per_bug(&fold))),
        (
            "readme.txt".into(),
            format!("{README}\nSettings: {}\n", super::SettingsUsed::of_replay(evidence, experiment, goal)),
        ),
    ]
}
