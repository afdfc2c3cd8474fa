//! Formulas for spectrum-based fault localization.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

/// A formula that scores how suspicious a line is, from the numbers of failing and passing tests that ran it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum SpectrumFormula {
    #[default]
    Ochiai,
    Tarantula,
    Dstar,
    Op2,
}

impl SpectrumFormula {
    /// Scores a line that `failing` and `passing` tests ran. The score is always finite, and is 0 if no failing test
    /// ran the line.
    pub fn score(self, failing: f64, passing: f64, all_failing: f64, all_passing: f64) -> f64 {
        if failing == 0.0 {
            return 0.0;
        }
        match self {
            Self::Ochiai => failing / (all_failing * (failing + passing)).sqrt(),
            Self::Tarantula => (failing / all_failing) / (failing / all_failing + passing / all_passing.max(1.0)),
            // The divisor is 0 for a line run by every failing test and no passing one. The floor keeps that line
            // first.
            Self::Dstar => failing * failing / (passing + all_failing - failing).max(0.5),
            Self::Op2 => failing - passing / (all_passing + 1.0),
        }
    }
}
