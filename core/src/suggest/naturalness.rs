//! Scores an edit with a token n-gram model of the file and related files. It follows Ray et al. (ICSE 2016), who found
//! that faulty code is less predictable than its fix.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::java::{Source, tokens};

/// The n-gram lengths for matching all other code (`ECHO`), nearby code (`NEAR_ECHO`) and the bug report (`QUOTE`).
const ECHO: usize = 5;
const NEAR_ECHO: usize = 3;
const QUOTE: usize = 4;
const NEARBY_LINES: usize = 25;
/// Only this many tokens at the start of a change are scored.
const MOST_TOKENS: usize = 40;
/// The smoothing weight: an n-gram's context must occur this often to count as much as the shorter n-gram's estimate.
const SMOOTHING: f32 = 2.0;

struct CountedToken {
    start: usize,
    line: usize,
    key: u64,
}

/// The n-gram model for one faulty file.
pub(super) struct Naturalness<'a> {
    tokens: Vec<CountedToken>,
    faulty: &'a [usize],
    /// How often each n-gram of one, two, three and [`ECHO`] tokens occurs outside the faulty lines.
    counts: FxHashMap<u64, f32>,
    total: f32,
    nearby: FxHashSet<u64>,
    quoted: FxHashSet<u64>,
}

/// The n-gram and line features of one edit. [`Feature`](super::Feature) describes them.
#[derive(Default)]
pub(super) struct TokenScores {
    pub surprise: f32,
    pub mean_surprise: f32,
    pub old_surprise: f32,
    pub echo: f32,
    pub old_echo: f32,
    pub near_echo: f32,
    pub quoted: f32,
    pub covers: f32,
    pub other_lines: f32,
}

fn keys(code: &str) -> impl Iterator<Item = u64> {
    tokens(code).map(|token| FxBuildHasher.hash_one(token))
}

fn key_of(run: &[u64]) -> u64 {
    run.iter().fold(0, |key: u64, &token| (key.rotate_left(23) ^ token).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

impl<'a> Naturalness<'a> {
    /// Builds the model from `source` without its faulty lines, and from `related`, which are similar files of the
    /// project.
    pub fn new(source: &Source, faulty: &'a [usize], related: &[Source], report: &str) -> Self {
        let (text, mut line) = (source.text(), 1);
        let located = tokens(text).map(|token| {
            let start = token.as_ptr().addr() - text.as_ptr().addr();
            while line < source.line_count() && source.line_range(line).end <= start {
                line += 1;
            }
            CountedToken { start, line, key: FxBuildHasher.hash_one(token) }
        });
        let quoted = Vec::from_iter(keys(report)).windows(QUOTE).map(key_of).collect();
        let (counts, nearby) = Default::default();
        let mut model = Self { tokens: located.collect(), faulty, counts, total: 1.0, nearby, quoted };
        let sound = model.tokens.split(|token| faulty.contains(&token.line));
        let mut stretches: Vec<_> =
            sound.map(|stretch| stretch.iter().map(|token| token.key).collect::<Vec<_>>()).collect();
        stretches.extend(related.iter().map(|other| keys(other.text()).collect()));
        for stretch in &stretches {
            model.total += stretch.len() as f32;
            for run in [1, 2, 3, ECHO].into_iter().flat_map(|length| stretch.windows(length)) {
                *model.counts.entry(key_of(run)).or_default() += 1.0;
            }
        }
        let is_far = |token: &CountedToken| {
            faulty.contains(&token.line) || faulty.iter().all(|line| line.abs_diff(token.line) > NEARBY_LINES)
        };
        for stretch in model.tokens.split(is_far).filter(|stretch| !stretch.is_empty()) {
            model
                .nearby
                .extend(stretch.iter().map(|token| token.key).collect::<Vec<_>>().windows(NEAR_ECHO).map(key_of));
        }
        model
    }

    /// Scores the edit that replaces `range` with `replacement`. `None` if it changes no token.
    pub fn judge(&self, range: &Range<usize>, replacement: &str) -> Option<TokenScores> {
        let index = |offset: usize| self.tokens.partition_point(|token| token.start < offset);
        let (mut old, written) = (index(range.start)..index(range.end), Vec::from_iter(keys(replacement)));
        let mut new = &written[..];
        while !old.is_empty() && new.first() == Some(&self.tokens[old.start].key) {
            (old.start, new) = (old.start + 1, &new[1..]);
        }
        while !old.is_empty() && new.last() == Some(&self.tokens[old.end - 1].key) {
            (old.end, new) = (old.end - 1, &new[..new.len() - 1]);
        }
        if old.is_empty() && new.is_empty() {
            return None;
        }
        let after = self.in_context(&old, &mut new.iter().copied());
        let before = self.in_context(&old, &mut self.tokens[old.clone()].iter().map(|token| token.key));
        let (surprise, mean_surprise) = self.surprise(&after);
        let is_counted = |key: u64| self.counts.contains_key(&key);
        let lines = self.lines_of(&old);
        let covered = self.faulty.iter().filter(|line| lines.contains(line)).count();
        let changed_lines = self.tokens[old.clone()].chunk_by(|a, b| a.line == b.line).map(|run| run[0].line);
        Some(TokenScores {
            surprise,
            mean_surprise,
            old_surprise: self.surprise(&before).1,
            echo: share(&after, ECHO, &is_counted),
            old_echo: share(&before, ECHO, &is_counted),
            near_echo: share(&after, NEAR_ECHO, &|key| self.nearby.contains(&key)),
            quoted: share(&after, QUOTE, &|key| self.quoted.contains(&key)),
            covers: covered as f32 / self.faulty.len().max(1) as f32,
            other_lines: changed_lines.filter(|line| !self.faulty.contains(line)).count() as f32,
        })
    }

    /// Returns `middle` between the [`ECHO`] - 1 tokens before `old` and the same number after it.
    fn in_context(&self, old: &Range<usize>, middle: &mut dyn Iterator<Item = u64>) -> Vec<u64> {
        let key = |index: Option<usize>| index.and_then(|index| self.tokens.get(index)).map_or(0, |token| token.key);
        let left = (1..ECHO).rev().map(|gap| key(old.start.checked_sub(gap)));
        left.chain(middle.take(MOST_TOKENS)).chain((0..ECHO - 1).map(|gap| key(Some(old.end + gap)))).collect()
    }

    /// The lines of the tokens in `old`. An insertion counts as touching the lines on both sides.
    fn lines_of(&self, old: &Range<usize>) -> std::ops::RangeInclusive<usize> {
        let line = |index: usize| self.tokens.get(index).or(self.tokens.last()).map_or(0, |token| token.line);
        if old.is_empty() {
            line(old.start.saturating_sub(1))..=line(old.start)
        } else {
            line(old.start)..=line(old.end - 1)
        }
    }

    /// The negative log-probability of the changed tokens and the two after them: the total, and the mean per token.
    fn surprise(&self, in_context: &[u64]) -> (f32, f32) {
        let count = |run: &[u64]| self.counts.get(&key_of(run)).copied().unwrap_or(0.0);
        let runs = overlapping(in_context, 3);
        let of_last = |run: &[u64]| {
            let alone = (count(&run[2..]) + 0.5) / self.total;
            let after_one = (count(&run[1..]) + SMOOTHING * alone) / (count(&run[1..2]) + SMOOTHING);
            -((count(run) + SMOOTHING * after_one) / (count(&run[..2]) + SMOOTHING)).ln()
        };
        let (length, sum) = (runs.len() as f32, runs.map(of_last).sum::<f32>());
        (sum, sum / length)
    }
}

/// The n-grams of `length` tokens that overlap the changed tokens, or that span the gap where tokens were deleted.
fn overlapping(in_context: &[u64], length: usize) -> std::slice::Windows<'_, u64> {
    in_context[ECHO - length..in_context.len() - (ECHO - length)].windows(length)
}

fn share(in_context: &[u64], length: usize, is_known: &dyn Fn(u64) -> bool) -> f32 {
    let runs = overlapping(in_context, length);
    let count = runs.len() as f32;
    runs.filter(|run| is_known(key_of(run))).count() as f32 / count
}
