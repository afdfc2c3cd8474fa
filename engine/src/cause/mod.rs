//! Names the change that broke the build, by undoing edits since a green commit and running the failing tests.

mod experiment;
mod git;
mod search;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use fixpick_core::cause::{Edits, Hunk, without_renames};
use fixpick_core::change::Change;
use fixpick_core::locate::{ChangedLines, Location};
use serde::Serialize;

use experiment::{Experiments, may_matter};
use git::Git;
pub use git::Since;
use search::BaseSearch;

use crate::validate::WarmJudge;
use crate::{Error, Event, Monitor, Project, Result, TestName, Warning};

/// The change of so many commits counts as recent.
const RECENT_COMMITS: usize = 5;
/// Only at so many bases are the build's own files tried, since each try takes a real build.
const BASES_FOR_BUILD_FILES: usize = 2;

/// Edits that were shown by experiment to break some tests. Its JSON keys are a contract.
#[derive(Debug, Clone, Serialize)]
pub struct Cause {
    pub targets: BTreeSet<TestName>,
    /// A commit on whose code the targets pass.
    pub base: String,
    /// Undoing all of them makes the targets pass, and undoing fewer does not. The most suspicious comes first.
    pub hunks: Vec<Hunk>,
    /// Whether the test may be what is out of date: the edit wrote the value that it now gets, or other tests need the edit.
    pub looks_deliberate: bool,
    /// The first line of the base's message.
    #[serde(skip)]
    pub subject: String,
    #[serde(skip)]
    pub is_in_build_file: bool,
    #[serde(skip)]
    pub is_in_tests: bool,
    /// The hunks, as indices into the edits since the base.
    #[serde(skip)]
    edits: Vec<usize>,
    /// The lines of main sources that the hunks wrote, and those of the new code that they bring into use.
    #[serde(skip)]
    pub(crate) lines: ChangedLines,
    #[serde(skip)]
    pub(crate) undo: Change,
    /// The smallest first.
    #[serde(skip)]
    pub(crate) partial_undos: Vec<Change>,
    #[serde(skip)]
    pub(crate) old_code: String,
    /// In characters, with the new code that the hunks bring into use.
    #[serde(skip)]
    pub(crate) size_of_new_code: usize,
}

/// What the project's history says of its failing tests.
#[derive(Default)]
pub(crate) struct GitEvidence {
    pub causes: Vec<Cause>,
    /// The targets that fail at the causes' base too.
    pub red_at_base: BTreeSet<TestName>,
    /// The lines that differ from the base, or without one, those of the last change to the main sources.
    pub latest: ChangedLines,
    /// Those of the last few commits.
    earlier: ChangedLines,
}

impl Cause {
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
    /// The experiments end after `time`. Without a repository, or for lines that the user named, it is empty.
    pub fn gather(project: &Project, since: &Since, time: Duration, monitor: &Monitor) -> Result<Self> {
        let (git, targets, mut evidence) =
            (Git { project: project.snapshot().project.clone() }, project.targets()?, Self::default());
        let bases = match since {
            _ if project.marked_bug().is_some() => return Ok(evidence),
            Since::Ignore => return Ok(evidence),
            Since::Search => git.bases(),
            Since::Commit(commit) => vec![commit.clone()],
        };
        let edits_since = |commit: &str| {
            let edits = Edits::of(&without_renames(&git.change_since(commit, project.snapshot(), may_matter)?));
            (!edits.all().is_empty()).then_some(edits)
        };
        let changed_since = |commit: &str| {
            edits_since(commit).map(|edits| main_lines(&edits, edits.all(), project)).unwrap_or_default()
        };

        let (mut experiments, mut commits_tried) = (None, 0);
        let candidates =
            bases.iter().filter(|_| !targets.is_empty()).filter_map(|base| Some((base, edits_since(base)?)));
        for (index, (base, edits)) in candidates.enumerate() {
            let experiments = experiments.get_or_insert_with(|| {
                monitor.tell(Event::Stage("Looking for the edit that broke the tests"));
                let monitor = monitor.until(Instant::now().checked_add(time));
                Experiments { project, warm: project.warm_experiments(&targets, &monitor), monitor }
            });
            let targets = experiments.warm.as_ref().map_or_else(|| targets.clone(), WarmJudge::target_names);
            let (subject, tries_build_files) = (git.subject(base), index < BASES_FOR_BUILD_FILES);
            let (by_real_build, tried) = (experiments.warm.is_none(), Default::default());
            let search =
                BaseSearch { experiments, edits: &edits, base, subject, tries_build_files, by_real_build, tried };
            let searched = search.run(&targets, &mut evidence);
            commits_tried += 1;
            match searched {
                Err(Error::Cancelled) if !monitor.is_cancelled() => monitor.warn(Warning::CauseSearchTimedOut(time)),
                _ => searched.clone()?,
            }
            if !evidence.causes.is_empty() {
                evidence.latest = main_lines(&edits, edits.all(), project);
                return Ok(evidence);
            }
            if searched.is_err() {
                break;
            }
        }
        if let Since::Commit(commit) = since {
            monitor.warn(Warning::NoCauseSince(commit.chars().take(7).collect()));
            return Ok(Self { latest: changed_since(commit), ..evidence });
        }
        let recent: Vec<_> = git.ancestors().into_iter().take(RECENT_COMMITS + 1).collect();
        let is_shallow = git.is_shallow();
        if !targets.is_empty() && (commits_tried > 0 || is_shallow) {
            monitor.tell(Event::NoCause { commits_tried, is_shallow });
        }
        evidence.latest =
            recent.iter().map(|commit| changed_since(commit)).find(|lines| !lines.is_empty()).unwrap_or_default();
        evidence.earlier = recent.last().map(|commit| changed_since(commit)).unwrap_or_default();
        Ok(evidence)
    }

    /// The targets that have a cause.
    pub fn explained(&self) -> BTreeSet<TestName> {
        self.causes.iter().flat_map(|cause| &cause.targets).cloned().collect()
    }

    pub fn cause_of(&self, targets: &BTreeSet<TestName>) -> Option<&Cause> {
        self.causes.iter().find(|cause| !targets.is_empty() && targets.is_subset(&cause.targets))
    }

    /// Ranks the located lines of these targets anew: their cause first, and then with more weight on what was changed lately.
    pub fn weigh(&self, lines: &mut Vec<Location>, targets: &BTreeSet<TestName>) {
        self.earlier.favour(lines, ChangedLines::SHARE_OF_EARLIER);
        self.latest.favour(lines, ChangedLines::SHARE_OF_LATEST);
        self.cause_of(targets).iter().for_each(|cause| cause.lines.put_first(lines));
    }
}
