//! Computes how the ranking changes with EMα. Each score is linear in EMα, so the crossing points are exact.

use super::strategy::rounded;
use crate::chart::{PlaceChart, Swap};
use crate::text::counted;

const PLACES: usize = 8;
/// Crossings closer together than this are treated as one.
const SAME_ALPHA: f64 = 1e-9;
const SAME_SCORE: f64 = 1e-9;

/// The tools in the top places, for every EMα from 0 upwards.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sweep {
    /// Each EMα at which the order changes, with the order from there on.
    pub stretches: Vec<(f64, Vec<String>)>,
    pub crossings: Vec<Crossing>,
}

/// The EMα at which one tool, `riser`, overtakes another, `passed`.
#[derive(Debug, Clone, PartialEq)]
pub struct Crossing {
    pub alpha: f64,
    /// The place that `riser` takes, counted from 1.
    pub place: usize,
    pub riser: String,
    pub passed: String,
}

impl std::fmt::Display for Crossing {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "At {:.2}, {} passes {} for place {}.", self.alpha, self.riser, self.passed, self.place)
    }
}

struct ScoreLine {
    tool: String,
    base: f64,
    slope: f64,
}

/// The lowest EMα above `alpha` at which a tool overtakes one in the first places.
fn next_crossing(lines: &[ScoreLine], alpha: f64) -> Option<f64> {
    let mut meetings = Vec::new();
    for (place, upper) in lines.iter().enumerate().take(PLACES) {
        let steeper = lines[place + 1..].iter().filter(|lower| rounded(lower.slope) > rounded(upper.slope));
        meetings.extend(steeper.map(|lower| (upper.base - lower.base) / (lower.slope - upper.slope)));
    }
    meetings.into_iter().filter(|meeting| *meeting > alpha + SAME_ALPHA).min_by(f64::total_cmp)
}

impl Sweep {
    /// Computes the sweep from each tool's name, its score at EMα = 0 and its bonus at EMα = 1.
    /// Tools that always tie keep their given order.
    pub(super) fn of(tools: impl Iterator<Item = (String, f64, f64)>) -> Self {
        let mut lines: Vec<_> = tools.map(|(tool, base, slope)| ScoreLine { tool, base, slope }).collect();
        let (mut sweep, mut from) = (Self::default(), Some(0.0));
        while let Some(alpha) = from {
            // If two lines meet here, the steeper one leads from this point on.
            let score = |line: &ScoreLine| ((line.base + alpha * line.slope) / SAME_SCORE).round();
            lines.sort_by(|a, b| score(b).total_cmp(&score(a)).then(rounded(b.slope).total_cmp(&rounded(a.slope))));
            sweep.add(alpha, lines.iter().take(PLACES).map(|line| line.tool.clone()).collect());
            from = next_crossing(&lines, alpha);
        }
        sweep
    }

    fn add(&mut self, alpha: f64, order: Vec<String>) {
        if let Some((_, before)) = self.stretches.last() {
            for (place, riser) in order.iter().enumerate() {
                let mut were_above = before.iter().take_while(|other| *other != riser);
                if let Some(passed) = were_above.find(|other| !order[..place].contains(other)) {
                    let (riser, passed) = (riser.clone(), passed.clone());
                    self.crossings.push(Crossing { alpha, place: place + 1, riser, passed });
                }
            }
        }
        self.stretches.push((alpha, order));
    }

    /// Describes which tool is first as EMα goes from 0 to `end`, and how many crossings lie beyond `end`.
    pub fn summary(&self, end: f64) -> String {
        let Some(first) = self.stretches.first().and_then(|(_, order)| order.first()) else { return String::new() };
        let shown = || self.crossings.iter().filter(|crossing| crossing.alpha <= end);
        let leaders = shown().filter(|crossing| crossing.place == 1);
        let leaders: Vec<_> =
            leaders.map(|crossing| format!("{} from {:.2}", crossing.riser, crossing.alpha)).collect();
        let lead = match leaders.is_empty() {
            true => format!("{first} is first throughout."),
            false => format!("{first} is first with no bonus, then {}.", leaders.join(", then ")),
        };
        match (shown().count(), self.crossings.len() - shown().count()) {
            (0, 0) => format!("{lead} No bonus changes these places."),
            (_, 0) => lead,
            (_, later) => {
                format!("{lead} At larger bonuses than the chart shows: {}.", counted(later, "more crossing"))
            }
        }
    }

    /// A chart of the places for EMα from 0 to `end`.
    pub fn chart(&self, end: f64) -> PlaceChart {
        let swap = |crossing: &Crossing| Swap { x: crossing.alpha, place: crossing.place, title: crossing.to_string() };
        PlaceChart {
            title: "Places at each pattern bonus (EMα)".into(),
            end,
            stretches: self.stretches.iter().filter(|(alpha, _)| *alpha <= end).cloned().collect(),
            swaps: self.crossings.iter().filter(|crossing| crossing.alpha <= end).map(swap).collect(),
        }
    }
}
