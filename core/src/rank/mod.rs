//! Which tools to run: P-EPR's ranking, the plan, and the baselines they are measured against.

mod best_first;
mod eapr;
mod feature_table;
mod forecast;
mod greedy_cover;
mod notices;
mod options;
mod outlook;
mod pepr;
mod plan;
mod planner;
mod random;
mod ranking;
mod reasons;
mod report;
mod runners;
mod strategy;

pub(crate) use best_first::BestFirst;
pub use eapr::EAPR_TOOLS;
pub(crate) use eapr::Eapr;
pub use feature_table::{FeatureTable, toolranker_files};
pub(crate) use greedy_cover::GreedyCover;
pub use options::{Cost, Formula, Options};
pub use pepr::LineScore;
pub(crate) use pepr::Pepr;
pub use plan::{Plan, Step, plan};
pub(crate) use planner::{Planner, Tuning};
pub(crate) use random::Random;
pub use ranking::{KnownOutcome, MatchedPattern, RankedTool, Ranking, THIN_EVIDENCE, rank};
pub use runners::{Runner, RunnerCommands};
pub(crate) use strategy::Strategy;
