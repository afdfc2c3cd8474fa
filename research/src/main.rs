//! Builds, trains and evaluates the data and models that Fixpick ships. Most commands need external data; see
//! docs/evaluation.md.

mod data;
mod feature_cost;
mod grid;
mod histories;
mod listwise;
mod localization;
mod overfitting;
mod patches;
mod ppo;
mod scoring;

use std::path::PathBuf;

use clap::Parser;
use data::Folders;

#[derive(Parser)]
enum Command {
    /// Build the built-in histories from the published studies' tables
    Histories {
        #[command(flatten)]
        folders: Folders,
        #[arg(long, default_value = "core/data")]
        out: PathBuf,
    },
    /// Train the fault localizer, and print its results on held-out projects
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
    /// Train the patch ranker, and print its results on held-out projects
    TrainSuggest {
        #[command(flatten)]
        folders: Folders,
        /// The Datasets folder of KTH/CodRep-competition
        #[arg(long)]
        codrep: PathBuf,
        /// Also run ablations: train without each of ELIXIR's features, and without some of Fixpick's
        #[arg(long)]
        ablate: bool,
        /// Also score the projects that were not used to develop the patch schemas, and write fixpick-study.csv
        #[arg(long)]
        set_aside: bool,
        #[arg(long, default_value = "core/data")]
        out: PathBuf,
    },
    /// Evaluate the shipped patch ranker on projects that it was not trained on
    EvalSuggest {
        #[command(flatten)]
        folders: Folders,
        /// Also score the projects that were not used to develop the patch schemas
        #[arg(long)]
        set_aside: bool,
    },
    /// Measure how well cautions detect overfit patches, on patches that people have judged
    EvalCautions {
        #[command(flatten)]
        folders: Folders,
        /// The Patches folder of TruX-DTF/APR-Efficiency
        #[arg(long)]
        patches: PathBuf,
    },
    /// Compare the time for parsing, features and ranking with the time for only parsing a Java file
    FeatureCost { file: PathBuf },
}

fn main() -> anyhow::Result<()> {
    match Command::parse() {
        Command::Histories { folders, out } => histories::run(&folders, &out),
        Command::TrainSuggest { folders, codrep, ablate, set_aside, out } => {
            patches::train_and_save(&folders, &codrep, ablate, set_aside, &out)
        }
        Command::TrainLocate { folders, more, out, seed } => {
            localization::train_and_save(&folders, more.as_deref(), &out, seed)
        }
        Command::EvalCautions { folders, patches } => overfitting::run(&folders, &patches),
        Command::FeatureCost { file } => feature_cost::run(&file),
        Command::EvalSuggest { folders, set_aside } => patches::evaluate(&folders, set_aside),
    }
}
