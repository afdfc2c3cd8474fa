//! Measures how relevant a piece of code is to the faulty line, the failing tests and the bug report. The measures
//! include ELIXIR's four features.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::hints::Hints;
use super::site::Site;
use crate::java::{Kind, Node, Role, Source, tokens};
use crate::words::{is_stop_word, without_whitespace, words};

/// The lines above and below that count as context.
const CONTEXT_LINES: usize = 3;

/// The relevance features of a piece of code, which [`Feature`](super::Feature) describes. Most are means over the
/// names in the code, where a string or character literal counts as a name.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Relevance {
    pub distance: f32,
    pub context: f32,
    pub frequency: f32,
    pub report: f32,
    pub in_statement: f32,
    pub in_previous: f32,
    pub in_test: f32,
    pub in_failure: f32,
    pub local: f32,
    pub parameter: f32,
    /// Whether the code reads a local or parameter that nothing else reads.
    pub unused: f32,
    /// Whether the same code occurs elsewhere in the file.
    pub seen: f32,
}

impl Relevance {
    /// A rough score for choosing what to keep when the search reaches a limit. The final ranking is the trained
    /// model's.
    pub fn prior(&self) -> f32 {
        self.distance
            + self.context
            + 0.5 * (self.report + self.seen + self.local + self.in_statement + self.in_failure)
    }

    fn add(&mut self, other: &Self, share: f32) {
        self.distance += other.distance * share;
        self.context += other.context * share;
        self.frequency += other.frequency * share;
        self.report += other.report * share;
        self.in_statement += other.in_statement * share;
        self.in_previous += other.in_previous * share;
        self.in_test += other.in_test * share;
        self.in_failure += other.in_failure * share;
        self.local += other.local * share;
        self.parameter += other.parameter * share;
        self.unused = self.unused.max(other.unused);
    }
}

/// The names and words around a site, from which the [`Relevance`] of new code is computed.
pub(super) struct Context<'a> {
    site: &'a Site<'a>,
    hints: &'a Hints<'a>,
    /// For each name in the method: the distance in lines from the statement to its nearest use, and its number of
    /// uses.
    uses: FxHashMap<&'a str, (usize, usize)>,
    in_statement: FxHashSet<&'a str>,
    in_previous: FxHashSet<&'a str>,
    nearby_words: FxHashSet<String>,
    file_expressions: &'a FxHashSet<String>,
    names: RefCell<FxHashMap<String, Relevance>>,
}

/// The calls, accesses, binary expressions and `new` expressions of a file, with whitespace removed.
pub(super) fn file_expressions(source: &Source) -> FxHashSet<String> {
    const KINDS: [Kind; 5] = [
        Kind::MethodInvocation,
        Kind::FieldAccess,
        Kind::ArrayAccess,
        Kind::BinaryExpression,
        Kind::ObjectCreationExpression,
    ];
    let expressions = source.root().subtree().filter(|node| node.range().len() < 120 && KINDS.contains(&node.kind()));
    expressions.map(|node| without_whitespace(node.text())).collect()
}

fn is_name(node: &Node) -> bool {
    node.is(Kind::Identifier) || node.is_literal()
}

impl<'a> Context<'a> {
    pub fn new(site: &'a Site<'a>, hints: &'a Hints<'a>, file_expressions: &'a FxHashSet<String>) -> Self {
        let line = site.nodes.iter().find(|node| node.is_token()).unwrap_or(&site.statement).line();
        let mut uses: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
        for name in site.body().subtree().filter(is_name) {
            let (distance, count) = uses.entry(name.text()).or_insert((usize::MAX, 0));
            (*distance, *count) = (name.line().abs_diff(line).min(*distance), *count + 1);
        }
        let nearby =
            (line.saturating_sub(CONTEXT_LINES).max(1)..=line + CONTEXT_LINES).map(|line| site.source.line_text(line));
        let names_in = |statement: Option<Node<'a>>| {
            statement.into_iter().flat_map(Node::header).filter(is_name).map(Node::text).collect()
        };
        Self {
            site,
            hints,
            uses,
            in_statement: names_in(Some(site.statement)),
            in_previous: names_in(site.previous()),
            nearby_words: nearby
                .chain(site.callable().map(|method| method.field_text(Role::Name)))
                .flat_map(words)
                .collect(),
            file_expressions,
            names: RefCell::default(),
        }
    }

    pub fn is_seen(&self, code: &str) -> bool {
        self.file_expressions.contains(&without_whitespace(code))
    }

    pub fn relevance(&self, code: &str) -> Relevance {
        let is_named = |token: &&str| {
            token.starts_with(|c: char| c.is_alphabetic() || "_\"'".contains(c))
                && !is_stop_word(token)
                && *token != "null"
        };
        let mut names: Vec<_> = tokens(code).filter(is_named).collect();
        if names.is_empty() {
            names.push(code);
        }
        let mut mean = Relevance { seen: f32::from(self.is_seen(code)), ..Relevance::default() };
        let mut known = self.names.borrow_mut();
        for &name in &names {
            if !known.contains_key(name) {
                known.insert(name.into(), self.of_name(name));
            }
            mean.add(&known[name], 1.0 / names.len() as f32);
        }
        mean
    }

    fn of_name(&self, name: &str) -> Relevance {
        let own_words = FxHashSet::from_iter(words(name));
        let share_in =
            |others: &FxHashSet<String>| own_words.intersection(others).count() as f32 / own_words.len().max(1) as f32;
        let (uses, local) = (self.uses.get(name), self.site.variable(name).filter(|variable| variable.is_local));
        let is_in_report = name.len() > 2 && self.hints.report_names.contains(name.trim_matches('"'));
        Relevance {
            distance: uses.map_or(0.0, |uses| 1.0 / (1.0 + uses.0 as f32 / 8.0)),
            context: share_in(&self.nearby_words),
            frequency: uses.map_or(0.0, |uses| (uses.1 as f32).ln_1p() / 3.0),
            report: (share_in(&self.hints.report_words) + f32::from(is_in_report)) / 2.0,
            in_statement: f32::from(self.in_statement.contains(name)),
            in_previous: f32::from(self.in_previous.contains(name)),
            in_test: f32::from(self.hints.test_tokens.contains(name)),
            in_failure: share_in(&self.hints.failure_words),
            local: f32::from(local.is_some()),
            parameter: f32::from(local.is_some_and(|variable| variable.is_parameter)),
            unused: f32::from(local.is_some() && uses.is_none_or(|uses| uses.1 <= 1)),
            seen: 0.0,
        }
    }
}

/// Dice's coefficient over pairs of letters: 1 for equal names, 0 for unrelated ones.
pub(super) fn likeness(a: &str, b: &str) -> f32 {
    if a.is_empty() || b.is_empty() {
        return 0.0;
    }
    let pairs = |text: &str| {
        let letters = text.bytes().filter(u8::is_ascii_alphanumeric).take(60).map(|c| c.to_ascii_lowercase());
        letters.scan(b'^', |previous, letter| Some([std::mem::replace(previous, letter), letter])).collect::<Vec<_>>()
    };
    dice(&pairs(a), &pairs(b))
}

/// Dice's coefficient over the words of two pieces of code.
pub(super) fn shared_words(a: &str, b: &str) -> f32 {
    if a.is_empty() || b.is_empty() {
        return 0.0;
    }
    dice(&words(a).take(12).collect::<Vec<_>>(), &words(b).take(12).collect::<Vec<_>>())
}

fn dice<T: PartialEq>(a: &[T], b: &[T]) -> f32 {
    let shared = a.iter().filter(|item| b.contains(item)).count() + b.iter().filter(|item| a.contains(item)).count();
    shared as f32 / (a.len() + b.len()).max(1) as f32
}
