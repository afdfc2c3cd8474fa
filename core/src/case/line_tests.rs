//! Which tests ran each line of a case's files.

use std::collections::{BTreeMap, HashMap};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use crate::error::{Result, bail};

/// Which tests ran each line. Many lines are run by the same tests, so each distinct set of tests is stored once.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LineTests {
    /// Each test that ran: its name, and whether it passed.
    pub(super) tests: Vec<(String, bool)>,
    /// The distinct sets of tests, as bitsets in base64. Test n is bit n % 8 of byte n / 8.
    pub(super) sets: Vec<String>,
    /// For each file, the lines that have code, in order, each with an index into `sets`.
    pub(super) files: BTreeMap<String, Vec<(usize, usize)>>,
}

/// Whether a line was run by a failing test, only by passing tests, or by no test.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    FailingTest,
    OnlyPassingTests,
    NoTest,
}

/// The tests that ran one line.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RanBy<'a> {
    pub failing: Vec<&'a str>,
    pub passing: Vec<&'a str>,
}

pub(super) fn holds(bits: &[u8], test: usize) -> bool {
    bits.get(test / 8).is_some_and(|byte| byte >> (test % 8) & 1 == 1)
}

impl LineTests {
    /// Each item of `lines` is a file, a line number and the indices of the `tests` that ran it. Each file's lines must
    /// be in ascending order.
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

    pub(super) fn bits(&self, set: usize) -> Vec<u8> {
        STANDARD.decode(&self.sets[set]).unwrap_or_default()
    }

    /// The tests that ran a line. `None` if the line has no code or its file was not measured.
    pub fn ran_by(&self, file: &str, line: usize) -> Option<RanBy<'_>> {
        let lines = self.files.get(file)?;
        let bits = self.bits(lines[lines.binary_search_by_key(&line, |own| own.0).ok()?].1);
        let mut ran_by = RanBy::default();
        for (_, (name, passes)) in self.tests.iter().enumerate().filter(|(test, _)| holds(&bits, *test)) {
            if *passes { ran_by.passing.push(name) } else { ran_by.failing.push(name) }
        }
        Some(ran_by)
    }

    /// Each line of the file that has code, with the kind of tests that ran it.
    pub fn lines_of(&self, file: &str) -> Vec<(usize, Reach)> {
        let failing: Vec<_> = (0..self.tests.len()).filter(|&test| !self.tests[test].1).collect();
        let mut known = HashMap::new();
        let describe = |&(line, set): &(usize, usize)| {
            let reach = *known.entry(set).or_insert_with(|| match self.bits(set) {
                bits if failing.iter().any(|&test| holds(&bits, test)) => Reach::FailingTest,
                bits if bits.iter().any(|&byte| byte != 0) => Reach::OnlyPassingTests,
                _ => Reach::NoTest,
            });
            (line, reach)
        };
        self.files.get(file).into_iter().flatten().map(describe).collect()
    }
}
