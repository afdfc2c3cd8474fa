//! What a model's answers cost.

use crate::generate::tool_entry::ToolEntry;

/// The lowest token limit that is worth paying for. With less, the answer would be cut off and the money wasted.
const SHORTEST_ANSWER: usize = 200;

/// The most that a model can cost in one run.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MostCost {
    Free,
    /// The dollars left of the user's budget, which all models share.
    Budget(f64),
    /// The cap in dollars for a user who gave no budget.
    DefaultCap(f64),
    /// The price is unknown, so the number of requests and their length are limited instead.
    Requests {
        count: usize,
        most_tokens: usize,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Price {
    /// Dollars per input token, and dollars per output token.
    ByToken(f64, f64),
    /// Dollars per run, however many tokens it takes.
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

    /// The cost of one answer in dollars, if known. A per-run price is charged for the first answer only.
    pub fn of_answer(self, input_tokens: u64, output_tokens: u64, is_first: bool) -> Option<f64> {
        match self {
            Self::ByToken(input, output) => Some(input * input_tokens as f64 + output * output_tokens as f64),
            Self::ByRun(usd) => Some(if is_first { usd } else { 0.0 }),
            Self::Unknown => None,
        }
    }

    /// The most output tokens, up to `wanted`, that `dollars` can pay for. `None` if that is too few for a useful
    /// answer.
    pub fn longest_answer(self, dollars: f64, input_tokens: usize, wanted: usize) -> Option<usize> {
        let Self::ByToken(input, output) = self else { return Some(wanted) };
        let affordable = ((dollars - input * input_tokens as f64) / output.max(f64::MIN_POSITIVE)) as usize;
        let tokens = if output == 0.0 { wanted } else { wanted.min(affordable) };
        (tokens >= SHORTEST_ANSWER.min(wanted)).then_some(tokens)
    }
}
