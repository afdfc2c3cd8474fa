//! The coverage matrix: one row per test and one bit per line.

use super::{Hits, Measure};
use crate::error::{Result, bail};

/// The largest matrix that is accepted. It takes 250 MB at one bit per cell.
const MOST_CELLS: u64 = 2_000_000_000;
/// The most failing tests that each passing test is compared with. Without a limit, the time would grow with the
/// product of the two counts.
const MOST_FAILING_TESTS_COMPARED: usize = 32;

pub(super) struct Matrix {
    lines: usize,
    failing: Vec<Vec<u64>>,
    passing: Vec<Vec<u64>>,
}

impl Matrix {
    pub fn new(lines: usize) -> Self {
        Self { lines, failing: Vec::new(), passing: Vec::new() }
    }

    pub fn tests(&self) -> usize {
        self.failing.len() + self.passing.len()
    }

    pub fn push(&mut self, bits: Vec<u64>, is_failing: bool) -> Result<()> {
        if (self.tests() as u64 + 1) * (self.lines as u64).max(1_000) > MOST_CELLS {
            bail!("the matrix has more than {MOST_CELLS} cells. Measure fewer tests or fewer packages.");
        }
        if is_failing { &mut self.failing } else { &mut self.passing }.push(bits);
        Ok(())
    }

    /// Keeps the failing tests whose entry in `marks` is true. Returns false and changes nothing unless there is
    /// exactly one entry per failing test.
    pub fn keep_failing(&mut self, marks: &[bool]) -> bool {
        if marks.len() != self.failing.len() {
            return false;
        }
        let mut marks = marks.iter();
        self.failing.retain(|_| marks.next() == Some(&true));
        true
    }

    /// Reduces the matrix to counts of the failing and passing tests that ran each line.
    pub fn summary(&self) -> Measure {
        let mut hits = vec![Hits::default(); self.lines];
        let count = |bits: &mut dyn Iterator<Item = u64>| f64::from(bits.map(u64::count_ones).sum::<u32>());
        let compared = self.failing.iter().take(MOST_FAILING_TESTS_COMPARED);
        let compared: Vec<_> = compared.map(|row| (row, count(&mut row.iter().copied()).max(1.0))).collect();
        self.failing.iter().for_each(|row| for_each_bit(row, |line| hits[line].failing += 1.0));
        for row in &self.passing {
            let shares =
                compared.iter().map(|(failing, size)| count(&mut row.iter().zip(*failing).map(|(a, b)| a & b)) / size);
            let weight = shares.fold(0.0, f64::max).powi(4);
            for_each_bit(row, |line| {
                hits[line].passing += 1.0;
                hits[line].similar_passing += weight;
            });
        }
        if let Some(shortest) = self
            .failing
            .iter()
            .filter(|row| row.iter().any(|&bits| bits != 0))
            .min_by_key(|row| row.iter().map(|bits| bits.count_ones()).sum::<u32>())
        {
            for_each_bit(shortest, |line| hits[line].is_on_shortest_path = true);
        }
        Measure::Spectrum { hits, failing: self.failing.len(), passing: self.passing.len() }
    }
}

fn for_each_bit(row: &[u64], mut visit: impl FnMut(usize)) {
    for (index, mut word) in row.iter().copied().enumerate() {
        while word != 0 {
            visit(index * 64 + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}
