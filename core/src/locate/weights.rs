//! Serializes signal weights as a map from signal name to weight. Signals with a weight of 0 are omitted.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{SIGNALS, signal_families};

pub(super) fn serialize<S: Serializer>(cases: &[[f64; SIGNALS]; 3], serializer: S) -> Result<S::Ok, S::Error> {
    let named = |weights| {
        signal_families::all()
            .map(|signal| signal.0)
            .zip(weights)
            .filter(|pair| pair.1 != 0.0)
            .collect::<BTreeMap<_, _>>()
    };
    cases.map(named).serialize(serializer)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[[f64; SIGNALS]; 3], D::Error> {
    let mut cases = [[0.0; SIGNALS]; 3];
    for (named, weights) in <[BTreeMap<String, f64>; 3]>::deserialize(deserializer)?.into_iter().zip(&mut cases) {
        for (name, weight) in named {
            weights[signal_families::position(&name)
                .ok_or_else(|| Error::custom(format!("no signal is called {name}")))?] = weight;
        }
    }
    Ok(cases)
}
