//! Runs failing tests with some edits undone: in a warm JVM if it can apply the edits, or else in the real build.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;
use std::time::Instant;

use fixpick_core::cause::Edits;
use fixpick_core::change::Change;
use fixpick_core::java::{FileRole, SourceFile};
use fixpick_core::text::file_name;

use crate::build_settings::is_build_setting;
use crate::secrets::without_keys;
use crate::validate::{ExperimentResults, WarmJudge};
use crate::{Monitor, Project, Result, TestName};

/// Whether a change to this file can be tested only by the real build, and not in a warm JVM.
pub(super) fn needs_the_build(path: &str) -> bool {
    let name = file_name(path);
    let is_compiled_by_others = [".kt", ".groovy", ".scala"].iter().any(|ending| name.ends_with(ending));
    is_build_setting(path) || is_compiled_by_others
}

/// Whether this is a resource file. The build may filter or move resources, which a warm JVM cannot do.
pub(super) fn is_resource(path: &str) -> bool {
    path.contains("resources/")
}

/// Whether a change to this file could change a test's result.
pub(super) fn may_matter(path: &str) -> bool {
    let is_for_people = path.starts_with(".github/") || (!path.contains("src/") && path.ends_with(".md"));
    let has_no_class = ["module-info.java", "package-info.java"].contains(&file_name(path));
    is_build_setting(path)
        || (fixpick_core::java::role_of(path, "") != FileRole::Output && !is_for_people && !has_no_class)
}

/// Runs experiments on a project. An experiment undoes some edits and runs some tests.
pub(super) struct Experiments<'a> {
    pub project: &'a Project,
    pub warm: Option<WarmJudge>,
    /// This monitor is cancelled when the time for experiments is up.
    pub monitor: Monitor,
}

impl Experiments<'_> {
    /// Runs `tests` with some edits undone. `undone` holds indices into `edits`.
    pub fn run(
        &self,
        edits: &Edits,
        undone: &[usize],
        tests: &BTreeSet<TestName>,
        by_real_build: bool,
    ) -> Result<ExperimentResults> {
        let (start, change) = (Instant::now(), edits.undoing(undone));
        let results = match &self.warm {
            Some(warm) if !by_real_build => {
                let users = self.users_of(&change, &edits.declared_names(undone), tests);
                warm.results_with(&change, &users, tests, &self.monitor)?
            }
            _ => self.project.results_of_build_with(&change, tests, &self.monitor)?,
        };
        self.log(&format!(
            "{:.1} s\t{} of {} edits undone\t{} of {} tests pass\t{}",
            start.elapsed().as_secs_f64(),
            undone.len(),
            edits.all().len(),
            results.passed.len(),
            tests.len(),
            results.obstacle.lines().next().unwrap_or_default()
        ));
        Ok(results)
    }

    /// Adds a line to experiments.log.
    pub fn log(&self, line: &str) {
        let open = |logs: &Path| crate::files::open_log(&logs.join("experiments.log"));
        if let Some(mut log) = self.project.logs().and_then(open) {
            _ = writeln!(log, "{}", without_keys(line));
        }
    }

    /// The sources that may use one of these names, and so must be recompiled with the change. For example, a constant
    /// is inlined into the classes that use it.
    fn users_of(&self, change: &Change, names: &BTreeSet<&str>, tests: &BTreeSet<TestName>) -> Vec<&SourceFile> {
        let snapshot = self.project.snapshot();
        let classes: Vec<_> = change.files().filter_map(|(path, _)| file_name(path).strip_suffix(".java")).collect();
        let is_user = |source: &&SourceFile| {
            let words = || source.text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
            classes.iter().any(|class| source.text.contains(class))
                && words().any(|word| classes.contains(&word))
                && words().any(|word| names.contains(word))
        };
        if names.is_empty() {
            Vec::new()
        } else {
            snapshot.main_sources().iter().chain(snapshot.sources_of(tests)).filter(is_user).collect()
        }
    }
}
