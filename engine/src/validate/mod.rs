//! From a change to a verdict. No other place decides one.

mod baseline;
mod effect;
mod judge;
mod old_classes;
mod recheck;
mod verdict;
mod warm;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use fixpick_core::change::{Change, Tree};
use fixpick_core::java::SourceFile;
use fixpick_core::text::decode;

pub use baseline::Baseline;
pub(crate) use baseline::chosen_targets;
pub(crate) use effect::TargetEffect;
use judge::Judge;
pub use verdict::{Validation, Verdict};
pub(crate) use warm::{Depth, Screen, WarmPool};

use crate::candidate::Candidate;
use crate::workspace::{LeftOut, Snapshot, Workspace, is_backup, objection_to};
use crate::{Error, Event, Monitor, Result, Tests, files};

/// Tests changes to one project, each in a private copy. Several threads may use it at once.
pub struct Validator {
    tests: Tests,
    baseline: Baseline,
    /// Copies that no thread is using. They come before the snapshot, which must outlast them.
    idle: Mutex<Vec<Workspace>>,
    pub(crate) snapshot: Arc<Snapshot>,
    /// Files that the user named as faulty, which are main sources whatever their names.
    faulty_files: Mutex<Vec<String>>,
    /// Whether the targets fail a second time without a patch. It is asked at the first pass.
    is_baseline_steady: OnceLock<bool>,
    /// Whether the commands build a module's sources. It is asked at the first failure there.
    built_modules: Mutex<HashMap<String, bool>>,
    /// `None` if the user gave the commands.
    build: Option<DiscoveredBuild>,
}

struct DiscoveredBuild {
    screen: Option<Screen>,
    log: PathBuf,
    /// Held while the build runs: tests may need a port or a file for themselves.
    time_spent: Mutex<Duration>,
}

impl Validator {
    /// Copies the project, and runs every command without a patch. It fails unless the tests then run, and some fail.
    pub fn new(project: &Path, mut tests: Tests, monitor: &Monitor) -> Result<Self> {
        if tests.are_targets_chosen() {
            tests.all.keep_going();
        }
        tests.unpatched_log.iter().try_for_each(|log| files::check_writable(log))?;
        let left_out = LeftOut::for_arguments(tests.commands().flat_map(|command| &command.arguments));
        let snapshot = Snapshot::take(project, &left_out, monitor)?;
        let is_partial = snapshot.is_partial;
        monitor.tell(Event::CheckingUnpatched);
        let lean = Self::on(snapshot, tests.clone(), monitor);
        let is_doubtful = match &lean {
            Ok(lean) => lean.baseline.targets.is_empty() && lean.baseline.time.is_some(),
            Err(error) => *error != Error::Cancelled,
        };
        // The commands may need an ignored folder after all.
        let validator = if is_partial && is_doubtful {
            Self::on(Snapshot::take(project, &LeftOut::default(), monitor)?, tests, monitor)?
        } else {
            lean?
        };
        validator.baseline.check_needs_nothing_outside(validator.project())?;
        validator.baseline.warnings.iter().for_each(|warning| monitor.warn(warning));
        Ok(validator)
    }

    fn on(snapshot: Snapshot, tests: Tests, monitor: &Monitor) -> Result<Self> {
        let snapshot = Arc::new(snapshot);
        let mut workspace = Workspace::new(&snapshot)?;
        if let Some(log) = &tests.unpatched_log {
            files::write(log, b"")?;
        }
        let baseline = Baseline::measure(&tests, &mut workspace, monitor)?;
        Ok(Self::with(snapshot, tests, baseline, vec![workspace]))
    }

    fn with(snapshot: Arc<Snapshot>, tests: Tests, baseline: Baseline, idle: Vec<Workspace>) -> Self {
        let (faulty_files, is_baseline_steady, built_modules, build) = Default::default();
        Self { tests, baseline, idle: idle.into(), snapshot, faulty_files, is_baseline_steady, built_modules, build }
    }

    /// The output of the build with each patch goes to `log`.
    pub(crate) fn of_build(
        snapshot: Arc<Snapshot>,
        tests: Tests,
        baseline: Baseline,
        screen: Option<Screen>,
        log: PathBuf,
    ) -> Self {
        // A warm JVM that agrees with the build has seen the targets fail again.
        let is_baseline_steady = if screen.is_some() { true.into() } else { OnceLock::new() };
        let build = Some(DiscoveredBuild { screen, log, time_spent: Mutex::default() });
        Self { is_baseline_steady, build, ..Self::with(snapshot, tests, baseline, Vec::new()) }
    }

    pub(crate) fn has_warm_jvm(&self) -> bool {
        self.build.as_ref().is_some_and(|build| build.screen.is_some())
    }

    /// How long a discovered build has run with patches.
    pub fn real_build_time(&self) -> Duration {
        self.build.as_ref().map_or(Duration::ZERO, |build| *build.time_spent.lock().expect("no holder panics"))
    }

    pub fn baseline(&self) -> &Baseline {
        &self.baseline
    }

    /// The user's folder.
    pub fn project(&self) -> &Path {
        &self.snapshot.project
    }

    /// Whether a failure says anything: not if the tests never finished without a patch.
    pub(crate) fn can_show_failure(&self) -> bool {
        self.baseline.time.is_some()
    }

    pub(crate) fn allow(&self, faulty_file: String) {
        self.faulty_files.lock().expect("no holder panics").push(faulty_file);
    }

    /// Each file of a change that it may not touch, with the reason.
    pub(crate) fn objections(&self, change: &Change) -> Vec<(String, &'static str)> {
        let faulty_files = self.faulty_files.lock().expect("no holder panics");
        let objections = change.files().filter_map(|(path, file)| {
            let real = self.snapshot.real_path(path);
            let is_named_faulty = faulty_files.contains(&real) && !fixpick_core::java::is_in_test_folder(&real);
            let is_backup = file.old.is_none() && is_backup(path, change, &*self.snapshot);
            let objection = objection_to(&real, file.old.is_none()).or(is_backup.then_some("is a copy of a class"))?;
            (!is_named_faulty).then(|| (path.to_string(), objection))
        });
        objections.collect()
    }

    /// Reads a diff against the project. If that fails, the verdict says why.
    pub(crate) fn read_diff(&self, diff: &[u8]) -> std::result::Result<Change, Box<Validation>> {
        Change::from_diff(diff, &*self.snapshot).map_err(|error| {
            // It may well be right, so it is no evidence against its maker.
            let text = decode(diff);
            let is_context_diff = text.contains("\n***************") && !text.contains("\n@@");
            Validation::new(if is_context_diff { Verdict::Inconclusive } else { Verdict::NotApplied }, error).into()
        })
    }

    /// One candidate with the edits of several, whose parts name files among `sources`. `None` if two overlap.
    pub fn combined(&self, candidates: &[&Candidate], sources: &[SourceFile]) -> Option<Candidate> {
        if candidates.iter().any(|candidate| candidate.parts.is_empty()) {
            let diffs = Vec::from_iter(candidates.iter().flat_map(|candidate| candidate.change.to_diff()));
            return self.read_diff(&diffs).ok().map(Candidate::from);
        }
        Candidate::of(
            candidates.iter().flat_map(|candidate| candidate.parts.clone()).collect(),
            sources,
            &*self.snapshot,
        )
    }

    /// The verdict on anyone's unified diff.
    pub fn validate_diff(&self, diff: &[u8], monitor: &Monitor) -> Result<Validation> {
        self.read_diff(diff).map_or_else(|refused| Ok(*refused), |change| self.validate(&change, None, monitor))
    }

    /// The commands' output is appended to `log`. It fails only if it is cancelled, or cannot write the copy.
    pub fn validate(&self, change: &Change, log: Option<&Path>, monitor: &Monitor) -> Result<Validation> {
        self.validate_to(Depth::EveryRedTest, change, log, monitor)
    }

    pub(crate) fn validate_to(
        &self,
        depth: Depth,
        change: &Change,
        log: Option<&Path>,
        monitor: &Monitor,
    ) -> Result<Validation> {
        if let Some((path, objection)) = self.objections(change).first() {
            return Ok(Validation::new(
                Verdict::NotApplied,
                format!("{path} {objection}, and a patch may change main sources only."),
            ));
        }
        if let Some((path, _)) = change.files().find(|(path, file)| self.snapshot.read(path) != file.old) {
            return Ok(Validation::new(
                Verdict::NotApplied,
                format!("{path} is not the file that the patch was made for."),
            ));
        }
        if change.is_empty() {
            return Ok(Validation::new(Verdict::NotApplied, "it changes nothing."));
        }
        if let Some(build) = &self.build {
            return self.validate_with(build, depth, change, monitor);
        }
        let run = || self.run_once(change, log, monitor);
        self.rechecked(run()?, change, run, monitor)
    }

    /// The warm JVM may reject a change. A pass there counts as the first of the two runs that a pass needs.
    fn validate_with(
        &self,
        build: &DiscoveredBuild,
        depth: Depth,
        change: &Change,
        monitor: &Monitor,
    ) -> Result<Validation> {
        let quick = build.screen.as_ref().and_then(|screen| screen.judge(change, depth, monitor));
        if monitor.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let has_passed_once = match quick {
            Some(validation) if validation.verdict != Verdict::Passes => return Ok(validation),
            pass => pass.is_some(),
        };
        let monitor = &monitor.until(None);
        let mut time_spent = build.time_spent.lock().expect("no holder panics");
        let _alone = build.screen.as_ref().map(Screen::pause);
        monitor.tell(Event::Building { has_passed_once });
        let (start, run) = (Instant::now(), || self.run_once(change, Some(&build.log), monitor));
        let validation = run().and_then(|first| match first.verdict {
            Verdict::Passes if has_passed_once => Ok(first),
            _ => self.rechecked(first, change, run, monitor),
        });
        *time_spent += start.elapsed();
        let validation = validation?;
        if has_passed_once && validation.verdict != Verdict::Passes {
            monitor.warn(&format!("a patch passed in the warm JVM, but not in the real build: {}", validation.reason));
        }
        Ok(validation)
    }

    fn run_once(&self, change: &Change, log: Option<&Path>, monitor: &Monitor) -> Result<Validation> {
        let idle = self.idle.lock().expect("no holder panics").pop();
        let mut workspace = idle.map_or_else(|| Workspace::new(&self.snapshot), Ok)?;
        workspace.prepare(change)?;
        let validation = Judge { tests: &self.tests, baseline: &self.baseline, change, log, monitor }.run(&workspace);
        self.idle.lock().expect("no holder panics").push(workspace);
        if monitor.is_cancelled() { Err(Error::Cancelled) } else { Ok(validation) }
    }
}
