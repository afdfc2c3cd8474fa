//! Weights as they are stored: by the name of their signal, and only those of the signals that were chosen.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{SIGNALS, pool};

/// The first release stored a list of these.
const FIRST_SIGNALS: &str = "formula_over_similar_tests share_of_failing_tests share_of_methods_tests formula_rank \
    formula_tie frame_in_method near_frame suspicious_parent_or_child suspicious_definition_or_use suspicious_caller \
    continues_statement in_public_method calls has_number is_throw statement_words method_name_words method_words \
    class_name_words method_name_like_test method_like_test class_name_like_test identifiers_in_report \
    statement_in_report class_in_report";

#[derive(Deserialize)]
#[serde(untagged)]
enum StoredWeights {
    Named(BTreeMap<String, f64>),
    Listed(Vec<f64>),
}

pub(super) fn serialize<S: Serializer>(cases: &[[f64; SIGNALS]; 3], serializer: S) -> Result<S::Ok, S::Error> {
    let named =
        |weights| BTreeMap::from_iter(pool::all().map(|signal| signal.0).zip(weights).filter(|pair| pair.1 != 0.0));
    cases.map(named).serialize(serializer)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[[f64; SIGNALS]; 3], D::Error> {
    let mut cases = [[0.0; SIGNALS]; 3];
    for (stored, weights) in <[StoredWeights; 3]>::deserialize(deserializer)?.into_iter().zip(&mut cases) {
        let named = match stored {
            StoredWeights::Named(named) => named,
            StoredWeights::Listed(listed) => FIRST_SIGNALS.split_whitespace().map(String::from).zip(listed).collect(),
        };
        for (name, weight) in named {
            weights[pool::position(&name).ok_or_else(|| Error::custom(format!("no signal is called {name}")))?] =
                weight;
        }
    }
    Ok(cases)
}
