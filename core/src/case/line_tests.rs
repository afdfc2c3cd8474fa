//! Which tests ran each line of a case's files.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::Cursor;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::{CaseFile, CaseGroup};
use crate::error::{Result, bail};
use crate::java::package_of;
use crate::limits;
use crate::locate::{Coverage, CoverageFile};
use crate::text::{decode, file_name};

/// Many lines are run by the same tests, so each set of tests is written once.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LineTests {
    /// Each test that ran: its name, and whether it passed.
    tests: Vec<(String, bool)>,
    /// In base64. Test n is bit n % 8 of byte n / 8.
    sets: Vec<String>,
    /// For each file, each line that has code, in order, with the index of its set.
    files: BTreeMap<String, Vec<(usize, usize)>>,
}

/// The tests that ran one line.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct RanBy<'a> {
    pub failing: Vec<&'a str>,
    pub passing: Vec<&'a str>,
}

fn holds(bits: &[u8], test: usize) -> bool {
    bits.get(test / 8).is_some_and(|byte| byte >> (test % 8) & 1 == 1)
}

impl LineTests {
    /// Each of `lines` is a file, a line and indices into `tests`. A file's lines come in order.
    pub fn new<'a>(tests: Vec<(String, bool)>, lines: impl Iterator<Item = (&'a str, usize, Vec<usize>)>) -> Self {
        let (mut own, mut known) = (Self { tests, ..Self::default() }, HashMap::new());
        for (file, line, tests) in lines {
            let mut bits = vec![0; tests.iter().max().map_or(0, |last| last / 8 + 1)];
            tests.iter().for_each(|test| bits[test / 8] |= 1 << (test % 8));
            let set = *known.entry(bits).or_insert_with_key(|bits| {
                own.sets.push(STANDARD.encode(bits));
                own.sets.len() - 1
            });
            own.files.entry(file.to_string()).or_default().push((line, set));
        }
        own
    }

    pub(super) fn check(&self) -> Result<()> {
        let is_in_order = |lines: &Vec<(usize, usize)>| lines.is_sorted_by(|a, b| a.0 < b.0);
        let is_known = |&(line, set): &(usize, usize)| line > 0 && set < self.sets.len();
        if !self.sets.iter().all(|set| STANDARD.decode(set).is_ok())
            || !self.files.values().all(|lines| is_in_order(lines) && lines.iter().all(is_known))
        {
            bail!("its coverage is damaged.");
        }
        Ok(())
    }

    /// How many tests ran, and how many of them failed.
    pub fn counts(&self) -> (usize, usize) {
        (self.tests.len(), self.tests.iter().filter(|(_, passes)| !passes).count())
    }

    fn bits(&self, set: usize) -> Vec<u8> {
        STANDARD.decode(&self.sets[set]).unwrap_or_default()
    }

    /// `None` for a line with no code, or in a file that was not measured.
    pub fn ran_by(&self, file: &str, line: usize) -> Option<RanBy<'_>> {
        let lines = self.files.get(file)?;
        let bits = self.bits(lines[lines.binary_search_by_key(&line, |own| own.0).ok()?].1);
        let mut ran_by = RanBy::default();
        for (_, (name, passes)) in self.tests.iter().enumerate().filter(|(test, _)| holds(&bits, *test)) {
            if *passes { ran_by.passing.push(name) } else { ran_by.failing.push(name) }
        }
        Some(ran_by)
    }

    /// Each line of a file that has code, with whether any test ran it and whether a failing one did.
    pub fn lines_of(&self, file: &str) -> Vec<(usize, bool, bool)> {
        let failing = Vec::from_iter((0..self.tests.len()).filter(|&test| !self.tests[test].1));
        let mut known = HashMap::new();
        let describe = |&(line, set): &(usize, usize)| {
            let (by_any, by_failing) = *known.entry(set).or_insert_with(|| {
                let bits = self.bits(set);
                (bits.iter().any(|&byte| byte != 0), failing.iter().any(|&test| holds(&bits, test)))
            });
            (line, by_any, by_failing)
        };
        self.files.get(file).into_iter().flatten().map(describe).collect()
    }
}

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
        let file = |(name, bytes): (&str, Vec<u8>)| CoverageFile {
            name: name.into(),
            size: bytes.len() as u64,
            reader: Box::new(Cursor::new(bytes)),
        };
        Coverage::read([("spectra", spectra.into_bytes()), ("matrix", matrix)].map(file).into(), &[], &mut |_| {})
    }
}
