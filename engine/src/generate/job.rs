//! The input that models and external tools get for one bug.

use std::path::{Path, PathBuf};

use fixpick_core::change::Change;

use super::SpendingLimit;
use crate::{LocatedBug, Project, Proposal};

/// One bug to repair, with the settings that all tools working on it share.
#[derive(Clone)]
pub(crate) struct Job<'a> {
    pub project: &'a Project,
    pub bug: &'a LocatedBug,
    /// Each tool's log and patches go into this folder.
    pub logs: PathBuf,
    /// The user's name for the bug.
    pub name: Option<&'a str>,
    pub seed: Option<u64>,
    pub bug_report: &'a str,
    /// The file that the bug report was read from.
    pub bug_report_file: Option<&'a Path>,
    pub spending_limit: SpendingLimit,
}

impl Job<'_> {
    pub(super) fn proposal_of(&self, change: Change) -> Proposal {
        Proposal::of_change(change, &self.bug.failures, self.project.snapshot())
    }
}
