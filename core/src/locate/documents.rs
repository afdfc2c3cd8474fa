//! Scores how well statements, methods or files match a query's words. Rare words weigh more (inverse document
//! frequency).

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::candidates::{CandidateLine, normalised};
use super::groups::Groups;
use crate::words::words;

/// The words to search for, each with its weight.
pub(super) type Query = HashMap<String, f64>;

pub(super) fn query_of<'a>(texts: impl Iterator<Item = &'a str>) -> Query {
    texts.flat_map(words).map(|word| (word, 1.0)).collect()
}

/// The sets of words to search in, one per statement, method or file. Equal sets are stored once.
pub(super) struct Documents {
    /// For each candidate, an index into `distinct`.
    of_candidate: Vec<usize>,
    distinct: Vec<Rc<BTreeSet<String>>>,
    weights: HashMap<String, f64>,
}

impl Documents {
    pub fn new<'s>(groups: &Groups<'s>, text: &dyn Fn(&CandidateLine<'s>) -> String) -> Self {
        let (mut distinct, mut numbers) = (Vec::new(), HashMap::new());
        let of_group: Vec<_> = groups
            .firsts
            .iter()
            .map(|candidate| {
                let document = Rc::new(BTreeSet::from_iter(words(&text(candidate))));
                *numbers.entry(document.clone()).or_insert_with(|| {
                    distinct.push(document);
                    distinct.len() - 1
                })
            })
            .collect();
        let mut holders: HashMap<&String, f64> = HashMap::new();
        distinct.iter().flat_map(|document| document.iter()).for_each(|word| *holders.entry(word).or_default() += 1.0);
        let weights = holders
            .into_iter()
            .map(|(word, holders)| (word.clone(), ((distinct.len() + 1) as f64 / holders).ln().powi(2)))
            .collect();
        Self { of_candidate: groups.of.iter().map(|&group| of_group[group]).collect(), distinct, weights }
    }

    /// How well each candidate's document matches `query`, from 0 to 1.
    pub fn relevance(&self, query: &Query) -> Vec<f64> {
        if query.is_empty() {
            return vec![0.0; self.of_candidate.len()];
        }
        let score = |document: &Rc<BTreeSet<String>>| {
            let shared: f64 = document.iter().filter_map(|word| Some(query.get(word)? * self.weights[word])).sum();
            if shared > 0.0 { shared / document.iter().map(|word| self.weights[word]).sum::<f64>().sqrt() } else { 0.0 }
        };
        let scores = normalised(self.distinct.iter().map(score).collect());
        self.of_candidate.iter().map(|&document| scores[document]).collect()
    }
}
