//! The settings of a lab experiment: its protocol, the strategies to compare, and their options.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use crate::rank::{Formula, Options};

/// How the bugs are divided into training bugs and scored bugs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Protocol {
    /// Each project is held out in turn, and the history is frozen.
    ByProject,
    /// Starts from an empty history and visits the bugs in seeded random orders, learning only from the tools that ran.
    Online,
    /// Trains on half of the projects and keeps learning while scoring the rest. Repeats this for up to 20 splits.
    Splits,
    /// The paper's ablation setting: trained on the other projects, scored on Math.
    Math,
    /// Reproduces the run behind the paper's Table 4, including its quirks.
    Published,
}

/// A way to choose tools.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum StrategyName {
    Pepr,
    Planner,
    Eapr,
    BestFirst,
    GreedyCover,
    Random,
    /// One run for each bug, chosen with knowledge of the outcomes.
    Optimal,
    AllTools,
}

impl StrategyName {
    /// Whether this strategy is a reference bound, whose result does not depend on K.
    pub(super) fn is_bound(self) -> bool {
        matches!(self, Self::Optimal | Self::AllTools)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Pepr => "P-EPR",
            Self::Planner => "Planner",
            Self::Eapr => "E-APR",
            Self::BestFirst => "Best first",
            Self::GreedyCover => "Greedy cover",
            Self::Random => "Random",
            Self::Optimal => "Optimal",
            Self::AllTools => "All tools",
        }
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Pepr => {
                "The paper's method: it scores tools by their record on bugs with similar faulty lines and the \
                 same test error."
            }
            Self::Planner => {
                "Fixpick's plan: each next tool has the best chance for its cost, given that the earlier ones failed."
            }
            Self::Eapr => "An earlier method: a random forest over nine features of the code.",
            Self::BestFirst => "The simple baseline: the tools with the best overall record, whatever the bug.",
            Self::GreedyCover => "Each next tool fixes the most bugs that the earlier ones miss, whatever the bug.",
            Self::Random => "The tools in a random order.",
            Self::Optimal => {
                "The upper limit: it knows the outcomes, and runs only the cheapest tool that fixes the bug."
            }
            Self::AllTools => "Every tool runs on every bug.",
        }
    }
}

/// What happens to tools that tie with the K-th.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Ties {
    /// Exactly K tools run.
    Cut,
    /// Every tool that ties with the K-th also runs.
    All,
}

/// The settings of one replay.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Experiment {
    pub protocol: Protocol,
    pub strategies: Vec<StrategyName>,
    pub options: Options,
    /// Whether strategies learn from each scored bug before the next one. Ignored by `by-project`, which never does.
    pub dynamic_update: bool,
    /// Whether the training bugs are learned first.
    pub initial_history: bool,
    /// How ties at the K-th place are handled. Under `published`, P-EPR always runs all tied tools.
    pub ties: Ties,
    /// The number of bug orders in `online` and `math`, and of random draws elsewhere.
    pub seeds: usize,
    pub max_k: usize,
    /// Bugs to leave out, such as the ones an audit found twice.
    pub dropped_bugs: BTreeSet<String>,
}

impl Experiment {
    pub fn new(protocol: Protocol, strategies: &[StrategyName]) -> Self {
        Self {
            protocol,
            strategies: strategies.to_vec(),
            options: Options::default(),
            dynamic_update: true,
            initial_history: true,
            ties: Ties::Cut,
            seeds: 30,
            max_k: usize::MAX,
            dropped_bugs: BTreeSet::new(),
        }
    }
}

/// The settings that a protocol forces, overriding those of the experiment.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Overrides {
    pub formula: Option<Formula>,
    /// Applies only to P-EPR.
    pub ties: Option<Ties>,
    pub initial_history: Option<bool>,
    pub dynamic_update: Option<bool>,
    /// The only built-in history that the protocol replays, if it is limited to one.
    pub history: Option<&'static str>,
}

impl Protocol {
    pub fn overrides(self) -> Overrides {
        let none = Overrides::default();
        match self {
            Self::ByProject => Overrides { dynamic_update: Some(false), ..none },
            Self::Online => Overrides { initial_history: Some(false), ..none },
            Self::Splits | Self::Math => none,
            Self::Published => Overrides {
                formula: Some(Formula::Toolranker),
                ties: Some(Ties::All),
                initial_history: Some(false),
                history: Some("pepr"),
                ..none
            },
        }
    }
}
