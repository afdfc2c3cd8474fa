//! The ranker's weights, and which input each belongs to.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use strum::{EnumCount, VariantArray};

use super::moves::{Family, Move, Tag};
use super::{Feature, Schema};
use crate::error::{Result, bail};

/// The number of features and tags. Each has one weight that all moves share, and one more for each family of moves.
const SHARED: usize = Feature::COUNT + Tag::COUNT;
pub(super) const FIRST_MOVE: usize = SHARED;
pub(super) const FIRST_SCHEMA: usize = FIRST_MOVE + Move::COUNT;
pub(super) const INPUTS: usize = FIRST_SCHEMA + Schema::COUNT + Family::COUNT * SHARED;

/// The index of a family's first weight.
pub(super) fn first_of(family: Family) -> usize {
    FIRST_SCHEMA + Schema::COUNT + family as usize * SHARED
}

/// The weights of the logistic regression, in the order of [`Candidate::inputs`](super::Candidate::inputs).
#[derive(Debug, Clone)]
pub struct Weights(pub Vec<f64>);

impl Weights {
    /// The name of each weight, in order: the features and tags, the moves (`move.…`), the schemas (`schema.…`), and
    /// then the features and tags again for each family, as in `guard:distance`.
    pub fn names() -> impl Iterator<Item = String> {
        let mut shared: Vec<_> = Feature::VARIANTS.iter().map(Feature::to_string).collect();
        shared.extend(Tag::VARIANTS.iter().map(|tag| format!("is_{}", <&str>::from(tag))));
        let mut names = shared.clone();
        names.extend(Move::VARIANTS.iter().map(|step| format!("move.{}", <&str>::from(step))));
        names.extend(Schema::VARIANTS.iter().map(|schema| format!("schema.{schema}")));
        for family in Family::VARIANTS {
            names.extend(shared.iter().map(|name| format!("{}:{name}", <&str>::from(family))));
        }
        names.into_iter()
    }

    /// The built-in weights. docs/evaluation.md says what they were trained on.
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Weights> = LazyLock::new(|| {
            Weights::read(include_str!("../../data/suggest-weights.json")).expect("tests rank with these weights")
        });
        &SHIPPED
    }

    fn read(json: &str) -> Result<Self> {
        let Ok(by_name) = serde_json::from_str::<BTreeMap<String, f64>>(json) else {
            bail!("the weights file is not a JSON object that maps names to numbers.");
        };
        let weight = |name: String| match by_name.get(&name) {
            Some(&weight) => Ok(weight),
            None => bail!("there is no weight for {name}. Train the ranker again."),
        };
        Self::names().map(weight).collect::<Result<_>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_input_has_a_name_and_a_missing_weight_is_an_error() {
        assert_eq!(Weights::shipped().0.len(), INPUTS);
        let error = Weights::read(r#"{"distance": 1}"#).unwrap_err();
        assert!(error.to_string().contains("no weight for context"), "{error}");
    }
}
