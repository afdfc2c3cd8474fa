//! What a model's answers cost.

use crate::generate::tool_entry::ToolEntry;

/// An answer of fewer tokens would be cut off, and its dollars lost.
const SHORTEST_ANSWER: usize = 200;

/// The most that a model can cost in one run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MostCost {
    Free,
    /// What is left of the user's budget, which all models share.
    Budget(f64),
    /// The cap in dollars for a user who gave no budget.
    DefaultCap(f64),
    /// For a model of unknown price.
    Requests {
        count: usize,
        most_tokens: usize,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Price {
    /// Dollars for a token that it reads, and for one that it writes.
    ByToken(f64, f64),
    ByRun(f64),
    Unknown,
}

impl Price {
    pub fn of(entry: &ToolEntry, is_on_this_machine: bool) -> Self {
        match (entry.usd_per_million_input.zip(entry.usd_per_million_output), entry.usd) {
            (Some((input, output)), _) => Self::ByToken(input / 1e6, output / 1e6),
            (None, Some(usd)) => Self::ByRun(usd),
            (None, None) if is_on_this_machine => Self::ByRun(0.0),
            (None, None) => Self::Unknown,
        }
    }

    /// A run's price is paid with its first answer.
    pub fn of_answer(self, input_tokens: u64, output_tokens: u64, is_first: bool) -> Option<f64> {
        match self {
            Self::ByToken(input, output) => Some(input * input_tokens as f64 + output * output_tokens as f64),
            Self::ByRun(usd) => Some(if is_first { usd } else { 0.0 }),
            Self::Unknown => None,
        }
    }

    /// The longest answer, up to `wanted` tokens, that these dollars buy. `None` if it would be of no use.
    pub fn longest_answer(self, dollars: f64, input_tokens: usize, wanted: usize) -> Option<usize> {
        let Self::ByToken(input, output) = self else { return Some(wanted) };
        let affordable = ((dollars - input * input_tokens as f64) / output.max(f64::MIN_POSITIVE)) as usize;
        let tokens = if output == 0.0 { wanted } else { wanted.min(affordable) };
        (tokens >= SHORTEST_ANSWER.min(wanted)).then_some(tokens)
    }
}
