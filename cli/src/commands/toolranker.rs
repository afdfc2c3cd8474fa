//! Accepts the two command lines of ToolRanker, the P-EPR authors' tool, so that `fixpick` can replace
//! `java -jar ToolRanker.jar`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Parser;
use fixpick_core::history::{Goal, History, Import};
use fixpick_core::rank::{Formula, Options, rank, toolranker_files};
use fixpick_engine::histories::evidence_of;

use super::history::find_source;
use crate::bug::BugArguments;
use crate::{files, output};

#[derive(clap::ValueEnum, Clone, Copy)]
enum Mode {
    /// Score each tool for one bug
    Inference,
    /// Add past repair outcomes to the tools' files
    Initialize,
}

/// Run as a replacement for ToolRanker, the P-EPR authors' tool. Write each flag with one dash, as in -mode
#[derive(Parser)]
#[command(name = "fixpick", rename_all = "snake_case")]
struct Arguments {
    /// What to do
    #[arg(long)]
    mode: Mode,
    /// The folder with one .json file for each repair tool
    #[arg(long)]
    tool_config_dir: PathBuf,
    /// For inference: the faulty Java file
    #[arg(long)]
    input_file: Option<String>,
    /// For inference: the faulty lines, such as 175-176,178. ToolRanker's other spelling, -fault_line_ids, works too
    #[arg(long, alias = "fault_line_ids")]
    faulty_line_ids: Option<String>,
    /// For inference: the failing test's exception class. ToolRanker's other spelling, -test_error_type, works too
    #[arg(long, alias = "test_error_type")]
    test_err_type: Option<String>,
    /// For inference: the file to write the scores to [default: standard output]
    #[arg(long)]
    result_file: Option<PathBuf>,
    /// For initialize: the file of past repair outcomes, such as DatasetInfo.json
    #[arg(long)]
    repair_history_info: Option<PathBuf>,
    /// For initialize: the folder to write the updated tool files to
    #[arg(long)]
    save_dir: Option<PathBuf>,
    /// Accepted and ignored, as in ToolRanker. So are -hd_path and -tool_configuration
    #[arg(long = "log_dir", aliases = ["hd_path", "tool_configuration"])]
    _unused: Vec<String>,
}

pub fn run() -> Result<()> {
    let is_flag =
        |word: &str| word.strip_prefix('-').is_some_and(|name| name.len() > 1 && name.starts_with(char::is_alphabetic));
    let words = std::env::args_os()
        .map(|word| word.to_str().filter(|word| is_flag(word)).map_or(word.clone(), |flag| format!("-{flag}").into()));
    let arguments = Arguments::parse_from(words);
    match arguments.mode {
        Mode::Initialize => {
            let samples = arguments.repair_history_info.context("-mode initialize needs -repair_history_info FILE.")?;
            let history = read(&arguments.tool_config_dir, Some(&samples))?;
            files::write_all(
                &arguments.save_dir.context("-mode initialize needs -save_dir DIR.")?,
                &toolranker_files(&evidence_of(&[history.into()])),
            )
        }
        Mode::Inference => {
            let history = read(&arguments.tool_config_dir, None)?;
            let files = vec![arguments.input_file.context("-mode inference needs -input_file FILE.")?];
            let lines = Some(
                arguments.faulty_line_ids.context("-mode inference needs -faulty_line_ids, such as 175-176,178.")?,
            );
            let analysis =
                BugArguments { files, lines, errors: Vec::from_iter(arguments.test_err_type), failure: Vec::new() }
                    .open()?
                    .analyse()?;
            let options = Options { formula: Formula::Toolranker, goal: Some(Goal::Correct), ..Options::default() };
            let ranking = rank(&analysis.bug, &evidence_of(&[history.into()]), &options);
            output::warn(analysis.warnings.iter().chain(&ranking.notes).chain(&ranking.warnings));
            let scores: serde_json::Map<_, _> =
                ranking.tools.into_iter().map(|tool| (tool.name, tool.score.into())).collect();
            files::write_or_print(arguments.result_file.as_deref(), &serde_json::to_vec_pretty(&scores)?)
        }
    }
}

/// Builds a history from the tool files in `tool_folder`, plus the training `samples` if given. Like ToolRanker, it
/// ignores subfolders.
fn read(tool_folder: &Path, samples: Option<&Path>) -> Result<History> {
    let mut paths = files::expand(tool_folder, |name| name.ends_with(".json"))?;
    paths.retain(|path| path == tool_folder || path.parent() == Some(tool_folder));
    if paths.is_empty() {
        bail!("{}: there is no tool's .json file in it. Name the folder that holds them.", files::name(tool_folder));
    }
    let tools = paths.iter().map(|path| files::read_input(path)).collect::<Result<Vec<_>>>()?;
    let roots: Vec<_> = samples.and_then(Path::parent).into_iter().chain([Path::new(".")]).collect();
    let samples = samples.map(files::read_input).transpose()?;
    let import = Import::as_toolranker(&tools, samples.as_ref(), &|path| find_source(path, &roots))?;
    output::warn(&import.notes);
    Ok(import.history)
}
