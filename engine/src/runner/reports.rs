//! Reads the JUnit XML reports that Maven, Gradle and Ant write. Unlike the console, they name every test.

use std::path::PathBuf;

use fixpick_core::failure::{Failure, TestStatus};
use fixpick_core::text::file_name;
use fixpick_core::{failure, limits};

use crate::files;
use crate::secrets::without_keys;
use crate::test_name::TestName;
use crate::workspace::WorkingCopy;

#[derive(Default)]
pub(super) struct Reports {
    pub failures: Vec<Failure>,
    pub tests: Vec<(TestName, TestStatus)>,
}

/// The paths of the reports that commands wrote in this copy. Test resources with such names are skipped.
fn paths(copy: &WorkingCopy) -> Vec<PathBuf> {
    let is_report = |path: &String| {
        let is_resource = path.split('/').any(|folder| ["resources", "classes", "test-classes"].contains(&folder));
        file_name(path).starts_with("TEST-") && path.ends_with(".xml") && !is_resource
    };
    copy.written_files().filter(is_report).map(|path| copy.folder().join(path)).collect()
}

/// Deletes the reports in this copy, so that they are not mistaken for those of the next command.
pub(super) fn remove(copy: &WorkingCopy) {
    for path in paths(copy) {
        _ = std::fs::remove_file(path);
    }
}

/// Reads all reports in this copy. `None` if there are none, or if one cannot be read: using only the others would hide
/// its failures.
pub(super) fn read(copy: &WorkingCopy) -> Option<Reports> {
    let mut reports = Reports::default();
    for path in paths(copy) {
        let xml = without_keys(&files::read_text(&path, limits::COVERAGE_REPORT).ok()?);
        let tests = failure::tests_in_report(&xml).ok()?;
        if tests.iter().any(|(.., status)| *status == TestStatus::Failed) {
            reports.failures.extend(failure::parse(&xml).unwrap_or_default());
        }
        reports.tests.extend(tests.iter().map(|(class, name, status)| (TestName::new(class, name), *status)));
    }
    (!reports.tests.is_empty()).then_some(reports)
}

/// The local Maven repository that the build used. Surefire notes it in each report, among the tests' properties.
pub(crate) fn maven_repository(copy: &WorkingCopy) -> Option<PathBuf> {
    let text = files::read_text(paths(copy).first()?, limits::COVERAGE_REPORT).ok()?;
    let report = fixpick_core::xml::parse(&text).ok()?;
    let property = report.descendants().find(|node| node.attribute("name") == Some("localRepository"))?;
    property.attribute("value").map(PathBuf::from)
}
