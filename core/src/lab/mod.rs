//! Replays strategies on recorded outcomes, and measures what they would have cost and fixed.

mod aslib;
mod bootstrap;
mod calibration;
mod cautions;
mod charts;
mod combine;
mod combine_text;
mod effect;
mod experiment;
mod folds;
mod metrics;
mod orders;
mod overlap;
mod paper;
mod replay;
mod report;
mod settings;
mod tuning;

pub use aslib::aslib_scenario;
pub use bootstrap::Comparison;
pub use calibration::{Calibration, CalibrationBin, calibration};
pub use combine::{Combination, CombinedStep, HeldOutStep, combine};
pub use effect::{Effect, Fixes};
pub use experiment::{Experiment, Overrides, Protocol, StrategyName, Ties};
pub use folds::goal_of;
pub use metrics::{Metric, Metrics};
pub use orders::{OrdersReport, Rival, score_orders};
pub use overlap::ToolOverlap;
pub use paper::{Figure, FigureData, PUBLISHED_TABLE_4};
pub use replay::{BugDetail, RanTool, details};
pub use report::{LabReport, StrategyRow, run};
pub use settings::SettingsUsed;
