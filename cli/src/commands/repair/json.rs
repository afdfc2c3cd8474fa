//! Formats the report of `fixpick repair` as JSON. The keys are a stable interface.

use fixpick_engine::{Group, PassingPatch, Report, TimeSpent};
use serde_json::{Value, json};

use crate::attempts::AttemptRow;
use crate::commands::suggest;
use crate::files;
use crate::report::json;

/// The report as JSON. Unless `is_full`, long lists are shortened.
pub fn of(report: &Report, is_full: bool) -> Value {
    let TimeSpent { build, coverage, cause, patches, confirm } = report.time;
    let group = |group: &Group| json!({ "mended": group.is_fixed, "tried": group.patches_tried() });
    let mut value = json::of_diagnosis(report, if is_full { usize::MAX } else { json::MOST_LINES }, group);
    let seconds = json!({
        "build": build.as_secs_f64(), "coverage": coverage.as_secs_f64(), "cause": cause.as_secs_f64(),
        "patches": patches.as_secs_f64(), "confirm": confirm.as_secs_f64(),
    });
    let of_the_search = [
        ("patches", report.patches.iter().map(patch).collect()),
        ("tried", json!(report.verdicts.total())),
        ("verdicts", json!(report.verdicts)),
        ("targets", json!(report.targets())),
        ("already_red", json!(report.already_red)),
        ("flaky", json!(report.flaky)),
        ("causes", json!(report.causes())),
        ("jdk", json!(report.jdk)),
        ("seconds", seconds),
        ("attempts", json!(report.trials().map(AttemptRow::of).collect::<Vec<_>>())),
        ("next", json!(report.next_group().map_or(&[][..], |group| &group.plan))),
        ("logs", json!(report.logs.as_deref().map(files::name))),
    ];
    of_the_search.into_iter().for_each(|(key, entry)| value[key] = entry);
    if is_full { value } else { json::bounded(value, report.lines(usize::MAX).len()) }
}

fn patch(patch: &PassingPatch) -> Value {
    let mut value = suggest::to_json(&patch.proposal);
    value["tool"] = json!(patch.origin.as_ref().map(|(tool, _)| tool));
    value["targets"] = json!(patch.targets);
    value["undoes_change"] = json!(patch.proposal.undoes_change);
    value["cautions"] = json!(patch.cautions());
    value
}
