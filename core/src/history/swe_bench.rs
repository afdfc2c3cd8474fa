//! Reads the result files of SWE-bench's harness and leaderboards, and of benchmarks that use the same formats.
//!
//! A resolved task is imported as `plausible`, because only tests have checked its patch.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::importer::Importer;
use super::{Attempt, DetailedAttempt, Outcome};
use crate::error::{Result, bail};
use crate::sheet;
use crate::text::file_name;

/// The task lists in a run's report, by the outcome that they imply. If a task is in several lists, the last one wins.
const LISTS: [(Outcome, &[&str]); 3] = [
    (
        Outcome::Failed,
        &[
            "submitted_ids",
            "generated",
            "unresolved_ids",
            "not_resolved",
            "empty_patch_ids",
            "empty_error_patch_ids",
            "no_generation",
        ],
    ),
    (Outcome::Crashed, &["error_ids", "infra_failure_ids", "no_logs", "install_fail", "reset_failed"]),
    (Outcome::Plausible, &["resolved_ids", "resolved"]),
];
/// A report with none of these lists is assumed to omit the tasks that failed.
const LISTS_OF_ALL_FAILURES: [&str; 4] = ["submitted_ids", "generated", "unresolved_ids", "not_resolved"];
/// Generic file and folder names, which cannot be a model's name.
const COMMON_NAMES: [&str; 8] =
    ["results", "result", "report", "final_report", "per_instance_details", "logs", ".", ".."];
/// How many percentage points a leaderboard's score may differ from the score computed from its task list.
const ROUNDING: f64 = 2.0;

type Object = Map<String, Value>;

/// Whether a file is one of the summaries stored beside a submission's results. Imports skip those.
pub(super) fn is_summary(path: &str) -> bool {
    file_name(path).starts_with("resolved_by_") || file_name(path) == "patch_stats.json"
}

/// Imports a SWE-bench result file. Returns false if the file is in none of the known formats.
pub(super) fn read(path: &str, file: &Object, importer: &mut Importer) -> Result<bool> {
    let are_all = |is_of_shape: fn(&Value) -> bool| !file.is_empty() && file.values().all(is_of_shape);
    if let Some(boards) = file.get("leaderboards").and_then(Value::as_array) {
        read_leaderboards(boards, importer)?;
    } else if LISTS[2].1.iter().any(|list| file.get(*list).is_some_and(Value::is_array)) {
        read_lists(file, &model_in(path, "", importer), importer)?;
    } else if let (Some(Value::String(task)), Some(Value::Bool(_))) = (file.get("instance_id"), file.get("resolved")) {
        read_task(task, &Value::Object(file.clone()), &model_in(path, task, importer), importer)?;
    } else if are_all(is_task) {
        let model = model_in(path, file.keys().next().map_or("", String::as_str), importer);
        file.iter().try_for_each(|(task, result)| read_task(task, result, &model, importer))?;
    } else if are_all(|tasks| tasks.as_object().is_some_and(|tasks| !tasks.is_empty() && tasks.values().all(is_task))) {
        file.iter().try_for_each(|(model, tasks)| read_tasks(tasks, model, importer))?;
    } else {
        return Ok(false);
    }
    Ok(true)
}

fn is_task(result: &Value) -> bool {
    result["resolved"].is_boolean()
}

/// Guesses the model's name from a file's path, because the contents do not give it.
/// The harness names its report `MODEL.RUN.json`; other files are in a folder named after the model.
fn model_in(path: &str, task: &str, importer: &Importer) -> String {
    let path = path.trim_end_matches(".gz").trim_end_matches(".json");
    let is_telling =
        |part: &&str| !part.is_empty() && !COMMON_NAMES.contains(part) && (task.is_empty() || !part.starts_with(task));
    let Some(name) = path.rsplit(['/', '\\']).find(is_telling) else { return importer.study_name().into() };
    let is_version = |model: &str, run: &str| model.ends_with(char::is_numeric) && run.starts_with(char::is_numeric);
    let model = name.rsplit_once('.').filter(|(model, run)| name == file_name(path) && !is_version(model, run));
    model.map_or(name, |(model, _)| model).replace("__", "/")
}

fn read_task(task: &str, result: &Value, model: &str, importer: &mut Importer) -> Result<()> {
    let outcome = match (result["resolved"].as_bool(), result["infra_failure"].as_bool()) {
        (Some(true), _) => Outcome::Plausible,
        (Some(false), None | Some(false)) => Outcome::Failed,
        _ => Outcome::Crashed,
    };
    let usd = match result["cost"].as_str().filter(|text| !sheet::is_missing(text)) {
        Some(text) => Some(sheet::parse_amount(text).map_err(|error| error.within("cost"))?),
        None => result["cost"].as_f64(),
    };
    let bug = importer.named_bug(task, "")?;
    importer.add("", bug, model, DetailedAttempt::from(Attempt { usd, ..outcome.into() }))
}

fn read_tasks(tasks: &Value, model: &str, importer: &mut Importer) -> Result<()> {
    tasks.as_object().into_iter().flatten().try_for_each(|(task, result)| read_task(task, result, model, importer))
}

fn read_lists(report: &Object, model: &str, importer: &mut Importer) -> Result<()> {
    let mut outcomes = BTreeMap::new();
    for (outcome, lists) in LISTS {
        let tasks = lists.iter().filter_map(|list| report.get(*list)?.as_array()).flatten();
        outcomes.extend(tasks.filter_map(Value::as_str).map(|task| (task, outcome)));
    }
    for (task, outcome) in outcomes {
        let bug = importer.named_bug(task, "")?;
        importer.add("", bug, model, outcome.into())?;
    }
    if !LISTS_OF_ALL_FAILURES.iter().any(|list| report.contains_key(*list)) {
        importer.tools_without_failures.push(model.into());
    }
    Ok(())
}

fn read_leaderboards(boards: &[Value], importer: &mut Importer) -> Result<()> {
    let runs = boards.iter().filter_map(|board| board["results"].as_array()).flatten();
    // One run may be on several boards.
    let mut by_folder = BTreeMap::new();
    for run in runs.filter(|run| run["per_instance_details"].as_object().is_some_and(|tasks| !tasks.is_empty())) {
        by_folder.entry(run["folder"].as_str().or(run["name"].as_str()).unwrap_or_default()).or_insert(run);
    }
    if by_folder.is_empty() {
        bail!(
            "this leaderboard has only totals. Import each run's results.json or per_instance_details.json, in \
             its folder."
        );
    }
    for (&folder, run) in &by_folder {
        let has_namesake = by_folder.values().filter(|other| other["name"] == run["name"]).count() > 1;
        let model = run["name"].as_str().filter(|_| !has_namesake).unwrap_or(folder);
        let tasks: Vec<_> = run["per_instance_details"].as_object().into_iter().flat_map(Object::values).collect();
        let listed = 100.0 * tasks.iter().filter(|task| task["resolved"] == true).count() as f64 / tasks.len() as f64;
        match run["resolved"].as_f64().filter(|stated| (stated - listed).abs() > ROUNDING) {
            Some(stated) => importer.note(format!(
                "{model} is left out: the leaderboard gives it {stated}%, but its list of tasks gives {listed:.1}%."
            )),
            None => read_tasks(&run["per_instance_details"], model, importer)?,
        }
    }
    Ok(())
}
