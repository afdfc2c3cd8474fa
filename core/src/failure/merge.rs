//! Merges duplicate failures. One failure may appear in several accounts: a runner's traces, its summary, an XML report
//! and a coverage tool's list.

use std::collections::{HashMap, VecDeque};

use super::{Failure, Frame, outer_class, simple_name, split_test_name};

/// How many known failures are compared with each new one. The limit avoids quadratic time.
const MOST_COMPARED: usize = 64;
const FRAMES_LISTED: usize = 10;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Name(String),
    /// A class and a line.
    Place(String, usize),
}

/// Collects failures from several accounts, matching them by test name or else by a location in the trace.
#[derive(Default)]
pub(super) struct Merger {
    pub failures: Vec<Failure>,
    /// For each failure, the number of the last account that contained it.
    last_seen: Vec<usize>,
    accounts: usize,
    under: HashMap<Key, VecDeque<usize>>,
}

/// Merges two lists of failures. Each failure appears once, with its most complete trace.
pub(crate) fn merged(accounts: [&[Failure]; 2]) -> Vec<Failure> {
    let mut merger = Merger::default();
    accounts.into_iter().for_each(|failures| merger.add(failures.to_vec()));
    merger.failures
}

/// Normalises a test's name, so that it is the same whichever runner printed it.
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

/// Whether two names may refer to the same class, given that some runners omit the package.
fn may_be_same_class(first: &str, second: &str) -> bool {
    match (first.rsplit_once('.'), second.rsplit_once('.')) {
        _ if first.is_empty() || second.is_empty() => true,
        (Some((first_package, _)), Some((second_package, _))) if first_package != second_package => false,
        _ => outer_class(first) == outer_class(second),
    }
}

impl Merger {
    /// Adds the failures of one account. They are assumed to be distinct, and are never merged with each other.
    pub fn add(&mut self, account: Vec<Failure>) {
        self.accounts += 1;
        // Match by name first, so that a match by location cannot claim a failure that another one matches by name.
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

    /// Finds a known failure under `key` that matches `failure` and is not yet matched in this account, and marks it.
    fn take(&mut self, key: Key, failure: &Failure) -> Option<usize> {
        let is_by_name = matches!(key, Key::Name(_));
        let indices = self.under.get_mut(&key)?;
        let fits = |&index: &usize| {
            let known = &self.failures[index];
            // Surefire's summary shortens error names, so they cannot be compared.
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
