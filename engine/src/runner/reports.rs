//! The XML reports that Maven, Gradle and Ant write. Unlike the console, they name every test.

use std::collections::BTreeSet;
use std::path::PathBuf;

use fixpick_core::failure::Failure;
use fixpick_core::text::file_name;
use fixpick_core::{failure, limits};

use crate::files;
use crate::test_name::TestName;
use crate::workspace::Workspace;

#[derive(Default)]
pub(super) struct Reports {
    pub failures: Vec<Failure>,
    pub failed: BTreeSet<TestName>,
    pub passed: BTreeSet<TestName>,
}

/// Those that commands wrote in this copy, apart from the tests' own resources.
fn paths(workspace: &Workspace) -> Vec<PathBuf> {
    let is_report = |path: &String| {
        let is_resource = path.split('/').any(|folder| ["resources", "classes", "test-classes"].contains(&folder));
        file_name(path).starts_with("TEST-") && path.ends_with(".xml") && !is_resource
    };
    workspace.written_files().filter(is_report).map(|path| workspace.folder().join(path)).collect()
}

/// So that one command's reports are not taken for the next one's.
pub(super) fn remove(workspace: &Workspace) {
    for path in paths(workspace) {
        _ = std::fs::remove_file(path);
    }
}

/// `None` if there is none, or one cannot be read: the others alone would hide its failures.
pub(super) fn read(workspace: &Workspace) -> Option<Reports> {
    let mut reports = Reports::default();
    for path in paths(workspace) {
        let xml = files::read_text(&path, limits::COVERAGE_REPORT).ok()?;
        let tests = failure::tests_in_report(&xml).ok()?;
        for (class, name, passes) in &tests {
            let list = if *passes { &mut reports.passed } else { &mut reports.failed };
            list.insert(TestName::new(class, name));
        }
        if tests.iter().any(|(.., passes)| !passes) {
            reports.failures.extend(failure::parse(&xml).unwrap_or_default());
        }
    }
    // Several runs of one method may share a name.
    reports.passed.retain(|name| !reports.failed.contains(name));
    (reports.failed.len() + reports.passed.len() > 0).then_some(reports)
}
