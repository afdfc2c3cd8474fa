//! From a bug to changes that may fix it.

mod endpoint;
mod job;
mod line_feedback;
mod model;
mod outside_tool;
mod own_patches;
mod placeholders;
mod proxy;
mod spending_limit;
mod stacking;
mod tool_entry;
mod tool_patches;
mod toolbox;
mod tools_file;
mod undos;

use std::path::{Path, PathBuf};

use fixpick_core::history::Details;

pub(crate) use job::Job;
pub use model::MostCost;
pub(crate) use own_patches::{OwnPatches, PatchSources};
pub(crate) use spending_limit::SpendingLimit;
pub use toolbox::Toolbox;
pub use tools_file::ToolsFile;
pub(crate) use undos::UndosFirst;

use crate::{Monitor, Proposal, Result, Validation};

/// A repair tool: Fixpick's schemas, a language model, or another program. One thread drives it, so it needs no locks.
pub(crate) trait Generator {
    /// The tool's name in a history.
    fn name(&self) -> &str;

    /// Where the output of testing its changes goes.
    fn log(&self) -> Option<&Path> {
        None
    }

    /// How many changes it offers at most, if that is known.
    fn most(&self) -> Option<usize> {
        None
    }

    /// Its likeliest change that it has not offered yet. After `None`, it is asked again once a verdict has come in.
    fn next(&mut self, monitor: &Monitor) -> Result<Option<Proposal>>;

    /// Hears what testing one of its changes showed.
    fn learn(&mut self, _proposal: &Proposal, _validation: &Validation) {}

    fn account(&self) -> GeneratorReport {
        GeneratorReport::default()
    }
}

/// What a generator has to say of its own run, besides its changes.
#[derive(Debug, Clone, Default)]
pub(crate) struct GeneratorReport {
    /// Why it has no change, or what was left out of them.
    pub note: String,
    /// It never really ran, which is no evidence against it.
    pub has_crashed: bool,
    /// The verdict on a diff that could not be read as a change.
    pub refused: Option<Validation>,
    /// Its own time and price. Without a time, that of the whole trial is recorded.
    pub seconds: Option<f64>,
    pub usd: Option<f64>,
    /// Where it saved its patch.
    pub patch_file: Option<PathBuf>,
    /// Its tokens, and if it has words of its own for that, why it gave no patch.
    pub details: Details,
}
