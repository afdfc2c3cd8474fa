use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use fixpick_core::limits;
use fixpick_engine::{Error, Project, Validation, Validator};
use serde::Serialize;
use serde_json::json;

use crate::progress::{Following, Reporter};
use crate::testing::{TestArguments, exit_code, note_baseline, note_tests};
use crate::{bar, files, output, signals};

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
struct Checked {
    file: String,
    #[serde(flatten)]
    validation: Validation,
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
    let diffs = read_diffs(&arguments.patches)?;
    signals::catch()?;
    let reporter = Reporter::new(Following::Patches);
    let (testing, monitor) = (&arguments.testing, &reporter.monitor);
    let validator = match testing.commands()? {
        Some(tests) => Validator::new(&arguments.project, tests, monitor)?,
        None => {
            let project = Project::test(&arguments.project, &testing.discovery()?, monitor)?;
            let targets = project.targets(&testing.target)?;
            if testing.target.is_empty() && project.by_cause(&targets).len() > 1 {
                monitor.warn("the failing tests seem to have unrelated causes, and a patch must mend them all. --target picks some.");
            }
            project.validator(&targets, monitor)?
        }
    };
    note_baseline(validator.baseline());
    let mut checked = Vec::new();
    for ((file, diff), number) in diffs.iter().zip(1..) {
        bar::show(&format!("Testing patch {number} of {}", diffs.len()), (number - 1) as f64 / diffs.len() as f64);
        match validator.validate_diff(diff, &reporter.monitor) {
            Err(Error::Cancelled) => break,
            validation => checked.push(Checked { file: file.clone(), validation: validation? }),
        }
    }
    note_tests(
        "Flaky",
        std::collections::BTreeSet::from_iter(checked.iter().flat_map(|checked| &checked.validation.flaky)),
    );
    if json {
        let (baseline, warnings) = (validator.baseline(), reporter.warnings());
        output::json(
            &json!({ "patches": checked, "targets": baseline.targets, "already_red": baseline.already_red, "warnings": warnings }),
        );
    } else {
        print(&checked);
    }
    Ok(exit_code(&Vec::from_iter(checked.iter().map(|checked| Some(checked.validation.verdict)))))
}

/// A reason's first line goes in the table, and the output that follows it to standard error.
fn print(checked: &[Checked]) {
    let mut rows = Vec::new();
    for Checked { file, validation } in checked {
        if validation.reason.contains('\n') {
            output::note(format!("{file}: {}", validation.reason));
        }
        rows.push(vec![
            file.clone(),
            validation.verdict.to_string(),
            validation.reason.lines().next().unwrap_or_default().into(),
        ]);
    }
    output::table(&["Patch", "Verdict", "Why"], rows);
}
