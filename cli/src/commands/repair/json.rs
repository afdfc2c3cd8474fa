//! A repair's report as JSON. Its keys are a contract.

use fixpick_engine::{Group, PassingPatch, Report, TimeSpent};
use serde_json::{Value, json};

use crate::attempts::AttemptRow;
use crate::commands::suggest;
use crate::{files, suspects};

const MOST_LINES: usize = 100;

pub fn of(report: &Report) -> Value {
    let TimeSpent { build, coverage, cause, patches, confirm } = report.time;
    json!({
        "patches": report.patches.iter().map(patch).collect::<Value>(),
        "tried": report.verdicts.total(),
        "verdicts": report.verdicts,
        "targets": report.targets(),
        "already_red": report.already_red,
        "flaky": report.flaky,
        "causes": report.causes(),
        "jdk": report.jdk,
        "groups": report.groups.iter().map(group).collect::<Value>(),
        "lines": report.lines(MOST_LINES),
        "seconds": {
            "build": build.as_secs_f64(), "coverage": coverage.as_secs_f64(), "cause": cause.as_secs_f64(),
            "patches": patches.as_secs_f64(), "confirm": confirm.as_secs_f64(),
        },
        "attempts": report.trials().map(AttemptRow::of).collect::<Vec<_>>(),
        "next": report.next_group().map_or(&[][..], |group| &group.plan),
        "logs": report.logs.as_deref().map(files::name),
        "warnings": report.warnings,
    })
}

fn patch(patch: &PassingPatch) -> Value {
    let mut value = suggest::to_json(&patch.proposal);
    value["tool"] = json!(patch.origin.as_ref().map(|(tool, _)| tool));
    value["targets"] = json!(patch.targets);
    value["undoes_change"] = json!(patch.proposal.undoes_change);
    value["cautions"] = json!(patch.cautions());
    value
}

fn group(Group { bug, is_mended, .. }: &Group) -> Value {
    json!({ "targets": bug.targets, "lines": suspects::first(&bug.lines, MOST_LINES), "mended": is_mended })
}
