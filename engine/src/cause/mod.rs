//! Finds the change that broke the build, by undoing edits made since a passing commit and rerunning the failing tests.

mod commits;
mod experiment;
mod findings;
mod search;

use std::collections::BTreeSet;
use std::time::Duration;

use fixpick_core::cause::{Edits, Hunk, looks_deliberate};
use fixpick_core::change::Change;
use fixpick_core::locate::{ChangedLines, Location};
use serde::Serialize;

use crate::build_settings::is_build_setting;
use crate::git::Git;
pub use commits::Since;
use findings::Findings;

use crate::{Event, Monitor, Project, Result, TestName, Warning};

/// Lines that were changed in this many latest commits count as recently changed.
const RECENT_COMMITS: usize = 5;

/// Edits that were shown by experiment to break some tests. The JSON keys are a public interface and must not change.
#[derive(Debug, Clone, Serialize)]
pub struct Cause {
    pub targets: BTreeSet<TestName>,
    /// A commit on whose code the targets pass.
    pub base: String,
    /// A minimal set of hunks whose undoing makes the targets pass. The most suspicious comes first.
    pub hunks: Vec<Hunk>,
    /// The commit that made all the hunks, if one did.
    pub commit: Option<String>,
    /// Whether the edit looks intentional, so that the test may be out of date: the edit introduced the value that the
    /// test gets, or other tests need the edit.
    pub looks_deliberate: bool,
    /// The subject line of `commit`, or of the base if `commit` is `None`.
    #[serde(skip)]
    pub subject: String,
    #[serde(skip)]
    pub is_in_build_file: bool,
    #[serde(skip)]
    pub is_in_tests: bool,
    /// The lines of main sources that the hunks wrote, and the lines of any new code that the hunks use.
    #[serde(skip)]
    pub(crate) lines: ChangedLines,
    #[serde(skip)]
    pub(crate) undo: Change,
    /// Changes that each undo only part of one hunk, smallest first.
    #[serde(skip)]
    pub(crate) partial_undos: Vec<Change>,
    #[serde(skip)]
    pub(crate) old_code: String,
    /// The size of the hunks' new code in characters, including any other new code that they use.
    #[serde(skip)]
    pub(crate) size_of_new_code: usize,
}

/// What the project's git history shows about its failing tests.
#[derive(Default)]
pub(crate) struct GitEvidence {
    pub causes: Vec<Cause>,
    /// The targets that fail at the causes' base too.
    pub red_at_base: BTreeSet<TestName>,
    /// The lines that differ from the base or, if there is no base, the lines of the latest change to the main sources.
    pub latest: ChangedLines,
    /// The lines that were changed in the last few commits.
    earlier: ChangedLines,
}

impl Cause {
    /// `undone` are indices into the `edits` since the commit `base`.
    fn new(
        project: &Project,
        git: &Git,
        base: &str,
        edits: &Edits,
        undone: &[usize],
        targets: BTreeSet<TestName>,
    ) -> Self {
        let (old_code, new_code) = edits.code(undone);
        let (failures, reach) = (project.failures(&targets), edits.with_dependents(undone));
        let hunks: Vec<_> = undone.iter().map(|&edit| edits.hunk(edit)).collect();
        let commit = git.commit_that_made(&hunks, base);
        Self {
            targets,
            base: base.into(),
            hunks,
            subject: git.subject(commit.as_deref().unwrap_or(base)),
            commit,
            is_in_build_file: undone.iter().any(|&edit| is_build_setting(edits.path(edit))),
            is_in_tests: undone.iter().all(|&edit| project.snapshot().belongs_to_tests(edits.path(edit))),
            looks_deliberate: failures.iter().any(|failure| looks_deliberate(&old_code, &new_code, failure)),
            lines: main_lines(edits, reach.iter().copied(), project),
            partial_undos: edits.partial_undos(undone),
            undo: edits.undoing(undone),
            old_code,
            size_of_new_code: edits.code(&reach).1.len(),
        }
    }

    /// All hunks as one text.
    pub fn diff(&self) -> String {
        self.hunks.iter().map(|hunk| hunk.diff.as_str()).collect()
    }
}

fn main_lines(edits: &Edits, chosen: impl Iterator<Item = usize>, project: &Project) -> ChangedLines {
    let (sources, mut lines) = (project.snapshot().main_sources(), ChangedLines::default());
    for edit in
        chosen.filter(|&edit| sources.binary_search_by(|source| source.name.as_str().cmp(edits.path(edit))).is_ok())
    {
        lines.add(edits.path(edit), edits.lines(edit));
    }
    lines
}

impl GitEvidence {
    /// Searches the git history for the edits that broke the tests, for at most `time`. The result is empty if there is
    /// no repository, or if the user named the faulty lines.
    pub fn gather(project: &Project, since: &Since, time: Duration, monitor: &Monitor) -> Result<Self> {
        let git = Git { project: project.snapshot().project.clone() };
        let bases = match since {
            _ if project.marked_bug().is_some() => return Ok(Self::default()),
            Since::Ignore => return Ok(Self::default()),
            Since::Search => git.bases(),
            Since::Commit(commit) => vec![commit.clone()],
        };
        let edits_since = |commit: &str| git.edits_since(commit, project.snapshot());
        let changed_since = |commit: &str| {
            edits_since(commit).map(|edits| main_lines(&edits, edits.all(), project)).unwrap_or_default()
        };

        let Findings { base, causes, red_at_base, commits_tried, stopped_after, .. } =
            Findings::of(project, &git, &bases, time, monitor)?;
        stopped_after.into_iter().for_each(|time| monitor.warn(Warning::CauseSearchTimedOut(time)));
        if !causes.is_empty()
            && let Some(edits) = edits_since(&base)
        {
            let cause = |(undone, targets): (Vec<_>, _)| Cause::new(project, &git, &base, &edits, &undone, targets);
            let latest = main_lines(&edits, edits.all(), project);
            return Ok(Self {
                causes: causes.into_iter().map(cause).collect(),
                red_at_base,
                latest,
                ..Self::default()
            });
        }
        if let Since::Commit(commit) = since {
            monitor.warn(Warning::NoCauseSince(commit.chars().take(7).collect()));
            return Ok(Self { latest: changed_since(commit), ..Self::default() });
        }
        let recent: Vec<_> = git.ancestors().into_iter().take(RECENT_COMMITS + 1).collect();
        let is_shallow = git.is_shallow();
        if !project.targets()?.is_empty() && stopped_after.is_none() && (commits_tried > 0 || is_shallow) {
            monitor.emit(Event::NoCause { commits_tried, is_shallow });
        }
        Ok(Self {
            latest: recent
                .iter()
                .map(|commit| changed_since(commit))
                .find(|lines| !lines.is_empty())
                .unwrap_or_default(),
            earlier: recent.last().map(|commit| changed_since(commit)).unwrap_or_default(),
            ..Self::default()
        })
    }

    /// The targets that have a cause.
    pub fn explained(&self) -> BTreeSet<TestName> {
        self.causes.iter().flat_map(|cause| &cause.targets).cloned().collect()
    }

    pub fn cause_of(&self, targets: &BTreeSet<TestName>) -> Option<&Cause> {
        self.causes.iter().find(|cause| !targets.is_empty() && targets.is_subset(&cause.targets))
    }

    /// Re-ranks the suspicious lines of these targets: the lines of their cause go first, and recently changed lines
    /// get more weight.
    pub fn weigh(&self, lines: &mut Vec<Location>, targets: &BTreeSet<TestName>) {
        self.earlier.favour(lines, ChangedLines::SHARE_OF_EARLIER);
        self.latest.favour(lines, ChangedLines::SHARE_OF_LATEST);
        self.cause_of(targets).iter().for_each(|cause| cause.lines.put_first(lines));
    }
}
