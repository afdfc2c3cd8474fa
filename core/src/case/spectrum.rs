//! A case's coverage as locating takes it.

use std::collections::BTreeSet;

use super::line_tests::holds;
use super::{CaseFile, CaseGroup};
use crate::error::{Result, bail};
use crate::java::package_of;
use crate::limits;
use crate::locate::{Coverage, CoverageFile};
use crate::text::{decode, file_name};

impl CaseFile {
    /// The lines that a group's tests ran, for locating anew. Other groups' failing tests are left out.
    pub fn spectrum(&self, group: &CaseGroup) -> Result<Coverage> {
        let Some(coverage) = &self.coverage else { bail!("this case holds no coverage.") };
        let targets = BTreeSet::from_iter(group.failures.iter().map(|failure| &failure.test));
        let (passing, mut failing): (Vec<_>, Vec<_>) =
            (0..coverage.tests.len()).partition(|&test| coverage.tests[test].1);
        failing.retain(|&test| targets.contains(&coverage.tests[test].0));
        let sets = Vec::from_iter((0..coverage.sets.len()).map(|set| coverage.bits(set)));
        let is_run = Vec::from_iter(sets.iter().map(|bits| failing.iter().any(|&test| holds(bits, test))));

        let (mut spectra, mut columns) = (String::new(), Vec::new());
        for file in &self.files {
            let class = format!("{}.{}", package_of(&decode(file.content.bytes())), file_name(&file.path));
            let class = class.trim_start_matches('.').trim_end_matches(".java");
            for &(line, set) in coverage.files.get(&file.path).into_iter().flatten().filter(|line| is_run[line.1]) {
                spectra += &format!("{class}#{line}\n");
                columns.push(&sets[set]);
            }
        }
        limits::COVERAGE_REPORT.check(2 * columns.len() as u64 * coverage.tests.len() as u64)?;
        let mut matrix = Vec::new();
        for &test in passing.iter().chain(&failing) {
            matrix.extend(columns.iter().flat_map(|bits| if holds(bits, test) { b"1 " } else { b"0 " }));
            matrix.extend(if coverage.tests[test].1 { b"+\n" } else { b"-\n" });
        }
        let files =
            vec![CoverageFile::of_bytes("spectra", spectra.into_bytes()), CoverageFile::of_bytes("matrix", matrix)];
        Coverage::read(files, &[], &mut |_| {})
    }
}
