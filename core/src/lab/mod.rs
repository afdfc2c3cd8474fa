//! Replays strategies on recorded outcomes, and measures what they would have cost and fixed.

mod aslib;
mod bootstrap;
mod calibration;
mod cautions;
mod charts;
mod effect;
mod experiment;
mod folds;
mod metrics;
mod orders;
mod overlap;
mod paper;
mod replay;
mod report;
mod tuning;

pub use aslib::aslib_scenario;
pub use bootstrap::Comparison;
pub use calibration::{Calibration, CalibrationBin, calibration};
pub use effect::{Effect, Fixes};
pub use experiment::{Experiment, Overrides, Protocol, StrategyName, Ties};
pub use metrics::{Metric, Metrics};
pub use orders::{OrdersReport, Rival, score_orders};
pub use overlap::ToolOverlap;
pub use paper::{Figure, FigureData, PUBLISHED_TABLE_4};
pub use replay::{BugDetail, RanTool, details};
pub use report::{LabReport, StrategyRow, run};
