//! Selects the bugs that can be replayed, and splits them into training and test folds for each protocol.

use std::collections::{BTreeSet, HashMap};

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::{Experiment, Protocol};
use crate::error::{Result, bail};
use crate::history::{Case, Evidence, Goal, Outcome, Run, bug_id};
use crate::rank::Options;

/// The most splits that are replayed. Six projects give exactly this many; with more, a seeded sample is taken.
const MOST_SPLITS: usize = 20;
const MOST_SEEDS: usize = 1_000;

/// One split into training and test bugs, as indices into the replayed cases.
pub(super) struct Fold {
    pub train: Vec<usize>,
    pub test: Vec<usize>,
}

/// Folds whose results add up to one measurement.
pub(super) type Replicate = Vec<Fold>;

/// The tools that were tried on a replayable bug.
pub(super) fn tools_of(case: &Case) -> Vec<usize> {
    by_tool(&case.runs).map(|runs| runs[0].tool).collect()
}

/// A tool's repetitions on a bug. The case must come from [`replayable`], which sorts its runs by tool.
pub(super) fn runs_of(case: &Case, tool: usize) -> &[Run] {
    &case.runs[case.runs.partition_point(|run| run.tool < tool)..case.runs.partition_point(|run| run.tool <= tool)]
}

/// Groups runs by tool. Each tool's repetitions must be adjacent.
pub(super) fn by_tool(runs: &[Run]) -> impl DoubleEndedIterator<Item = &[Run]> {
    runs.chunk_by(|a, b| a.tool == b.tool)
}

/// The goal of a replay. Unless the experiment sets one, it is `plausible` if a tool in the user's own data has almost
/// only unjudged patches, and otherwise the evidence's default.
pub fn goal_of(evidence: &Evidence, experiment: &Experiment) -> Goal {
    let has_own_unjudged = || {
        replayed_origin(evidence, experiment).is_none()
            && evidence.unjudged_tools().values().any(|is_built_in| !is_built_in)
    };
    experiment
        .options
        .goal
        .unwrap_or_else(|| if has_own_unjudged() { Goal::Plausible } else { evidence.default_goal() })
}

/// The (origin, tool) index pairs that cannot be scored, because the goal is `correct` and their patches are unjudged.
pub(super) fn unscorable(evidence: &Evidence, experiment: &Experiment) -> BTreeSet<(usize, usize)> {
    let needs_judgements =
        goal_of(evidence, experiment) == Goal::Correct && replayed_origin(evidence, experiment).is_none();
    if needs_judgements { evidence.unjudged_tools().into_keys().collect() } else { BTreeSet::new() }
}

/// The bugs that can be replayed, with their runs sorted by tool. Crashed runs, and those of excluded or unscorable
/// tools, are dropped. If several studies ran a tool on a bug, only the first study's runs are kept.
pub(super) fn replayable(evidence: &Evidence, experiment: &Experiment) -> Vec<Case> {
    let costs = experiment.options.cost.of_each_tool(evidence);
    let mut tools = experiment.options.tools_in(evidence);
    tools.retain(|&tool| costs[tool].is_some());
    let (only_origin, unscorable) = (replayed_origin(evidence, experiment), unscorable(evidence, experiment));
    let mut cases = evidence.cases.clone();
    for case in &mut cases {
        case.runs.retain(|run| only_origin.is_none_or(|origin| run.origin == origin));
        case.runs.retain(|run| run.outcome != Outcome::Crashed && tools.binary_search(&run.tool).is_ok());
        case.runs.retain(|run| !unscorable.contains(&(run.origin, run.tool)));
        case.runs.sort_by_key(|run| (run.tool, run.origin));
        let of_first_study = |runs: &[Run]| runs[..runs.partition_point(|run| run.origin == runs[0].origin)].to_vec();
        case.runs = by_tool(&case.runs).flat_map(of_first_study).collect();
    }
    let dropped: BTreeSet<_> = experiment.dropped_bugs.iter().map(|name| bug_id(name)).collect();
    cases.retain(|case| !case.runs.is_empty() && !dropped.contains(&bug_id(&case.name)));
    cases
}

/// The index of the one study that the protocol replays, if it has one and the evidence includes it.
/// Attempts from other studies are then left out.
pub(super) fn replayed_origin(evidence: &Evidence, experiment: &Experiment) -> Option<usize> {
    let study = experiment.protocol.overrides().history?;
    evidence.origins.iter().position(|(name, _)| name == study)
}

/// Fails with an explanation if there is nothing to replay.
pub(super) fn check_replayable(evidence: &Evidence, experiment: &Experiment) -> Result<()> {
    let Options { cost, .. } = experiment.options;
    let (tools, costs) = (experiment.options.tools_in(evidence), cost.of_each_tool(evidence));
    if evidence.cases.is_empty() {
        bail!(
            "there are no attempts to replay. Choose a history with attempts on individual bugs; imported \
             tallies are only totals."
        );
    }
    if tools.is_empty() {
        bail!("no tool is chosen, so there is nothing to replay. Allow at least one.");
    }
    let unscorable = unscorable(evidence, experiment);
    if evidence.runs().all(|run| unscorable.contains(&(run.origin, run.tool))) {
        bail!(
            "nobody has judged these patches, so none is known to be correct. Choose the goal \"plausible\" to \
             count any patch that passes the tests."
        );
    }
    if tools.iter().all(|&tool| costs[tool].is_none()) {
        let (what, source) = cost.noun_and_source();
        bail!("none of these tools has a {what} on record. Add the built-in {source} history, or count cost in runs.");
    }
    Ok(())
}

/// Splits the cases into folds as the protocol requires, with one [`Replicate`] for each bug order or split.
pub(super) fn replicates(cases: &[Case], experiment: &Experiment) -> Result<Vec<Replicate>> {
    if cases.is_empty() {
        bail!("the chosen tools have no attempts on the bugs that are left. Allow more tools or bugs.");
    }
    if !(1..=MOST_SEEDS).contains(&experiment.seeds) {
        bail!("the number of seeds must be from 1 to {MOST_SEEDS}.");
    }
    let projects = Vec::from_iter(cases.iter().map(|case| case.project.as_str()).collect::<BTreeSet<_>>());
    let holding_out = |held: &[&str]| {
        let (test, train) = (0..cases.len()).partition(|&case| held.contains(&cases[case].project.as_str()));
        Fold { train, test }
    };
    let shuffled = |mut fold: Fold, seed: usize| {
        fold.test.shuffle(&mut ChaCha8Rng::seed_from_u64(seed as u64));
        vec![fold]
    };
    let protocol = experiment.protocol;
    Ok(match protocol {
        Protocol::Online => (0..experiment.seeds).map(|seed| shuffled(holding_out(&projects), seed)).collect(),
        Protocol::Published => vec![vec![Fold { train: Vec::new(), test: published_order(cases)? }]],
        _ if projects.len() < 2 => {
            bail!(
                "{protocol} needs bugs from two projects or more, named like Shop_1. Use the online protocol instead."
            )
        }
        Protocol::ByProject => vec![projects.iter().map(|&project| holding_out(&[project])).collect()],
        Protocol::Splits => {
            halves(&projects).iter().zip(0..).map(|(held, seed)| shuffled(holding_out(held), seed)).collect()
        }
        Protocol::Math if !projects.contains(&"Math") => {
            bail!("this history has no bug of the Math project. Use by-project instead.")
        }
        Protocol::Math => (0..experiment.seeds).map(|seed| shuffled(holding_out(&["Math"]), seed)).collect(),
    })
}

fn published_order(cases: &[Case]) -> Result<Vec<usize>> {
    let by_id: HashMap<_, _> = cases.iter().map(|case| bug_id(&case.name)).zip(0..).collect();
    let order: Vec<_> =
        include_str!("../../data/published-order.txt").lines().filter_map(|id| by_id.get(id).copied()).collect();
    if order.is_empty() {
        bail!(
            "the published protocol replays the paper's Defects4J bugs, and this history has none. Use online instead."
        );
    }
    Ok(order)
}

fn halves<'a>(projects: &[&'a str]) -> Vec<Vec<&'a str>> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut found = BTreeSet::new();
    for _ in 0..MOST_SPLITS * 100 {
        let mut half = projects.to_vec();
        half.shuffle(&mut random);
        half.truncate(projects.len() / 2);
        half.sort_unstable();
        if found.len() < MOST_SPLITS {
            found.insert(half);
        }
    }
    Vec::from_iter(found)
}
