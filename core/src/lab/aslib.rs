//! A history as a scenario of ASlib, the algorithm selection library.

use std::collections::BTreeSet;

use serde_json::json;

use super::Experiment;
use super::folds::replayable;
use crate::history::{Case, Evidence};
use crate::rank::Formula;

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'"))
}

fn arff(relation: &str, attributes: &[String], rows: impl Iterator<Item = (String, String)>) -> String {
    let attributes: String = attributes.iter().map(|attribute| format!("@ATTRIBUTE {attribute}\n")).collect();
    let rows: String = rows.map(|(bug, values)| format!("{},1,{values}\n", quoted(&bug))).collect();
    format!(
        "@RELATION {relation}\n\n@ATTRIBUTE instance_id STRING\n@ATTRIBUTE repetition NUMERIC\n{attributes}\n@DATA\n{rows}"
    )
}

fn features(case: &Case) -> std::collections::BTreeMap<String, f64> {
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

/// The scenario's files by name. Each project is one fold, and a tool never tried on a bug has a missing value.
pub fn aslib_scenario(evidence: &Evidence, experiment: &Experiment) -> Vec<(String, String)> {
    let (cases, goal, tools) = (
        replayable(evidence, experiment),
        experiment.options.goal_for(evidence),
        experiment.options.tools_in(evidence),
    );
    let names: BTreeSet<_> = cases.iter().flat_map(|case| features(case).into_keys()).collect();
    let projects: BTreeSet<_> = cases.iter().map(|case| &case.project).collect();
    let algorithms: serde_json::Map<_, _> = tools
        .iter()
        .map(|&tool| (evidence.tools[tool].0.clone(), json!({ "configuration": "", "deterministic": true })))
        .collect();
    // JSON is valid YAML, and quotes any tool's name safely.
    let description = json!({
        "scenario_id": "FIXPICK", "performance_measures": ["fixed"], "maximize": [true], "performance_type": ["solution_quality"],
        "algorithm_cutoff_time": "?", "algorithm_cutoff_memory": "?", "features_cutoff_time": "?", "features_cutoff_memory": "?",
        "features_deterministic": names, "features_stochastic": null, "metainfo_algorithms": algorithms,
        "number_of_feature_steps": 1, "default_steps": ["syntax"], "feature_steps": { "syntax": { "provides": names } },
    });
    let runs = cases.iter().flat_map(|case| {
        tools.iter().map(move |&tool| {
            let is_met = case.runs.iter().find(|run| run.tool == tool).and_then(|run| goal.is_met(run.outcome));
            let result = is_met.map_or("?,not_applicable".into(), |is_met| format!("{},ok", u8::from(is_met)));
            (case.name.clone(), format!("{},{result}", quoted(&evidence.tools[tool].0)))
        })
    });
    let per_bug = |values: &dyn Fn(&Case) -> String| {
        Vec::from_iter(cases.iter().map(|case| (case.name.clone(), values(case)))).into_iter()
    };
    let values = |case: &Case| {
        let features = features(case);
        Vec::from_iter(names.iter().map(|name| features.get(name).unwrap_or(&0.0).to_string())).join(",")
    };
    let fold = |case: &Case| (projects.iter().take_while(|project| ***project != case.project).count() + 1).to_string();
    let run_columns = ["algorithm STRING", "fixed NUMERIC", "runstatus {ok,timeout,memout,not_applicable,crash,other}"]
        .map(String::from);
    let feature_columns: Vec<_> = names.iter().map(|name| format!("{} NUMERIC", quoted(name))).collect();
    let status_column = ["syntax {ok,timeout,memout,presolved,crash,other,unknown}".to_string()];
    vec![
        ("description.txt".into(), format!("{description:#}\n")),
        ("algorithm_runs.arff".into(), arff("ALGORITHM_RUNS", &run_columns, runs)),
        ("feature_values.arff".into(), arff("FEATURE_VALUES", &feature_columns, per_bug(&values))),
        ("feature_runstatus.arff".into(), arff("FEATURE_RUNSTATUS", &status_column, per_bug(&|_| "ok".into()))),
        ("cv.arff".into(), arff("CV", &["fold NUMERIC".into()], per_bug(&fold))),
    ]
}
