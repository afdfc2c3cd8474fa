//! The `fixpick history` subcommands, and the arguments that they share.

mod build;
mod export;
mod import;
mod record;
mod show;

use anyhow::Result;
use fixpick_core::history::History;
use fixpick_engine::histories;
pub use import::find_source;

use crate::evidence::HistoryArguments;

#[derive(clap::Subcommand)]
pub enum HistoryCommand {
    Build(build::Arguments),
    Import(import::Arguments),
    Export(export::Arguments),
    Record(record::Arguments),
    Show(show::Arguments),
}

#[derive(clap::Args)]
struct HistorySelection {
    /// The history files or built-in names to read. This is the same as giving each with --history
    #[arg(value_name = "H")]
    positional: Vec<String>,
    #[command(flatten)]
    history: HistoryArguments,
}

pub fn run(command: HistoryCommand, json: bool) -> Result<()> {
    match command {
        HistoryCommand::Build(arguments) => build::run(arguments, json),
        HistoryCommand::Import(arguments) => import::run(arguments, json),
        HistoryCommand::Export(arguments) => export::run(arguments, json),
        HistoryCommand::Record(arguments) => record::run(arguments, json),
        HistoryCommand::Show(arguments) => show::run(arguments, json),
    }
}

impl HistorySelection {
    fn merged(self) -> Result<History> {
        let mut merged = History::default();
        histories::load(&[self.positional, self.history.names].concat())?
            .into_iter()
            .for_each(|history| merged.merge_keeping_judgements(std::sync::Arc::unwrap_or_clone(history)));
        Ok(merged)
    }
}
