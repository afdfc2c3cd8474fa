//! The XML reports that Maven, Gradle and Ant write. Unlike the console, they name every test.

use std::collections::BTreeSet;
use std::path::PathBuf;

use fixpick_core::failure::{self, Failure};
use fixpick_core::limits;
use fixpick_core::text::file_name;

use super::TestName;
use crate::files;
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
        let document = roxmltree::Document::parse(&xml).ok()?;
        let mut has_failures = false;
        for case in document.descendants().filter(|node| node.has_tag_name("testcase")) {
            let name = TestName::new(
                case.attribute("classname").unwrap_or_default(),
                case.attribute("name").unwrap_or_default(),
            );
            let has = |tag: &str| case.children().any(|child| child.has_tag_name(tag));
            if has("failure") || has("error") {
                has_failures = true;
                reports.failed.insert(name);
            } else if !has("skipped") {
                reports.passed.insert(name);
            }
        }
        if has_failures {
            reports.failures.extend(failure::parse(&xml).unwrap_or_default());
        }
    }
    // Several runs of one method may share a name.
    reports.passed.retain(|name| !reports.failed.contains(name));
    (reports.failed.len() + reports.passed.len() > 0).then_some(reports)
}
