//! The `fixpick` program. It parses arguments, calls `fixpick-engine` and `fixpick-core`, and prints their progress and
//! results.

mod attempts;
mod bar;
mod bug;
mod case;
mod commands;
mod evidence;
mod files;
mod git;
mod output;
mod progress;
mod report;
mod signals;
mod test_arguments;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use commands::{
    audit, batch, check, cover, history, lab, locate, plan, prompt, rank, repair, run, suggest, toolranker, tools,
};

/// The exit code after Ctrl-C or another signal.
const INTERRUPTED: u8 = 130;

/// Locate a Java bug, test patches for it, and choose which repair tools to run on it
///
/// To start, run `fixpick repair` in a Maven or Gradle project that has a failing test.
#[derive(Parser)]
#[command(
    name = "fixpick",
    version,
    after_help = "\
Examples:
  fixpick repair
  fixpick rank Cart.java --lines 15 --error NullPointerException
  fixpick locate --source src/main/java --failure test-output.txt
  fixpick plan Cart.java:15 --history repairbench --cost usd --budget 0.05"
)]
struct Arguments {
    #[command(subcommand)]
    command: Subcommand,
    /// Print the result as JSON instead of text
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Subcommand {
    Rank(rank::Arguments),
    Plan(plan::Arguments),
    Tools(tools::Arguments),
    Run(run::Arguments),
    Batch(batch::Arguments),
    /// Manage histories: the records of how repair tools did on past bugs
    #[command(subcommand)]
    History(history::HistoryCommand),
    Lab(lab::Arguments),
    Audit(audit::Arguments),
    Locate(locate::Arguments),
    Cover(cover::Arguments),
    Suggest(suggest::Arguments),
    Prompt(prompt::Arguments),
    Repair(repair::Arguments),
    Check(check::Arguments),
    /// Print a tab-completion script for your shell
    #[command(after_help = "Example:\n  fixpick completions bash > ~/.local/share/bash-completion/completions/fixpick")]
    Completions {
        /// The shell to print the script for
        shell: clap_complete::Shell,
    },
}

fn dispatch(Arguments { command, json }: Arguments) -> anyhow::Result<ExitCode> {
    match command {
        Subcommand::Run(arguments) => return run::run(arguments, json),
        Subcommand::Repair(arguments) => return repair::run(arguments, json),
        Subcommand::Check(arguments) => return check::run(arguments, json),
        Subcommand::Rank(arguments) => rank::run(arguments, json)?,
        Subcommand::Plan(arguments) => plan::run(arguments, json)?,
        Subcommand::Tools(arguments) => tools::run(arguments, json)?,
        Subcommand::Prompt(arguments) => prompt::run(arguments, json)?,
        Subcommand::Batch(arguments) => batch::run(arguments, json)?,
        Subcommand::History(command) => history::run(command, json)?,
        Subcommand::Lab(arguments) => lab::run(arguments, json)?,
        Subcommand::Audit(arguments) => audit::run(arguments, json)?,
        Subcommand::Locate(arguments) => locate::run(arguments, json)?,
        Subcommand::Cover(arguments) => cover::run(arguments, json)?,
        Subcommand::Suggest(arguments) => suggest::run(arguments, json)?,
        Subcommand::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "fixpick", &mut script);
            output::bytes(&script);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    let result = match std::env::args_os().any(|argument| argument == "-mode") {
        true => toolranker::run().map(|()| ExitCode::SUCCESS),
        false => dispatch(Arguments::parse()),
    };
    bar::hide();
    let code = result.unwrap_or_else(|error| {
        output::note(format!("error: {error:#}"));
        ExitCode::from(output::BAD_INPUT)
    });
    if signals::interruption().is_cancelled() { ExitCode::from(INTERRUPTED) } else { code }
}
