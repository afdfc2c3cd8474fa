//! Finds the old code that some new code replaces, by aligning their statements as a diff does.
//!
//! The alignment must leave the file's braces balanced. That distinguishes a changed `if` from a new `if` around old
//! code.

use std::ops::Range;

use super::code::{Grams, located_tokens};

const LEAST_LIKENESS: f64 = 0.5;
/// The bonus to the likeness of two statements that start with the same token, such as `return` or a variable.
const SAME_START: f64 = 0.2;
const INSERTION: f64 = -0.02;
const DELETION: f64 = -0.15;
const SAME_BRACE: f64 = 0.1;
/// The most by which the brace depth may differ from the old code's at any point of an alignment.
const MOST_IMBALANCE: isize = 4;
const BALANCES: usize = 2 * MOST_IMBALANCE as usize + 1;
const MOST_PAIRS: usize = 400_000;

/// A statement, the header of a block, a label, or a closing brace.
struct Unit<'a> {
    range: Range<usize>,
    words: Vec<&'a str>,
    grams: Grams<'a>,
    /// 1 if the unit opens a brace, -1 if it closes one, and otherwise 0.
    opens: isize,
}

pub(super) struct Alignment {
    pub score: f64,
    /// For each part of the new code, the byte range of the old tokens that it replaces. `None` if it replaces none.
    pub ranges: Vec<Option<Range<usize>>>,
}

pub(super) struct Aligner<'a> {
    /// The old code, and the byte range of it to search.
    pub old: (&'a str, Range<usize>),
    /// The new code, split at its omissions. Any amount of old code may be kept between two parts, or at an empty part.
    pub parts: &'a [&'a str],
    /// Whether the new code may only insert statements, and must keep every old one.
    pub only_adds: bool,
    /// The weight of a match at a given offset of the old code.
    pub weight: &'a dyn Fn(usize) -> f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Skip,
    EndOfGap,
    Insert,
    Delete,
    Match,
}

/// The dynamic programming table. It holds the best score and the step that led to it, for each number of new units,
/// number of old units and brace balance.
struct Table {
    cells: Vec<(f64, Step)>,
    columns: usize,
}

impl Table {
    fn at(&mut self, row: usize, column: usize, balance: isize) -> Option<&mut (f64, Step)> {
        let balance = usize::try_from(balance + MOST_IMBALANCE).ok().filter(|&balance| balance < BALANCES)?;
        self.cells.get_mut((row * self.columns + column) * BALANCES + balance)
    }

    fn score(&mut self, row: usize, column: usize, balance: isize) -> f64 {
        self.at(row, column, balance).map_or(f64::NEG_INFINITY, |cell| cell.0)
    }
}

impl Aligner<'_> {
    /// The best alignments, best first, with at most one ending at each old statement. With `is_whole`, an alignment
    /// must span all the old code.
    pub fn alignments(&self, is_whole: bool) -> Vec<Alignment> {
        const MOST: usize = 30;
        let old = units(self.old.0, self.old.1.clone());
        // Each row is a new unit with the index of its part, or `None` for a gap that can skip old code.
        let mut rows = Vec::new();
        for (number, part) in self.parts.iter().enumerate() {
            rows.extend((number > 0 || !is_whole).then_some(None));
            rows.extend(units(part, 0..part.len()).into_iter().map(|unit| Some((number, unit))));
        }
        while !is_whole && rows.last().is_some_and(Option::is_none) {
            rows.pop();
        }
        if rows.len() * old.len() > MOST_PAIRS {
            return Vec::new();
        }
        let mut table = self.filled(&old, &rows);
        let first_end = if is_whole { old.len() } else { 0 };
        let mut ends: Vec<_> = (first_end..=old.len()).map(|end| (table.score(rows.len(), end, 0), end)).collect();
        ends.retain(|(score, _)| score.is_finite());
        ends.sort_by(|a, b| b.0.total_cmp(&a.0));
        let traced = |(score, end)| Alignment { score, ranges: self.traced(&mut table, &old, &rows, end) };
        ends.into_iter().take(MOST).map(traced).collect()
    }

    fn filled(&self, old: &[Unit], rows: &[Option<(usize, Unit)>]) -> Table {
        let (columns, weights) =
            (old.len() + 1, old.iter().map(|unit| (self.weight)(unit.range.start)).collect::<Vec<_>>());
        let mut table =
            Table { cells: vec![(f64::NEG_INFINITY, Step::Skip); (rows.len() + 1) * columns * BALANCES], columns };
        table.at(0, 0, 0).expect("it is within the table").0 = 0.0;
        for (row, new) in (1..).zip(rows) {
            for column in 0..columns {
                // Each step is (kind, source row, source column, change of the brace balance, score).
                let mut steps = Vec::with_capacity(3);
                match (new, column.checked_sub(1)) {
                    (None, left) => {
                        steps.push((Step::EndOfGap, row - 1, column, 0, 0.0));
                        steps.extend(left.map(|left| (Step::Skip, row, left, 0, 0.0)));
                    }
                    (Some((_, new)), left) => {
                        if let Some(left) = left {
                            let (old, weight) = (&old[left], weights[left]);
                            let matched = self.likeness(old, new).map(|likeness| likeness * weight);
                            steps.extend(
                                matched.map(|score| (Step::Match, row - 1, left, new.opens - old.opens, score)),
                            );
                            steps.extend((!self.only_adds).then_some((Step::Delete, row, left, -old.opens, DELETION)));
                        }
                        steps.push((Step::Insert, row - 1, column, new.opens, INSERTION));
                    }
                }
                for balance in -MOST_IMBALANCE..=MOST_IMBALANCE {
                    for &(step, from_row, from_column, opened, gain) in &steps {
                        let score = table.score(from_row, from_column, balance - opened) + gain;
                        let cell = table.at(row, column, balance).expect("it is within the table");
                        if score > cell.0 {
                            *cell = (score, step);
                        }
                    }
                }
            }
        }
        table
    }

    /// The score for matching two units. `None` if the new unit cannot be a version of the old one.
    fn likeness(&self, old: &Unit, new: &Unit) -> Option<f64> {
        if old.words == new.words {
            // A short statement such as `return null;` occurs in many places, so it scores less.
            return Some(if old.words.len() <= 2 {
                SAME_BRACE
            } else {
                (0.2 * old.words.len() as f64).clamp(0.65, 1.0)
            });
        }
        let is_loop = |unit: &Unit| ["for", "while"].contains(&unit.words[0]);
        // An `if` gets no bonus for its first token, because it is more often new than changed.
        let starts_alike = old.words[0] == new.words[0] && old.words[0] != "if";
        let likeness = old.grams.likeness(&new.grams) + if starts_alike { SAME_START } else { 0.0 };
        (!self.only_adds && likeness >= LEAST_LIKENESS && is_loop(old) == is_loop(new))
            .then_some(0.9 * likeness.min(1.0))
    }

    fn traced(
        &self,
        table: &mut Table,
        old: &[Unit],
        rows: &[Option<(usize, Unit)>],
        end: usize,
    ) -> Vec<Option<Range<usize>>> {
        let mut ranges: Vec<Option<Range<usize>>> = vec![None; self.parts.len()];
        let (mut row, mut column, mut balance) = (rows.len(), end, 0);
        while let (Some(new), Some(&mut (_, step))) = (row.checked_sub(1), table.at(row, column, balance)) {
            let takes_old = matches!(step, Step::Match | Step::Delete);
            if let Some((part, new)) = &rows[new] {
                balance -= if step == Step::Delete { 0 } else { new.opens };
                if takes_old {
                    let old = &old[column - 1];
                    balance += old.opens;
                    ranges[*part] =
                        Some(old.range.start..ranges[*part].as_ref().map_or(old.range.end, |later| later.end));
                }
            }
            column -= usize::from(takes_old || step == Step::Skip);
            row -= usize::from(!matches!(step, Step::Skip | Step::Delete));
        }
        ranges
    }
}

fn units(code: &str, within: Range<usize>) -> Vec<Unit<'_>> {
    let (all, mut units, mut start) = (located_tokens(&code[within.clone()]), Vec::new(), 0);
    // Count open parentheses per open brace, so that the semicolons in a `for` header do not end a unit.
    let (mut parentheses, mut outer) = (0_usize, Vec::new());
    for (at, token) in all.iter().enumerate() {
        match token.text {
            "(" => parentheses += 1,
            ")" => parentheses = parentheses.saturating_sub(1),
            "{" => outer.push(std::mem::take(&mut parentheses)),
            "}" => parentheses = outer.pop().unwrap_or(0),
            _ => {}
        }
        let is_last = all.get(at + 1).is_none_or(|next| next.text == "}");
        let ends_label = token.text == ":" && ["case", "default"].contains(&all[start].text);
        // Without braces, `if (a) b();` is two units too, so that it aligns with a version that has them.
        let is_control = ["if", "for", "while"].contains(&all[start].text) && token.text == ")" && parentheses == 0;
        let ends_header = (is_control || token.text == "else")
            && all.get(at + 1).is_some_and(|next| !["{", ";"].contains(&next.text));
        if is_last
            || ends_label
            || ends_header
            || ["{", "}"].contains(&token.text)
            || (token.text == ";" && parentheses == 0)
        {
            let words: Vec<_> = all[start..=at].iter().map(|token| token.text).collect();
            units.push(Unit {
                range: within.start + all[start].start..within.start + token.end(),
                grams: Grams::of(&words),
                opens: isize::from(token.text == "{") - isize::from(token.text == "}"),
                words,
            });
            start = at + 1;
        }
    }
    units
}

impl Alignment {
    /// The byte range from the first replaced old token to the last.
    pub fn span(&self) -> Option<Range<usize>> {
        Some(self.ranges.iter().flatten().next()?.start..self.ranges.iter().flatten().next_back()?.end)
    }

    /// Pairs each part that has code with the byte range that it replaces. `None` if such a part matched no old code.
    pub fn placed<'a>(&self, parts: &[&'a str]) -> Option<Vec<(Range<usize>, &'a str)>> {
        let with_code = parts.iter().zip(&self.ranges).filter(|(part, _)| crate::java::tokens(part).next().is_some());
        with_code.map(|(part, range)| Some((range.clone()?, *part))).collect()
    }
}
