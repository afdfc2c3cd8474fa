//! Derives, trains and measures what Fixpick ships. Most commands need outside data; see docs/evaluation.md.

mod data;
mod feature_cost;
mod histories;
mod listwise;
mod localization;
mod patches;
mod ppo;
mod scoring;

use std::path::PathBuf;

use clap::Parser;

use data::Folders;

#[derive(Parser)]
enum Command {
    /// Derive the built-in histories
    Histories {
        #[command(flatten)]
        folders: Folders,
        #[arg(long, default_value = "core/data")]
        out: PathBuf,
    },
    /// Train the fault localizer, and print its figures on held-out projects
    TrainLocate {
        #[command(flatten)]
        folders: Folders,
        /// A folder of further bugs, with spectra/, trees/ and tests/
        #[arg(long)]
        more: Option<PathBuf>,
        #[arg(long, default_value = "core/data")]
        out: PathBuf,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Train the patch ranker
    TrainSuggest {
        #[command(flatten)]
        folders: Folders,
        #[arg(long, default_value = "core/data")]
        out: PathBuf,
    },
    /// Measure the patch ranker on Chart, Lang, Math and Time
    EvalSuggest(Folders),
    /// Time features and ranking against a bare parse of a Java file
    FeatureCost { file: PathBuf },
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Histories { folders, out } => histories::run(&folders, &out),
        Command::TrainSuggest { folders, out } => patches::train_and_save(&folders, &out),
        Command::TrainLocate { folders, more, out, seed } => {
            localization::train_and_save(&folders, more.as_deref(), &out, seed)
        }
        Command::FeatureCost { file } => feature_cost::run(&file),
        Command::EvalSuggest(folders) => patches::evaluate(&folders),
    }
}
