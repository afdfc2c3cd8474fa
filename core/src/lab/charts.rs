//! Draws the lab's results as charts.

use super::{Calibration, CalibrationBin, Combination, LabReport, Metric, StrategyName};
use crate::chart::{LineChart, Series};
use crate::rank::Cost;

impl LabReport {
    /// One metric against K, with a line and a band for each strategy.
    pub fn chart(&self, metric: Metric) -> LineChart {
        let is_known = self.rows.iter().all(|row| row.value(metric).is_some());
        let series = self.rows.chunk_by(|a, b| a.strategy == b.strategy).filter(|_| is_known).map(|rows| {
            let strategy = rows[0].strategy;
            let is_bound = strategy.is_bound();
            Series {
                name: strategy.title().into(),
                id: Some(strategy.to_string()),
                colour: strategy as usize,
                is_dashed: is_bound,
                points: rows.iter().map(|row| (row.k as f64, row.mean[metric])).collect(),
                band: if is_bound {
                    Vec::new()
                } else {
                    rows.iter().map(|row| (row.low[metric], row.high[metric])).collect()
                },
            }
        });
        LineChart {
            title: if is_known { metric.title() } else { "Dollars are unknown: some tools have no price" }.into(),
            x_title: "Tools run on each bug (K)".into(),
            is_share: matches!(metric, Metric::Tisp | Metric::Hvsp),
            series: series.collect(),
            note: self.settings.to_string(),
        }
    }
}

impl Calibration {
    /// The reliability chart: observed success rate against predicted chance.
    pub fn chart(&self) -> LineChart {
        let points = |bins: &[CalibrationBin]| bins.iter().map(|bin| (bin.predicted * 100.0, bin.observed)).collect();
        let highest = self.bins.iter().chain(&self.cumulative).map(|bin| bin.predicted).fold(0.0, f64::max);
        let series = |name: &str, colour, points| Series { name: name.into(), colour, points, ..Series::default() };
        LineChart {
            title: "Observed success rate".into(),
            x_title: "Predicted chance (%)".into(),
            is_share: true,
            note: "Each project is held out in turn.".into(),
            series: vec![
                series("One tool", 0, points(&self.bins)),
                series("Plans of 1, 2, 3… steps", 1, points(&self.cumulative)),
                Series { is_dashed: true, ..series("Perfect", 7, vec![(0.0, 0.0), (highest * 100.0, highest)]) },
            ],
        }
    }
}

impl Combination {
    /// A chart of bugs fixed against cumulative cost.
    pub fn chart(&self) -> LineChart {
        let from_nothing = |points: Vec<(f64, f64)>| [vec![(0.0, 0.0)], points].concat();
        let series = |name: String, colour, points| Series { name, colour, points, ..Series::default() };
        let steps = from_nothing(self.steps.iter().map(|step| (step.cost, step.fixed)).collect());
        let held_out = from_nothing(self.held_out.iter().map(|step| (step.cost, step.fixed)).collect());
        let best = &self.best_single;
        let unit = match self.cost_unit {
            Cost::Runs => "Runs",
            Cost::Usd => "Dollars",
            Cost::Seconds => "Seconds",
        };
        LineChart {
            title: format!("Bugs fixed so far, of {}", self.bugs),
            x_title: format!("{unit} so far"),
            is_share: false,
            series: vec![
                series("The tools in this order".into(), 0, steps),
                Series { is_dashed: true, ..series("Expected on new bugs".into(), 0, held_out) },
                series("Best single tool".into(), StrategyName::BestFirst as usize, vec![(best.cost, best.fixed)]),
            ],
            note: self.settings.to_string(),
        }
    }
}
