//! A discovered build's first run as the cache keeps it: the results, the coverage and the built files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use fixpick_core::change::{Change, Tree};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::fingerprint::{Fingerprint, stamps_of, start_of_entry_names};
use crate::cache::entries;
use crate::confinement::{MavenRepository, WriteAccess};
use crate::jvm::AgentJars;
use crate::runner::TestRun;
use crate::suite::{Fork, LineCoverage, Suite};
use crate::validate::WarmPool;
use crate::workspace::{BuildOutputs, Snapshot, WorkingCopy};
use crate::{Error, Monitor, Result, TestName};

/// For so long, a failure that does not speak of anything outside the project is taken to be still there.
const TIME_OF_TRUST: Duration = Duration::from_secs(600);
/// In lower case, words of a failure that may come from a server, a database, a container or a file outside the project.
const SIGNS_OF_THE_OUTSIDE: [&str; 12] = [
    "java.net.",
    "javax.net.",
    "sql",
    "connect",
    "docker",
    "timeout",
    "timed out",
    "unavailable",
    "ioexception",
    "filenotfound",
    "nosuchfile",
    "applicationcontext",
];

/// What a run of the build showed, apart from the coverage.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct BuildRecord {
    pub fingerprint: Fingerprint,
    pub made: SystemTime,
    /// The command that runs the tests again.
    pub arguments: Vec<String>,
    pub run: TestRun,
    pub flaky: BTreeSet<TestName>,
    /// The classes of integration tests that the build's `test` leaves out.
    pub not_run: Vec<String>,
    pub needs_git: bool,
    pub has_coverage: bool,
    /// False if only the targets' classes ran.
    pub has_all_tests: bool,
    /// After how long the agent stopped a test, if it had to.
    pub test_time_limit: Option<Duration>,
    pub maven_repository: Option<MavenRepository>,
    pub warnings: Vec<String>,
}

/// What locating and the warm JVM need of a run.
#[derive(Serialize, Deserialize)]
pub(super) struct Measurements {
    suite: Suite,
    coverage: LineCoverage,
    outputs: BuildOutputs,
    /// The main sources as they were compiled, by their paths.
    sources: BTreeMap<String, ByteBuf>,
    /// The class path's entries outside the project, and a hash of their lengths and times.
    libraries: (BTreeSet<PathBuf>, String),
}

pub(super) struct CachedRun {
    pub record: BuildRecord,
    /// `None` if the run has no coverage, or built too much to keep.
    measurements: Option<Measurements>,
    /// It takes the place of the copy that the build ran in, and is still empty.
    copy: WorkingCopy,
}

impl BuildRecord {
    pub fn failing(&self) -> BTreeSet<TestName> {
        &self.run.failed - &self.flaky
    }

    /// Whether a test may have another result by now, although the fingerprint is the same.
    pub fn may_be_out_of_date(&self) -> bool {
        let texts =
            self.run.failures.iter().map(|failure| format!("{} {}", failure.error, failure.message).to_lowercase());
        self.age() > TIME_OF_TRUST
            || texts.into_iter().any(|text| SIGNS_OF_THE_OUTSIDE.iter().any(|sign| text.contains(sign)))
    }

    pub fn age(&self) -> Duration {
        self.made.elapsed().unwrap_or(Duration::MAX)
    }
}

impl Measurements {
    /// `None` if the build wrote too much to keep.
    pub fn of(suite: &Suite, coverage: &LineCoverage, built: &WorkingCopy, snapshot: &Snapshot) -> Option<Self> {
        let outputs = BuildOutputs::of(built, entries::LARGEST_ENTRY / 2)?;
        let class_path = suite.forks.iter().flat_map(|fork| fork.class_path.iter().chain([&fork.java]));
        let class_path = class_path.chain(&suite.compiled_against);
        let libraries: BTreeSet<_> = class_path.filter(|entry| !entry.starts_with(built.folder())).cloned().collect();
        let sources = coverage.files.keys().filter_map(|path| Some((path.clone(), snapshot.read(path)?.into())));
        let (mut suite, stamps) = (suite.clone(), stamps_of(&libraries));
        suite.forks.iter_mut().for_each(Fork::forget_inherited_values);
        Some(Self {
            suite,
            coverage: coverage.clone(),
            outputs,
            sources: sources.collect(),
            libraries: (libraries, stamps),
        })
    }
}

impl CachedRun {
    /// `copy_name` is the unique part of the path at which the build ran.
    pub fn save(name: &str, record: &BuildRecord, measurements: &Option<Measurements>, copy_name: &str) {
        if let Ok(bytes) = postcard::to_stdvec(&(copy_name, record, measurements)) {
            entries::write(name, &bytes);
        }
    }

    /// The run of this project that was made or used last.
    pub fn latest(snapshot: &Arc<Snapshot>) -> Option<Self> {
        Self::load(&entries::latest(&start_of_entry_names(&snapshot.project))?, snapshot)
    }

    pub fn load(name: &str, snapshot: &Arc<Snapshot>) -> Option<Self> {
        let (mut bytes, copy) = (entries::read(name)?, WorkingCopy::new(snapshot).ok()?);
        // Class paths, traces and filtered resources name the old copy. The new name is as long, so nothing else moves.
        let (old_name, new_name) = (postcard::from_bytes::<String>(&bytes).ok()?, copy.unique_name());
        let places: Vec<_> = memchr::memmem::find_iter(&bytes, &old_name).collect();
        for place in places.into_iter().filter(|_| old_name.len() == new_name.len()) {
            bytes[place..][..new_name.len()].copy_from_slice(new_name.as_bytes());
        }
        let (_, record, measurements): (String, BuildRecord, _) = postcard::from_bytes(&bytes).ok()?;
        (record.age() < entries::LONGEST_LIFE).then_some(Self { record, measurements, copy })
    }

    /// How a snapshot differs from the project of this run. `None` unless it does so only in main sources that have coverage.
    pub fn edit_to(&self, snapshot: &Snapshot, fingerprint: &Fingerprint) -> Option<Change> {
        let (old, new, mut edit) = (&self.record.fingerprint.files, &fingerprint.files, Change::default());
        if !old.keys().eq(new.keys()) {
            return None;
        }
        for path in new.keys().filter(|path| old[*path] != new[*path]) {
            let source = self.measurements.as_ref()?.sources.get(path)?;
            edit.set(path, Some(source.to_vec()), snapshot.read(path));
        }
        Some(edit)
    }

    /// `None` if the run has no coverage. It fails if the cache lacks a part, or a library
    /// has changed since.
    pub fn into_warm_pool(self, access: WriteAccess, monitor: &Monitor) -> Result<Option<WarmPool>> {
        let Self { record, measurements, copy } = self;
        if !record.has_coverage {
            return Ok(None);
        }
        let is_current = |Measurements { libraries: (paths, stamps), .. }: &Measurements| stamps_of(paths) == *stamps;
        let (Some(Measurements { mut suite, coverage, outputs, .. }), Some(agent_jars)) =
            (measurements.filter(is_current), AgentJars::cached())
        else {
            return Err(Error::Harness("the cached run is out of date".into()));
        };
        suite.forks.iter_mut().for_each(Fork::inherit_values);
        Ok(Some(WarmPool::new((suite, coverage), (copy, Some(outputs)), agent_jars, access, monitor)))
    }
}
