//! From a bug to changes that may fix it.

mod endpoint;
mod feedback;
mod handed_back;
mod job;
mod likeliest;
mod model;
mod outside_tool;
mod placeholders;
mod schemas;
mod stacking;
mod tool_entry;
mod toolbox;
mod tools_file;

use std::path::{Path, PathBuf};

use fixpick_core::history::Details;

pub use job::{Allowance, Job};
pub use likeliest::Likeliest;
pub use outside_tool::OutsideTool;
pub use schemas::{Schemas, suggestions};
pub use toolbox::Toolbox;
pub use tools_file::ToolsFile;

pub use crate::candidate::Candidate;
use crate::{Bug, Monitor, Result, Validation, Validator};

/// What a generator came back with.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Generated {
    /// The likeliest first.
    pub candidates: Vec<Candidate>,
    /// Why there is none, or what was left out of them.
    pub note: String,
    /// It never really ran, which is no evidence against it.
    pub has_crashed: bool,
    /// The verdict on a diff that did not become a candidate.
    pub refused: Option<Validation>,
    /// Its own time and price. Without a time, that of the whole trial is recorded.
    pub seconds: Option<f64>,
    pub usd: Option<f64>,
    /// Where it saved its patch.
    pub patch_file: Option<PathBuf>,
    /// Its tokens, and if it has words of its own for that, why it gave no patch.
    pub details: Details,
}

/// A repair tool: Fixpick's schemas, a language model, or another program.
pub trait Generator: Sync {
    /// The tool's name in a history.
    fn name(&self) -> &str;

    /// Where the output of testing its changes goes.
    fn log(&self) -> Option<&Path> {
        None
    }

    /// Paths in the changes are relative to the validator's project.
    fn generate(&self, bug: &Bug, validator: &Validator, monitor: &Monitor) -> Result<Generated>;

    /// One more change, after those that it listed. This is for a generator that has too many to list.
    fn next(&self, _bug: &Bug, _validator: &Validator) -> Option<Candidate> {
        None
    }

    /// Another round, after none of its changes has passed. Its costs are those of all rounds so far.
    fn again(&self, _validator: &Validator, _monitor: &Monitor) -> Result<Option<Generated>> {
        Ok(None)
    }

    /// Hears what testing one of its changes showed.
    fn learn(&self, _candidate: &Candidate, _validation: &Validation) {}
}
