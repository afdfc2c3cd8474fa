//! One failure from the several accounts of it: a runner's trace, its summary, a report, a coverage tool's list.

use std::collections::{HashMap, VecDeque};

use super::{Failure, Frame, outer_class, simple_name, split_test_name};

/// Looking further along a crowded list would take time in the square of the failures.
const MOST_COMPARED: usize = 64;
const FRAMES_LISTED: usize = 10;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Name(String),
    /// A class and a line.
    Place(String, usize),
}

#[derive(Default)]
pub(super) struct Merger {
    pub failures: Vec<Failure>,
    /// For each failure, the number of the last account that had it.
    last_seen: Vec<usize>,
    accounts: usize,
    under: HashMap<Key, VecDeque<usize>>,
}

/// The failures of several accounts, each once and with its fullest trace.
pub(crate) fn merged(accounts: [&[Failure]; 2]) -> Vec<Failure> {
    let mut merger = Merger::default();
    accounts.into_iter().for_each(|failures| merger.add(failures.to_vec()));
    merger.failures
}

/// The same for a test however a runner spells it.
pub(super) fn plain_name(test: &str) -> String {
    let (class, method) = split_test_name(test);
    format!("{}.{}", simple_name(class), method.replace('{', "(").replace('}', ")").replace("()", ""))
}

fn name_key(failure: &Failure) -> Option<Key> {
    Some(Key::Name(plain_name(failure.test.as_ref()?)))
}

fn place_key(frame: &Frame) -> Key {
    Key::Place(outer_class(&frame.class).into(), frame.line)
}

/// Some runners leave the package out.
fn may_be_same_class(first: &str, second: &str) -> bool {
    match (first.rsplit_once('.'), second.rsplit_once('.')) {
        _ if first.is_empty() || second.is_empty() => true,
        (Some((first_package, _)), Some((second_package, _))) if first_package != second_package => false,
        _ => outer_class(first) == outer_class(second),
    }
}

impl Merger {
    /// Within one account, no two failures are the same.
    pub fn add(&mut self, account: Vec<Failure>) {
        self.accounts += 1;
        // Names go first, so that no failure takes another's partner by its place.
        let by_name: Vec<_> = account.iter().map(|failure| self.take(name_key(failure)?, failure)).collect();
        for (failure, known) in account.into_iter().zip(by_name) {
            let in_test = failure.frames.iter().rfind(|frame| frame.is_in_test());
            let in_test = in_test.or(failure.own_frames().next_back()).map(place_key);
            match known.or_else(|| self.take(in_test?, &failure)) {
                Some(index) => complete(&mut self.failures[index], failure),
                None => self.push(failure),
            }
        }
    }

    /// A known failure that this account has not had yet.
    fn take(&mut self, key: Key, failure: &Failure) -> Option<usize> {
        let is_by_name = matches!(key, Key::Name(_));
        let indices = self.under.get_mut(&key)?;
        let fits = |&index: &usize| {
            let known = &self.failures[index];
            // Surefire's summary cuts the names of errors.
            let is_cut = !failure.error.contains('.') || failure.frames.len() == 1;
            self.last_seen[index] != self.accounts
                && may_be_same_class(known.test_class(), failure.test_class())
                && (is_by_name || is_cut || known.error == failure.error)
        };
        let index = indices.remove(indices.iter().take(MOST_COMPARED).position(fits)?)?;
        indices.push_back(index);
        self.last_seen[index] = self.accounts;
        Some(index)
    }

    fn push(&mut self, failure: Failure) {
        for key in failure.own_frames().rev().take(FRAMES_LISTED).map(place_key).chain(name_key(&failure)) {
            self.under.entry(key).or_default().push_back(self.failures.len());
        }
        self.failures.push(failure);
        self.last_seen.push(self.accounts);
    }
}

fn complete(known: &mut Failure, other: Failure) {
    let has_package = |failure: &Failure| failure.test_class().contains('.');
    let is_better_named = known.test.is_none() || (has_package(&other) && !has_package(known));
    let test = if is_better_named { other.test.clone() } else { known.test.clone() };
    let is_fuller = other.frames.len() > known.frames.len().max(1) || !known.has_error();
    if is_fuller && other.has_error() {
        *known = other;
    }
    known.test = test;
}
