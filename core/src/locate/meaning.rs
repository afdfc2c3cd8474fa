//! The meaning stream: how well a statement, its method and its class match the report and the failures.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::candidates::{Candidate, normalised, per_run, stem};
use crate::failure::{Failure, simple_name, split_test_name};
use crate::java::{Node, SourceFile};
use crate::words::{identifiers, is_stop_word, without_whitespace, words};

/// Shorter statements turn up in any report.
const SHORTEST_QUOTE: usize = 12;
/// Each statement is searched for in the report, so only its start is.
const SEARCHED_REPORT: usize = 20_000;

type Query = HashMap<String, f64>;

/// The distinct word sets of one kind among the candidates, with rare words weighted.
struct Documents {
    /// For each candidate, an index into `distinct`.
    of_candidate: Vec<usize>,
    distinct: Vec<Rc<BTreeSet<String>>>,
    weights: HashMap<String, f64>,
}

impl Documents {
    fn new<'s, K: PartialEq>(
        candidates: &[Candidate<'s>],
        key: impl Fn(&Candidate<'s>) -> K,
        text: impl Fn(&Candidate<'s>) -> String,
    ) -> Self {
        let (mut distinct, mut numbers) = (Vec::new(), HashMap::new());
        let of_candidate = per_run(candidates, key, |candidate| {
            let document = Rc::new(BTreeSet::from_iter(words(&text(candidate))));
            *numbers.entry(document.clone()).or_insert_with(|| {
                distinct.push(document);
                distinct.len() - 1
            })
        });
        let mut holders: HashMap<&String, f64> = HashMap::new();
        distinct.iter().flat_map(|document| document.iter()).for_each(|word| *holders.entry(word).or_default() += 1.0);
        let weights = holders
            .into_iter()
            .map(|(word, holders)| (word.clone(), ((distinct.len() + 1) as f64 / holders).ln().powi(2)))
            .collect();
        Self { of_candidate, distinct, weights }
    }

    fn relevance(&self, query: &Query) -> Vec<f64> {
        let score = |document: &Rc<BTreeSet<String>>| {
            let shared: f64 = document.iter().filter_map(|word| Some(query.get(word)? * self.weights[word])).sum();
            if shared > 0.0 { shared / document.iter().map(|word| self.weights[word]).sum::<f64>().sqrt() } else { 0.0 }
        };
        let scores = normalised(self.distinct.iter().map(score).collect());
        self.of_candidate.iter().map(|&document| scores[document]).collect()
    }
}

fn query_of<'a>(texts: impl Iterator<Item = &'a str>) -> Query {
    texts.flat_map(words).map(|word| (word, 1.0)).collect()
}

fn with_comment(method: Node) -> String {
    [method.previous_sibling().filter(|node| node.is_comment()).map_or("", Node::text), method.text()].join(" ")
}

pub(super) fn signals(
    candidates: &[Candidate],
    files: &[SourceFile],
    failures: &[Failure],
    report: &str,
) -> [Vec<f64>; 10] {
    let tests = || failures.iter().filter_map(|failure| failure.test.as_deref()).map(split_test_name);
    let (test_methods, test_classes) =
        (query_of(tests().map(|test| test.1)), query_of(tests().map(|test| simple_name(test.0))));
    let mut query = Query::new();
    words(report).for_each(|word| *query.entry(word).or_default() += 1.0);
    query.values_mut().for_each(|count| *count = 1.0 + count.ln());
    let with_errors = failures.iter().filter(|failure| failure.has_error());
    let messages = query_of(with_errors.flat_map(|failure| [failure.error.as_str(), &failure.message]));
    for word in query_of(crate::text::lines(report).take(1)).keys().chain(test_methods.keys()).chain(messages.keys()) {
        *query.entry(word.clone()).or_default() += 1.0;
    }

    let code = |candidate: &Candidate| Vec::from_iter(candidate.tokens().map(Node::text)).join(" ");
    let own_name = |method: Node| {
        if method.is("method_declaration") { method.field_text("name").to_string() } else { String::new() }
    };
    let statements = Documents::new(candidates, Candidate::statement_key, code);
    let names = Documents::new(candidates, Candidate::method_key, |candidate| {
        candidate.method.map(own_name).unwrap_or_default()
    });
    let methods = Documents::new(candidates, Candidate::method_key, |candidate| {
        candidate.method.map(with_comment).unwrap_or_default()
    });
    let classes =
        Documents::new(candidates, |candidate| candidate.file, |candidate| stem(&files[candidate.file]).to_string());

    let named: HashSet<_> = identifiers(report).filter(|name| !is_stop_word(name)).collect();
    let flat_report = without_whitespace(&report[..report.floor_char_boundary(SEARCHED_REPORT)]);
    let is_quoted = |candidate: &Candidate| {
        let flat = without_whitespace(&code(candidate));
        let flat = flat.trim_matches(['{', '}', ';']);
        f64::from(flat.len() >= SHORTEST_QUOTE && flat_report.contains(flat))
    };
    [
        statements.relevance(&query),
        names.relevance(&query),
        methods.relevance(&query),
        classes.relevance(&query),
        names.relevance(&test_methods),
        methods.relevance(&test_methods),
        classes.relevance(&test_classes),
        shared_identifiers(candidates, &named),
        per_run(candidates, Candidate::statement_key, is_quoted),
        candidates.iter().map(|candidate| f64::from(named.contains(stem(&files[candidate.file])))).collect(),
    ]
}

/// Whole identifiers that the report has too, the rarer among the candidates the better.
fn shared_identifiers(candidates: &[Candidate], named: &HashSet<&str>) -> Vec<f64> {
    let shared = per_run(candidates, Candidate::statement_key, |candidate| {
        Rc::new(BTreeSet::from_iter(
            candidate.tokens().flat_map(|token| identifiers(token.text())).filter(|name| named.contains(name)),
        ))
    });
    let mut holders: BTreeMap<&str, f64> = BTreeMap::new();
    shared.iter().flat_map(|names| names.iter()).for_each(|name| *holders.entry(name).or_default() += 1.0);
    normalised(
        shared
            .iter()
            .map(|names| names.iter().map(|name| (candidates.len() as f64 / holders[name]).ln()).sum())
            .collect(),
    )
}
