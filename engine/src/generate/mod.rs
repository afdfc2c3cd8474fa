//! Generates candidate patches for a bug, with Fixpick's own schemas, a language model or an external tool.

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

    /// The log file for the output of testing this tool's changes.
    fn log(&self) -> Option<&Path> {
        None
    }

    /// The maximum number of changes that the tool will offer, if known.
    fn most(&self) -> Option<usize> {
        None
    }

    /// Returns the likeliest change that has not been offered yet. After `None`, it is called again if another verdict
    /// comes in.
    fn next(&mut self, monitor: &Monitor) -> Result<Option<Proposal>>;

    /// Receives the test result for one of this tool's changes.
    fn learn(&mut self, _proposal: &Proposal, _validation: &Validation) {}

    /// The tool's cost so far, and how its run ended.
    fn report(&self) -> GeneratorReport {
        GeneratorReport::default()
    }
}

/// What a generator reports about its own run, apart from its changes.
#[derive(Debug, Clone, Default)]
pub(crate) struct GeneratorReport {
    /// Why the tool produced no change, or what was left out of its changes.
    pub note: String,
    /// Whether the tool failed to run properly. Such a run is no evidence against the tool.
    pub has_crashed: bool,
    /// The verdict on a diff that could not be read as a change.
    pub refused: Option<Validation>,
    /// The tool's own running time. If `None`, the time of the whole trial is recorded.
    pub seconds: Option<f64>,
    pub usd: Option<f64>,
    /// The file in which the tool's patch was saved.
    pub patch_file: Option<PathBuf>,
    /// Token counts, and the generator's own reason for giving no patch, if it has one.
    pub details: Details,
}
