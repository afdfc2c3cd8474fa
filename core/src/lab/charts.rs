//! The lab's results as charts.

use super::{Calibration, CalibrationBin, LabReport, Metric};
use crate::chart::{LineChart, Series};

impl LabReport {
    /// One metric against K, with a line and a band for each strategy.
    pub fn chart(&self, metric: Metric) -> LineChart {
        let series = self.rows.chunk_by(|a, b| a.strategy == b.strategy).map(|rows| {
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
            title: metric.title().into(),
            x_title: "Tools run on each bug (K)".into(),
            is_share: matches!(metric, Metric::Tisp | Metric::Hvsp),
            series: series.collect(),
        }
    }
}

impl Calibration {
    /// The reliability chart.
    pub fn chart(&self) -> LineChart {
        let points = |bins: &[CalibrationBin]| bins.iter().map(|bin| (bin.predicted * 100.0, bin.observed)).collect();
        let highest = self.bins.iter().chain(&self.cumulative).map(|bin| bin.predicted).fold(0.0, f64::max);
        let series = |name: &str, colour, points| Series { name: name.into(), colour, points, ..Series::default() };
        LineChart {
            title: "Share that came true".into(),
            x_title: "Chance given (%)".into(),
            is_share: true,
            series: vec![
                series("One tool", 0, points(&self.bins)),
                series("Plans of 1, 2, 3… steps", 1, points(&self.cumulative)),
                Series { is_dashed: true, ..series("Perfect", 7, vec![(0.0, 0.0), (highest * 100.0, highest)]) },
            ],
        }
    }
}
