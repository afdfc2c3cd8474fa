use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fixpick_core::failure::Failure;
use fixpick_core::java::SourceFile;
use fixpick_core::limits;
use fixpick_core::model::{Question, tokens_in};
use fixpick_engine::inputs::read_sources;
use fixpick_engine::{Monitor, Project, path_in};
use serde_json::json;

use crate::bug::BugArguments;
use crate::progress::{Following, Reporter};
use crate::suspects::{self, Method};
use crate::testing::discovery;
use crate::{files, output, signals};

/// Print what a language model needs to fix a bug, or turn its answer into a diff. Nothing is sent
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
    /// The project's root
    #[arg(long, default_value = ".", value_name = "DIR")]
    project: PathBuf,
    /// The sources and tests, once for each folder or zip [default: the src folder around FILE, and test beside it]
    #[arg(long, value_name = "DIR")]
    source: Vec<PathBuf>,
    /// A failing test to explain: Class, Class#method or pkg.Class#method [default: all that fail]
    #[arg(long, value_name = "TEST")]
    target: Vec<String>,
    /// The bug report, as text
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// The most tokens in the prompt, at three bytes each
    #[arg(long, alias = "max-tokens", default_value_t = Question::USUAL_TOKENS, value_name = "N")]
    tokens: usize,
    /// A model's answer to the prompt; - is standard input. Its change is printed as a diff, untested
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
}

struct Subject {
    files: Vec<SourceFile>,
    lines: Vec<(usize, usize)>,
    failures: Vec<Failure>,
    /// Where each file is, in their order.
    paths: Vec<PathBuf>,
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let report = files::read_report(arguments.report.as_deref())?;
    let answer = arguments.answer.as_deref().map(|path| files::read_text(path, limits::ANSWER)).transpose()?;
    let monitor = &Reporter::new(Following::Patches).monitor;
    let has_files = !arguments.bug.sorted_files().0.is_empty();
    let subject = if has_files { given(&arguments, monitor)? } else { located(&arguments, &report, monitor)? };
    let mut question = Question::new(&subject.files, &subject.lines);
    (question.failures, question.report, question.most_tokens) = (&subject.failures, &report, arguments.tokens);
    let Some(answer) = answer else {
        let prompt = question.prompt()?;
        if subject.failures.is_empty() && report.is_empty() {
            output::note("warning: the prompt does not say what goes wrong. Add --failure or --report.");
        }
        if json {
            output::json(&json!({ "prompt": prompt, "tokens": tokens_in(&prompt) }))
        } else {
            output::bytes(prompt.as_bytes())
        }
        return Ok(());
    };
    let bytes_of =
        |name: &str| std::fs::read(&subject.paths[subject.files.iter().position(|file| file.name == name)?]).ok();
    let diff = question.read_answer(&answer, &bytes_of).context("there is no patch")?.to_diff();
    if json {
        output::json(&json!({ "diff": String::from_utf8_lossy(&diff) }))
    } else {
        output::bytes(&diff)
    }
    Ok(())
}

fn given(arguments: &Arguments, monitor: &Monitor) -> Result<Subject> {
    let bug = arguments.bug.open_for(&arguments.target)?;
    let mut subject =
        Subject { files: Vec::new(), lines: Vec::new(), failures: bug.failures.clone(), paths: Vec::new() };
    if subject.failures.is_empty() {
        subject.failures.extend(bug.errors.iter().map(|error| Failure { error: error.clone(), ..Failure::default() }));
    }
    // The prompt may be pasted anywhere, so it does not hold the folders above the project.
    let shown = |path: &Path| path_in(&arguments.project, path).ok();
    for (index, file) in bug.files.iter().enumerate() {
        let name = shown(&file.path).unwrap_or_else(|| fixpick_core::text::file_name(&file.source.name).into());
        subject.files.push(SourceFile { name, text: file.source.text.clone() });
        subject.paths.push(file.path.clone());
        subject.lines.extend(file.lines.iter().map(|&line| (index, line)));
    }
    let roots = if arguments.source.is_empty() { folders_around(&bug.files[0].path) } else { arguments.source.clone() };
    for root in roots {
        for source in read_sources(std::slice::from_ref(&root), monitor)? {
            if bug.files.iter().all(|file| file.source.text != source.text) {
                let path = root.join(&source.name);
                subject.files.push(SourceFile { name: shown(&path).unwrap_or(source.name), text: source.text });
                subject.paths.push(path);
            }
        }
    }
    Ok(subject)
}

/// The src folder that holds a file, and any folder of tests beside that.
fn folders_around(file: &Path) -> Vec<PathBuf> {
    let Some(src) = file.ancestors().find(|folder| folder.ends_with("src")) else { return Vec::new() };
    let has_java = |folder: &PathBuf| {
        files::expand(folder, |name| name.ends_with(".java")).is_ok_and(|paths| folder.is_dir() && !paths.is_empty())
    };
    ["src", "test", "tests"].into_iter().map(|name| src.with_file_name(name)).filter(has_java).collect()
}

fn located(arguments: &Arguments, report: &str, monitor: &Monitor) -> Result<Subject> {
    signals::catch()?;
    let project = Project::test(&arguments.project, &discovery(None)?, monitor)?;
    let targets = suspects::groups(&project, &arguments.target, monitor)?.into_iter().next().unwrap_or_default();
    let suspects = suspects::of_targets(&project, &targets, report, &Method::default(), monitor)?;
    let files = project.schemas(0).sources;
    let place = |suspect: &suspects::Suspect| {
        Some((files.iter().position(|file| file.name == suspect.place.file)?, suspect.place.line))
    };
    Ok(Subject {
        lines: suspects.iter().filter_map(place).collect(),
        paths: files.iter().map(|file| arguments.project.join(&file.name)).collect(),
        failures: project.failures(&targets),
        files,
    })
}
