//! Views that show how each ranking control affects the open bug's ranking and the benchmark results.

mod ablations;
mod baseline_bar;
mod benchmark;
mod sweep;

pub use ablations::Ablations;
pub use baseline_bar::BaselineBar;
pub use benchmark::{Benchmark, PeprPart};
pub use sweep::AlphaSweep;

/// Formats a tool's move in the ranking, such as "▲2". Empty if it has not moved.
pub fn moved(from: Option<usize>, to: usize) -> String {
    match from {
        None => "new".into(),
        Some(from) if from > to => format!("▲{}", from - to),
        Some(from) if from < to => format!("▼{}", to - from),
        Some(_) => String::new(),
    }
}
