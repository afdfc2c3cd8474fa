//! What each control does to the ranking, and to the benchmark.

mod ablations;
mod baseline_bar;
mod benchmark;
mod sweep;

pub use ablations::Ablations;
pub use baseline_bar::BaselineBar;
pub use benchmark::{Benchmark, PeprPart};
pub use sweep::AlphaSweep;

/// A change of place, as "▲2".
pub fn moved(from: Option<usize>, to: usize) -> String {
    match from {
        None => "new".into(),
        Some(from) if from > to => format!("▲{}", from - to),
        Some(from) if from < to => format!("▼{}", to - from),
        Some(_) => String::new(),
    }
}
