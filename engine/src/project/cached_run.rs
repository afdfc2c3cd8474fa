//! Caches the first run of a Maven or Gradle build: its results, its coverage and its built files.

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

/// For this long, a cached failure is assumed to persist, unless it mentions something outside the project.
const TIME_OF_TRUST: Duration = Duration::from_secs(600);
/// Lower-case words that suggest that a failure comes from a server, a database, a container or a file outside the
/// project.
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
    /// The integration test classes that the build's `test` goal or task does not run.
    pub not_run: Vec<String>,
    pub needs_git: bool,
    pub has_coverage: bool,
    /// False if only the targets' classes ran.
    pub has_all_tests: bool,
    /// The time limit for one test, if the agent had to stop a test for exceeding it.
    pub test_time_limit: Option<Duration>,
    pub maven_repository: Option<MavenRepository>,
    pub warnings: Vec<String>,
}

/// The data from a run that fault localization and the warm JVM need.
#[derive(Serialize, Deserialize)]
pub(super) struct Measurements {
    suite: Suite,
    coverage: LineCoverage,
    outputs: BuildOutputs,
    /// The main sources as they were compiled, by their paths.
    sources: BTreeMap<String, ByteBuf>,
    /// The class path entries outside the project, and a hash of their sizes and modification times.
    libraries: (BTreeSet<PathBuf>, String),
}

/// A first run that was loaded from the cache.
pub(super) struct CachedRun {
    pub record: BuildRecord,
    /// `None` if the run has no coverage, or built too much to keep.
    measurements: Option<Measurements>,
    /// An empty working copy that replaces the one in which the build ran.
    copy: WorkingCopy,
}

impl BuildRecord {
    pub fn failing(&self) -> BTreeSet<TestName> {
        &self.run.failed - &self.flaky
    }

    /// Whether a test's result may have changed since this run, even though the fingerprint is the same.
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
    /// Collects the data to cache. `None` if the build's output is too large.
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
    /// Stores a run as the cache entry `name`. `copy_name` is the unique part of the path at which the build ran.
    pub fn save(name: &str, record: &BuildRecord, measurements: &Option<Measurements>, copy_name: &str) {
        if let Ok(bytes) = postcard::to_stdvec(&(copy_name, record, measurements)) {
            entries::write(name, &bytes);
        }
    }

    /// Loads this project's most recently used run.
    pub fn latest(snapshot: &Arc<Snapshot>) -> Option<Self> {
        Self::load(&entries::latest(&start_of_entry_names(&snapshot.project))?, snapshot)
    }

    pub fn load(name: &str, snapshot: &Arc<Snapshot>) -> Option<Self> {
        let (mut bytes, copy) = (entries::read(name)?, WorkingCopy::new(snapshot).ok()?);
        // Class paths, stack traces and filtered resources contain the old copy's name. The new name has the same
        // length, so it can be replaced in place in the serialised bytes.
        let (old_name, new_name) = (postcard::from_bytes::<String>(&bytes).ok()?, copy.unique_name());
        let places: Vec<_> = memchr::memmem::find_iter(&bytes, &old_name).collect();
        for place in places.into_iter().filter(|_| old_name.len() == new_name.len()) {
            bytes[place..][..new_name.len()].copy_from_slice(new_name.as_bytes());
        }
        let (_, record, measurements): (String, BuildRecord, _) = postcard::from_bytes(&bytes).ok()?;
        (record.age() < entries::LONGEST_LIFE).then_some(Self { record, measurements, copy })
    }

    /// The change from this run's project to `snapshot`. `None` if they differ in anything but main sources that have
    /// coverage.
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

    /// Restores the warm JVM pool from this run. `None` if the run has no coverage. Fails if part of the run is missing
    /// from the cache, or a library has changed since.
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
