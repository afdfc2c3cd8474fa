//! Converts a case's coverage into the input for locating.

use std::collections::BTreeSet;

use super::line_tests::holds;
use super::{CaseFile, CaseGroup};
use crate::error::{Result, bail};
use crate::java::{decode_source, package_of};
use crate::limits;
use crate::locate::{CodeLine, Coverage};
use crate::text::java_file_stem;

impl CaseFile {
    /// The coverage of the lines that a group's failing tests ran, for locating again. Other groups' failing tests are
    /// left out.
    pub fn spectrum(&self, group: &CaseGroup) -> Result<Coverage> {
        let Some(coverage) = &self.coverage else { bail!("this case holds no coverage.") };
        let targets: BTreeSet<_> = group.failures.iter().map(|failure| &failure.test).collect();
        let (passing, mut failing): (Vec<_>, Vec<_>) =
            (0..coverage.tests.len()).partition(|&test| coverage.tests[test].1);
        failing.retain(|&test| targets.contains(&coverage.tests[test].0));
        let sets: Vec<_> = (0..coverage.sets.len()).map(|set| coverage.bits(set)).collect();
        let is_run: Vec<_> = sets.iter().map(|bits| failing.iter().any(|&test| holds(bits, test))).collect();

        let (mut lines, mut tests_of_lines) = (Vec::new(), Vec::new());
        for file in &self.files {
            let package = package_of(&decode_source(file.content.bytes())).to_string();
            let class = java_file_stem(&file.path);
            for &(line, set) in coverage.files.get(&file.path).into_iter().flatten().filter(|line| is_run[line.1]) {
                lines.push(CodeLine { package: package.clone(), class: class.into(), method: String::new(), line });
                tests_of_lines.push(&sets[set]);
            }
        }
        if lines.is_empty() {
            bail!("the failing tests ran no line of this case's files.");
        }
        limits::COVERAGE_REPORT.check(2 * lines.len() as u64 * coverage.tests.len() as u64)?;
        Coverage::of_tests(lines, &passing, &failing, |test, line| holds(tests_of_lines[line], test))
    }
}
