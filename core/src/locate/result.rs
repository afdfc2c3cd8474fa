//! Ranks the candidate lines, and defines the result. Scripts depend on its JSON keys, so they must not change.

use serde::{Deserialize, Serialize};

use super::fusion::softmax;
use super::{Fusion, Model, Signals, Stream};
use crate::java::SourceFile;

/// Every candidate line, the most suspicious first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Located {
    pub lines: Vec<Location>,
    pub fusion: Fusion,
    pub warnings: Vec<String>,
}

/// One ranked source line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: usize,
    /// The line's share of the total suspicion of all candidates. With the `spectrum` fusion, it is the formula's own
    /// value.
    pub score: f64,
    /// The fractions of the line's lead over the average line that come from execution, structure and meaning.
    pub shares: [f64; 3],
    /// The line's score from the spectrum formula alone, or from the stack trace if there is no coverage.
    pub baseline: f64,
}

/// Ranks the lines by their signals. `fusion` defaults to the one that scored best on held-out projects. Streams in
/// `off` are ignored.
pub fn locate(signals: &Signals, files: &[SourceFile], fusion: Option<Fusion>, off: &[Stream]) -> Located {
    let fusion = fusion.unwrap_or(Model::shipped().default);
    let streams = Model::shipped().fuse(signals, fusion, off);
    let scores = if fusion == Fusion::Spectrum { streams.totals() } else { softmax(streams.totals().into_iter()) };
    let means =
        [0, 1, 2].map(|stream| streams.0.iter().map(|parts| parts[stream]).sum::<f64>() / streams.0.len() as f64);
    let unscored = |&(file, line): &(usize, usize)| Location {
        file: files[file].name.clone(),
        line,
        score: 0.0,
        shares: [0.0; 3],
        baseline: 0.0,
    };
    let scored = signals.places.iter().enumerate().map(|(index, place)| {
        let leads = [0, 1, 2].map(|stream| (streams.0[index][stream] - means[stream]).max(0.0));
        let shares = leads.map(|lead| lead / leads.iter().sum::<f64>().max(1e-9));
        Location { score: scores[index], shares, baseline: signals.baseline[index], ..unscored(place) }
    });
    let mut lines: Vec<_> = scored.chain(signals.cleared.iter().map(unscored)).collect();
    lines.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut warnings = signals.warnings.clone();
    if lines.first().is_some_and(|first| first.score == 0.0) {
        warnings.push("Every score is 0: the formula needs coverage, or a stack trace through the sources.".into());
    }
    Located { lines, fusion, warnings }
}
