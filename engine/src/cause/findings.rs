//! Runs the search for causes over all base commits, and caches the result along with the project's first test run.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use fixpick_core::cause::Edits;
use serde::{Deserialize, Serialize};

use super::experiment::Experiments;
use super::search::BaseSearch;
use crate::cache::{entries, hash_of};
use crate::git::Git;
use crate::validate::WarmJudge;
use crate::{Error, Event, Monitor, Project, Result, TestName};

/// Undoing edits to build files is tried at only this many bases, because each try needs a real build.
const BASES_FOR_BUILD_FILES: usize = 2;

/// The result of the search for the edits that broke the tests.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Findings {
    /// The last commit that was tried. If there are causes, their targets pass there.
    pub base: String,
    /// A hash of the edits since the base, to detect a stale cache entry. A change to git's ignore rules can change
    /// those edits.
    edits_hash: String,
    /// For each cause: indices into the edits since the base, and the targets that pass when those edits are undone.
    pub causes: Vec<(Vec<usize>, BTreeSet<TestName>)>,
    /// The targets that fail at the causes' base too.
    pub red_at_base: BTreeSet<TestName>,
    pub commits_tried: usize,
    /// The time limit, if it ended the search.
    pub stopped_after: Option<Duration>,
}

fn hash_of_edits(edits: &Edits) -> String {
    hash_of(edits.all().map(|edit| (edits.path(edit), edits.lines(edit))).collect::<Vec<_>>())
}

impl Findings {
    /// Tries the `bases` in order, until one shows a cause or `time` is up.
    pub fn of(project: &Project, git: &Git, bases: &[String], time: Duration, monitor: &Monitor) -> Result<Self> {
        let targets = project.targets()?;
        let name = project.cache_key().map(|run| format!("cause-{}", hash_of((run, bases, &targets))));
        let cached = name.as_ref().and_then(|name| postcard::from_bytes::<Self>(&entries::read(name)?).ok());
        let is_current = |cached: &Self| {
            let edits_hash = || git.edits_since(&cached.base, project.snapshot()).map(|edits| hash_of_edits(&edits));
            cached.stopped_after.is_none_or(|limit| limit >= time)
                && (cached.causes.is_empty() || edits_hash().is_some_and(|hash| hash == cached.edits_hash))
        };
        if let Some(cached) = cached.filter(is_current) {
            return Ok(cached);
        }
        let findings = Self::by_experiment(project, git, bases, time, monitor)?;
        if let (Some(name), Ok(bytes), 1..) = (name, postcard::to_stdvec(&findings), findings.commits_tried) {
            entries::write(&name, &bytes);
        }
        Ok(findings)
    }

    fn by_experiment(
        project: &Project,
        git: &Git,
        bases: &[String],
        time: Duration,
        monitor: &Monitor,
    ) -> Result<Self> {
        let (targets, mut findings, mut experiments) = (project.targets()?, Self::default(), None);
        for base in bases.iter().filter(|_| !targets.is_empty()) {
            let Some(edits) = git.edits_since(base, project.snapshot()) else { continue };
            let experiments = experiments.get_or_insert_with(|| {
                monitor.emit(Event::Stage("Looking for the edit that broke the tests"));
                let monitor = monitor.until(Instant::now().checked_add(time));
                Experiments { project, warm: project.warm_experiments(&targets, &monitor), monitor }
            });
            experiments.log(&format!("Against {base}, {}", git.subject(base)));
            let targets = experiments.warm.as_ref().map_or_else(|| targets.clone(), WarmJudge::target_names);
            let search = BaseSearch {
                experiments,
                edits: &edits,
                tries_build_files: findings.commits_tried < BASES_FOR_BUILD_FILES,
                by_real_build: experiments.warm.is_none(),
                tried: Default::default(),
            };
            (findings.base, findings.edits_hash) = (base.clone(), hash_of_edits(&edits));
            findings.commits_tried += 1;
            match search.run(&targets, &mut findings) {
                Err(Error::Cancelled) if !monitor.is_cancelled() => findings.stopped_after = Some(time),
                searched => searched?,
            }
            if !findings.causes.is_empty() || findings.stopped_after.is_some() {
                break;
            }
        }
        Ok(findings)
    }

    /// The targets that have a cause.
    pub fn explained(&self) -> BTreeSet<TestName> {
        self.causes.iter().flat_map(|(_, targets)| targets).cloned().collect()
    }
}
