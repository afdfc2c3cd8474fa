//! `fixpick check`: tests the working tree or the given patches, and prints the verdicts.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use fixpick_core::limits;
use fixpick_engine::{Monitor, Project, Validation, Verdict, check, check_working_tree};
use serde::Serialize;
use serde_json::json;

use crate::progress::{ProgressStyle, monitor};
use crate::report::{Format, FormatArguments, github, json, markdown, text, words};
use crate::test_arguments::{TestArguments, exit_code, note_tests};
use crate::{files, output, signals};

/// Test your current edits, or patch files, in a copy of the project
///
/// With no PATCH, it reports which tests your edits have fixed or broken. Otherwise it tests each patch on its own.
///
/// Exits 0 if your edits or at least one patch pass the tests, 1 if not, and 2 on an error or an inconclusive result.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick check
  fixpick check fix.diff
  fixpick check patches/ --target CartTest#total --json
  fixpick check fix.diff --test 'ant test'")]
pub struct Arguments {
    /// Unified diffs, or folders of .diff and .patch files; - is standard input [default: test your current files]
    #[arg(value_name = "PATCH")]
    patches: Vec<PathBuf>,
    /// The project's root folder. The tests run in a copy of it
    #[arg(long, default_value = ".", value_name = "DIR")]
    project: PathBuf,
    #[command(flatten)]
    testing: TestArguments,
    #[command(flatten)]
    output: FormatArguments,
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
    let (format, monitor) = (arguments.output.chosen(json)?, &monitor(ProgressStyle::Patches));
    match arguments.patches.is_empty() {
        true => of_working_tree(&arguments, format, monitor),
        false => of_patches(&arguments, format, monitor),
    }
}

fn of_working_tree(arguments: &Arguments, format: Format, monitor: &Monitor) -> Result<ExitCode> {
    signals::catch()?;
    let report = check_working_tree(&arguments.project, arguments.testing.options()?, monitor)?;
    if let Some(age) = report.age_of_earlier_run {
        output::note(format!("Fixed and broken tests are relative to the cached test run from {}.", words::ago(age)));
    }
    match format {
        Format::Text => output::line(text::checked_tree(&report)),
        Format::Json if arguments.output.full => output::json(&report),
        Format::Json => output::json(&json::bounded(json!(report), 0)),
        Format::Markdown => output::line(markdown::checked_tree(&report)),
        Format::Github => output::line(github::checked_tree(&report, &arguments.project)),
    }
    Ok(exit_code(report.conclusion()))
}

fn of_patches(arguments: &Arguments, format: Format, monitor: &Monitor) -> Result<ExitCode> {
    let (names, diffs): (Vec<_>, Vec<_>) = read_diffs(&arguments.patches)?.into_iter().unzip();
    signals::catch()?;
    let project = Project::open(&arguments.project, arguments.testing.options()?, monitor)?;
    let report = check(&project, &diffs, monitor)?;
    note_tests("Flaky", report.validations.iter().flat_map(|validation| &validation.flaky).collect::<BTreeSet<_>>());
    let named = || names.iter().zip(&report.validations);
    let checked: Vec<_> = named().map(|(file, validation)| Checked { file, validation }).collect();
    match format {
        Format::Text => print(&checked),
        Format::Json => output::json(&json!({
            "patches": checked, "targets": report.targets, "already_red": report.already_red, "warnings": report.warnings,
        })),
        Format::Markdown => output::line(markdown::checked_patches(named())),
        Format::Github => output::line(github::checked_patches(named())),
    }
    Ok(exit_code(report.conclusion()))
}

/// Prints the verdicts as a table, with the first line of each reason. A longer reason also goes to standard error in
/// full.
fn print(checked: &[Checked]) {
    let mut rows = Vec::new();
    for Checked { file, validation } in checked {
        if validation.reason.contains('\n') {
            output::note(format!("{file}: {}", validation.reason));
        }
        let usual_reason = match validation.verdict {
            Verdict::Passes => "the targets pass, and no other test broke",
            _ => "",
        };
        let reason = validation.reason.lines().next().unwrap_or(usual_reason);
        rows.push(vec![file.to_string(), validation.verdict.to_string(), reason.into()]);
    }
    output::table(&["Patch", "Verdict", "Why"], rows);
}
