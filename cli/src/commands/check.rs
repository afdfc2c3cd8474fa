use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use fixpick_core::limits;
use fixpick_engine::{Project, Validation, check};
use serde::Serialize;
use serde_json::json;

use crate::progress::{Following, monitor};
use crate::testing::{TestArguments, exit_code, note_tests};
use crate::{files, output, signals};

/// Test anyone's patches, each in a copy of the project. Exits 1 if none passes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick check fix.diff
  fixpick check patches/ --target CartTest#total --json
  fixpick check fix.diff --test 'ant test'")]
pub struct Arguments {
    /// Unified diffs, or folders of .diff and .patch files; - is standard input
    #[arg(required = true, value_name = "PATCH")]
    patches: Vec<PathBuf>,
    /// The folder to copy
    #[arg(long, default_value = ".", value_name = "DIR")]
    project: PathBuf,
    #[command(flatten)]
    testing: TestArguments,
}

#[derive(Serialize)]
struct Checked<'a> {
    file: &'a str,
    #[serde(flatten)]
    validation: &'a Validation,
}

fn read_diffs(given: &[PathBuf]) -> Result<Vec<(String, Vec<u8>)>> {
    let mut diffs = Vec::new();
    for path in given {
        let found = files::expand(path, |name| name.ends_with(".diff") || name.ends_with(".patch"))?;
        if found.is_empty() {
            anyhow::bail!(
                "{}: there is no .diff or .patch file in it. Name the patches themselves.",
                files::name(path)
            );
        }
        for path in found {
            diffs.push((files::name(&path), files::read(&path, limits::DIFF)?));
        }
    }
    Ok(diffs)
}

pub fn run(arguments: Arguments, json: bool) -> Result<ExitCode> {
    let (names, diffs): (Vec<_>, Vec<_>) = read_diffs(&arguments.patches)?.into_iter().unzip();
    signals::catch()?;
    let monitor = &monitor(Following::Patches);
    let project = Project::open(&arguments.project, arguments.testing.options()?, monitor)?;
    let report = check(&project, &diffs, monitor)?;
    note_tests("Flaky", report.validations.iter().flat_map(|validation| &validation.flaky).collect::<BTreeSet<_>>());
    let checked: Vec<_> =
        names.iter().zip(&report.validations).map(|(file, validation)| Checked { file, validation }).collect();
    if json {
        output::json(&json!({
            "patches": checked, "targets": report.targets, "already_red": report.already_red, "warnings": report.warnings,
        }));
    } else {
        print(&checked);
    }
    Ok(exit_code(report.conclusion()))
}

/// A reason's first line goes in the table, and the output that follows it to standard error.
fn print(checked: &[Checked]) {
    let mut rows = Vec::new();
    for Checked { file, validation } in checked {
        if validation.reason.contains('\n') {
            output::note(format!("{file}: {}", validation.reason));
        }
        rows.push(vec![
            file.to_string(),
            validation.verdict.to_string(),
            validation.reason.lines().next().unwrap_or_default().into(),
        ]);
    }
    output::table(&["Patch", "Verdict", "Why"], rows);
}
