//! `fixpick prompt`: prints a repair prompt for a language model, or converts the model's answer into a diff.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use fixpick_core::limits;
use fixpick_core::model::{Question, Reading, Recipient, WHAT_TO_ASK, tokens_in};
use fixpick_engine::{LocateOptions, Project, ProjectOptions, PromptMaterial};
use serde_json::json;

use crate::bug::BugArguments;
use crate::git::GitArguments;
use crate::progress::{ProgressStyle, monitor};
use crate::test_arguments::BuildArguments;
use crate::{files, output, signals};

/// Print a prompt that asks a language model to fix the bug, or turn the model's answer into a diff
///
/// Nothing is sent anywhere: paste the prompt into a chat yourself. With no FILE, the project's tests are run to locate
/// the faulty lines.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick prompt
  fixpick prompt src/main/java/shop/Cart.java:15 --failure target/surefire-reports
  fixpick prompt src/main/java/shop/Cart.java:15 --answer answer.md > fix.diff")]
pub struct Arguments {
    /// With no FILE, the project's tests are run and the faulty lines located
    #[command(flatten)]
    bug: BugArguments,
    /// The project's root folder
    #[arg(long, default_value = ".", value_name = "DIR")]
    project: PathBuf,
    /// A folder or zip of sources and tests for the prompt to quote from. Can be repeated
    ///
    /// [default: the src folder that contains FILE, and the test folder beside it]
    #[arg(long, value_name = "DIR")]
    source: Vec<PathBuf>,
    /// A failing test to explain: Class, Class#method or pkg.Class#method. Can be repeated [default: all failing tests]
    #[arg(long, value_name = "TEST")]
    target: Vec<String>,
    /// A text file with the bug report, to include in the prompt
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// The size limit for the prompt, in tokens. A token is estimated as three bytes
    #[arg(long, alias = "max-tokens", default_value_t = Question::USUAL_TOKENS, value_name = "N")]
    tokens: usize,
    /// A file with the model's answer, to print as an untested diff; - is standard input
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    /// If the answer can be read as several different patches, print the Nth
    #[arg(long, default_value = "1", requires = "answer", value_name = "N")]
    reading: NonZeroUsize,
    #[command(flatten)]
    build: BuildArguments,
    #[command(flatten)]
    git: GitArguments,
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let report = files::read_report(arguments.report.as_deref())?;
    let answer = arguments.answer.as_deref().map(|path| files::read_text(path, limits::ANSWER)).transpose()?;
    let monitor = &monitor(ProgressStyle::Patches);
    let project;
    let material = if arguments.bug.is_given() {
        let bug = arguments.bug.open_for(&arguments.target)?;
        PromptMaterial::of_marked(&bug, &arguments.project, &arguments.source, report, monitor)?
    } else {
        fixpick_engine::inputs::check_exist(&arguments.source)?;
        let locate = LocateOptions {
            source_folders: arguments.source.clone(),
            failures: arguments.bug.failures()?,
            errors: arguments.bug.typed_errors()?,
            bug_report: report,
            since: arguments.git.since(&arguments.project)?,
            ..LocateOptions::default()
        };
        signals::catch()?;
        let options = ProjectOptions { runs_only_targets: true, ..arguments.build.options(&arguments.target, None)? };
        project = Project::open(&arguments.project, options, monitor)?;
        PromptMaterial::of_project(&project, &locate, monitor)?
    };
    match answer {
        Some(answer) => print_change(&material, &answer, arguments.reading.get(), json),
        None => print_prompt(&material, arguments.tokens, json),
    }
}

fn print_prompt(material: &PromptMaterial, most_tokens: usize, json: bool) -> Result<()> {
    let prompt = material.prompt(most_tokens, Recipient::ChatModel)?;
    if !material.says_what_goes_wrong() {
        output::warn(["the prompt does not say what goes wrong. Add --failure or --report."]);
    }
    match json {
        true => output::json(&json!({ "prompt": prompt, "tokens": tokens_in(&prompt) })),
        false => output::bytes(output::printable(&prompt).as_bytes()),
    }
    Ok(())
}

fn print_change(material: &PromptMaterial, answer: &str, number: usize, json: bool) -> Result<()> {
    let readings = material.readings_of(answer).map_err(|why| anyhow!("there is no patch: {why}. {WHAT_TO_ASK}"))?;
    let Some(chosen) = readings.get(number - 1) else {
        bail!("--reading {number} is too high: the answer has only {}.", readings.len())
    };
    if json {
        let diff = |reading: &Reading| String::from_utf8_lossy(&reading.change.to_diff()).into_owned();
        let all: Vec<_> =
            readings.iter().map(|reading| json!({ "diff": diff(reading), "cautions": reading.cautions })).collect();
        output::json(&json!({ "diff": diff(chosen), "readings": all }));
        return Ok(());
    }
    output::bytes(&chosen.change.to_diff());
    output::warn(&chosen.cautions);
    if readings.len() > 1 {
        let count = readings.len();
        output::note(format!(
            "The answer can be understood in {count} ways. This is number {number}, and --reading N prints another."
        ));
    }
    Ok(())
}
