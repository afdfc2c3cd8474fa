//! From a change to a verdict. No other place decides one.

mod baseline;
mod judge;
mod verdict;

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use fixpick_core::change::{Change, Tree};
use fixpick_core::text::file_name;

pub use baseline::Baseline;
use judge::Judge;
use verdict::listed;
pub use verdict::{Validation, Verdict};

use crate::workspace::{LeftOut, Snapshot, Workspace, objection_to};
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
    /// Whether the commands build the sources. It is asked at the first failure that leaves doubt.
    builds_sources: OnceLock<bool>,
}

impl Validator {
    /// Copies the project, and runs every command without a patch. It fails unless the tests then run, and some fail.
    pub fn new(project: &Path, tests: Tests, monitor: &Monitor) -> Result<Self> {
        tests.unpatched_log.iter().try_for_each(|log| files::check_writable(log))?;
        let snapshot = Snapshot::take(project, &LeftOut::for_commands(tests.commands()), monitor)?;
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
        let (faulty_files, is_baseline_steady, builds_sources) = Default::default();
        Ok(Self {
            tests,
            baseline,
            idle: vec![workspace].into(),
            snapshot,
            faulty_files,
            is_baseline_steady,
            builds_sources,
        })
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
            let objection = objection_to(&real, file.old.is_none())?;
            (!is_named_faulty).then(|| (path.to_string(), objection))
        });
        objections.collect()
    }

    /// Reads a diff against the project. If that fails, the verdict says why.
    pub(crate) fn read_diff(&self, diff: &[u8]) -> std::result::Result<Change, Validation> {
        Change::from_diff(diff, &*self.snapshot).map_err(|error| Validation::new(Verdict::NotApplied, error))
    }

    /// The verdict on anyone's unified diff.
    pub fn validate_diff(&self, diff: &[u8], monitor: &Monitor) -> Result<Validation> {
        self.read_diff(diff).map_or_else(Ok, |change| self.validate(&change, None, monitor))
    }

    /// The commands' output is appended to `log`. It fails only if it is cancelled, or cannot write the copy.
    pub fn validate(&self, change: &Change, log: Option<&Path>, monitor: &Monitor) -> Result<Validation> {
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
        let run = || self.run_once(change, log, monitor);
        let first = run()?;
        match first.verdict {
            Verdict::Passes => self.confirmed(run()?, monitor),
            // It mends the targets, so the other tests get a second chance.
            Verdict::Fails if first.failing_targets.is_empty() && !first.broken_tests.is_empty() => {
                let second = run()?;
                if second.verdict != Verdict::Passes {
                    return Ok(first);
                }
                let mut validation = self.confirmed(run()?, monitor)?;
                validation.flaky.extend(first.broken_tests);
                validation.flaky.sort();
                validation.flaky.dedup();
                Ok(validation)
            }
            Verdict::Fails if !first.has_timed_out && !self.builds_sources(change, monitor)? => Ok(Validation::new(
                Verdict::Inconclusive,
                "the tests run even when the patched file is not Java, so they use classes that were built earlier or elsewhere. \
                 Make the command compile the sources in its own folder.",
            )),
            _ => Ok(first),
        }
    }

    fn run_once(&self, change: &Change, log: Option<&Path>, monitor: &Monitor) -> Result<Validation> {
        let idle = self.idle.lock().expect("no holder panics").pop();
        let mut workspace = idle.map_or_else(|| Workspace::new(&self.snapshot), Ok)?;
        workspace.prepare(change)?;
        let validation = Judge { tests: &self.tests, baseline: &self.baseline, change, log, monitor }.run(&workspace);
        self.idle.lock().expect("no holder panics").push(workspace);
        if monitor.is_cancelled() { Err(Error::Cancelled) } else { Ok(validation) }
    }

    /// A pass stands if the second run agrees, and the targets do not pass by themselves.
    fn confirmed(&self, second: Validation, monitor: &Monitor) -> Result<Validation> {
        let flaky = |tests: Vec<_>, what: &str| {
            let names = if tests.is_empty() { "the tests".to_string() } else { listed(&tests) };
            Validation { flaky: tests, ..Validation::new(Verdict::Inconclusive, format!("flaky: {names} {what}.")) }
        };
        match second.verdict {
            Verdict::Passes => {}
            Verdict::Inconclusive => return Ok(second),
            _ => return Ok(flaky(second.red_tests(), "passed with the patch, and then failed with it")),
        }
        if self.is_baseline_steady.get().is_none() && self.can_show_failure() {
            let unpatched = self.run_once(&Change::default(), None, monitor)?;
            _ = self.is_baseline_steady.set(unpatched.verdict != Verdict::Passes);
        }
        if self.is_baseline_steady.get() == Some(&false) {
            return Ok(flaky(
                Vec::from_iter(self.baseline.targets.iter().cloned()),
                "failed without a patch, and then passed without one",
            ));
        }
        Ok(second)
    }

    /// Where there are classes that a command could run in place of the patched code, this breaks the file on purpose.
    fn builds_sources(&self, change: &Change, monitor: &Monitor) -> Result<bool> {
        let Some((path, file)) = change.files().find(|(path, file)| path.ends_with(".java") && file.old.is_some())
        else {
            return Ok(true);
        };
        let class = file_name(path).replace(".java", ".class");
        let has_class = self.snapshot.paths().iter().any(|path| file_name(path) == class);
        let project = files::name(self.project());
        let names_project =
            self.tests.commands().flat_map(|command| &command.arguments).any(|argument| argument.contains(&project));
        if self.builds_sources.get().is_none() && (has_class || names_project) && !self.baseline.targets.is_empty() {
            let mut broken = Change::default();
            broken.set(path, file.old.clone(), Some(b"this is not Java\n".to_vec()));
            let validation = self.run_once(&broken, None, monitor)?;
            _ = self.builds_sources.set(validation.failing_targets.is_empty());
        }
        Ok(self.builds_sources.get() != Some(&false))
    }
}
