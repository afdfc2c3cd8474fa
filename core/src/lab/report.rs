//! Runs an experiment, and summarizes each strategy's results at each K with 95% intervals.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use strum::VariantArray;

use super::bootstrap::{Comparison, compare, resample, weighted};
use super::cautions::is_equal_cost;
use super::folds::{Replicate, replicates, tools_of};
use super::metrics::quantile;
use super::replay::Replay;
use super::{Experiment, Metric, Metrics, Protocol, SettingsUsed, StrategyName, cautions};
use crate::history::{Evidence, Goal};
use crate::rank::Strategy;
use crate::{Result, sheet};

const RESAMPLES_FOR_BANDS: usize = 200;
pub(super) const RESAMPLES_FOR_COMPARISONS: usize = 2_000;
/// The paper reports K = 1 to 9.
const LAST_COMPARED_K: usize = 9;
/// What the paper's 21 tools give on its 395 bugs.
const PUBLISHED_ALL_TOOLS: [(Metric, f64); 3] =
    [(Metric::Correct, 122.0), (Metric::Patches, 859.0), (Metric::Tit, 8295.0)];
const PUBLISHED_ALL_TOOLS_HVT: f64 = 393.0;

/// The result of an [`Experiment`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LabReport {
    pub goal: Goal,
    pub rows: Vec<StrategyRow>,
    /// Paired comparisons of the first strategy with each other one. Empty unless the protocol makes a single pass.
    pub comparisons: Vec<Comparison>,
    /// A description of how the intervals were computed, such as "95% bootstrap over bugs".
    pub intervals: String,
    pub settings: SettingsUsed,
    pub warnings: Vec<String>,
}

/// The results of one strategy at one K.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StrategyRow {
    pub strategy: StrategyName,
    pub k: usize,
    pub mean: Metrics,
    /// The lower end of each metric's 95% interval. `high` is the upper end.
    pub low: Metrics,
    pub high: Metrics,
    /// The share of the gap between best-first and optimal that this strategy closes.
    /// `None` unless both were run and this strategy's cost is comparable with best-first's.
    pub gap_closed: Option<f64>,
    /// The result of each order or split.
    pub samples: Vec<Metrics>,
    /// Whether every replayed tool has a price. Otherwise the dollars in these metrics mean nothing.
    has_dollars: bool,
}

/// For each K, each scored bug's metrics.
type Outcomes = Vec<Vec<Metrics>>;

/// Replays the experiment. `progress` is called with the fraction that is done.
pub fn run(evidence: &Evidence, experiment: &Experiment, progress: &mut dyn FnMut(f64)) -> Result<LabReport> {
    let replay = Replay::new(evidence, experiment)?;
    let replicates = replicates(&replay.cases, experiment)?;
    let most_tools = replay.cases.iter().map(|case| tools_of(case).len()).max().unwrap_or(1);
    let ks: Vec<_> = (1..=most_tools.min(experiment.max_k.max(1))).collect();
    let all_tools: Vec<_> = replicates
        .iter()
        .map(|folds| play(&replay, StrategyName::AllTools, folds, &[1], 0, &mut None).remove(0))
        .collect();
    let published = published_reference(&replay);
    let references: Vec<_> = all_tools.iter().map(|bugs| published.unwrap_or_else(|| Metrics::sum(bugs))).collect();
    let is_single = replicates.len() == 1;
    let resamples = if is_single { resample(all_tools[0].len(), RESAMPLES_FOR_BANDS) } else { Vec::new() };
    let resampled_references: Vec<_> =
        resamples.iter().map(|weights| published.unwrap_or_else(|| weighted(&all_tools[0], weights))).collect();

    let mut report = LabReport { goal: replay.goal, warnings: cautions::about_replay(&replay), ..LabReport::default() };
    report.settings = SettingsUsed::of_replay(evidence, experiment, replay.goal);
    let has_dollars = replay.has_dollars();
    let mut by_bug = Vec::new();
    for (done, &strategy) in experiment.strategies.iter().enumerate() {
        let mut samples = vec![Vec::new(); ks.len()];
        let mut last_trained = None;
        let mut outcomes = Outcomes::new();
        for (index, folds) in replicates.iter().enumerate() {
            outcomes = play(&replay, strategy, folds, &ks, index as u64, &mut last_trained);
            for (at, bugs) in outcomes.iter().enumerate() {
                samples[at].push(Metrics::sum(bugs).with_savings(&references[index], replay.goal));
            }
            progress((done as f64 + (index + 1) as f64 / replicates.len() as f64) / experiment.strategies.len() as f64);
        }
        for ((&k, samples), bugs) in ks.iter().zip(samples).zip(&outcomes) {
            let resampled = resamples
                .iter()
                .zip(&resampled_references)
                .map(|(weights, all)| weighted(bugs, weights).with_savings(all, replay.goal));
            let spread: Vec<_> = if is_single { resampled.collect() } else { samples.clone() };
            let end = |share| {
                Metrics::from_fn(|metric| {
                    quantile(&mut spread.iter().map(|sample| sample[metric]).collect::<Vec<_>>(), share)
                })
            };
            let total = Metrics::sum(&samples);
            let mean = Metrics::from_fn(|metric| (total[metric] / samples.len() as f64 * 1e9).round() / 1e9);
            report.rows.push(StrategyRow {
                strategy,
                k,
                mean,
                low: end(0.025),
                high: end(0.975),
                gap_closed: None,
                samples,
                has_dollars,
            });
        }
        by_bug.push(mean_over_k(&outcomes, Metric::of(replay.goal)));
    }
    report.add_gaps();
    report.warnings.splice(0..0, about_cost(&report));
    report.intervals = match is_single {
        true => "95% bootstrap over bugs".into(),
        false => format!(
            "middle 95% of {} {}",
            replicates.len(),
            if experiment.protocol == Protocol::Splits { "splits" } else { "orders" }
        ),
    };
    if is_single && by_bug.len() > 1 {
        let resamples = resample(by_bug[0].len(), RESAMPLES_FOR_COMPARISONS);
        let others = experiment.strategies.iter().zip(&by_bug).skip(1);
        report.comparisons = others
            .map(|(&against, theirs)| compare(experiment.strategies[0], against, &by_bug[0], theirs, &resamples))
            .collect();
    }
    Ok(report)
}

/// Caches the last fold's training bugs and trained strategy, because `math` trains on the same bugs for every order.
type Trained = Option<(Vec<usize>, Option<Box<dyn Strategy>>)>;

/// Replays one strategy over the folds. In a single-pass protocol, `Random` is averaged over several draws.
pub(super) fn play(
    replay: &Replay,
    name: StrategyName,
    folds: &Replicate,
    ks: &[usize],
    seed: u64,
    last: &mut Trained,
) -> Outcomes {
    let is_random = name == StrategyName::Random;
    let is_single = matches!(replay.experiment.protocol, Protocol::ByProject | Protocol::Published);
    let draws = if is_random && is_single { replay.experiment.seeds as u64 } else { 1 };
    let mut outcomes = vec![vec![Metrics::default(); folds.iter().map(|fold| fold.test.len()).sum()]; ks.len()];
    for draw in 0..draws {
        let mut next_bug = vec![0; ks.len()];
        for (fold, number) in folds.iter().zip(0..) {
            if is_random || last.as_ref().is_none_or(|(train, _)| *train != fold.train) {
                *last = Some((fold.train.clone(), replay.trained(name, fold, (seed << 40) + (draw << 20) + number)));
            }
            replay.play(name, last.as_ref().and_then(|last| last.1.as_deref()), fold, ks, &mut |at, _, _, runs| {
                outcomes[at][next_bug[at]].add(&replay.metrics(runs), 1.0 / draws as f64);
                next_bug[at] += 1;
            });
        }
    }
    outcomes
}

/// The paper's own all-tools totals, by which it divides for TISP and HVSP.
/// `None` unless the published protocol is replaying the paper's data.
///
/// Fixpick normally divides by the totals of the replayed bugs.
/// The paper instead uses all 395 bugs although it replays 392, and reviews patches in an order that it does not state.
fn published_reference(replay: &Replay) -> Option<Metrics> {
    let mut whole = Metrics::sum(&replay.cases.iter().map(|case| replay.metrics(&case.runs)).collect::<Vec<_>>());
    let is_papers_data = PUBLISHED_ALL_TOOLS.iter().all(|&(metric, figure)| whole[metric] == figure);
    whole[Metric::Hvt] = PUBLISHED_ALL_TOOLS_HVT;
    (replay.experiment.protocol == Protocol::Published && is_papers_data).then_some(whole)
}

/// Each bug's value of the metric, averaged over K = 1 to at most `LAST_COMPARED_K`.
pub(super) fn mean_over_k(outcomes: &Outcomes, metric: Metric) -> Vec<f64> {
    let compared = &outcomes[..outcomes.len().min(LAST_COMPARED_K)];
    (0..compared[0].len())
        .map(|bug| compared.iter().map(|bugs| bugs[bug][metric]).sum::<f64>() / compared.len() as f64)
        .collect()
}

impl LabReport {
    pub fn row(&self, strategy: StrategyName, k: usize) -> Option<&StrategyRow> {
        self.rows.iter().find(|row| row.strategy == strategy && row.k == k)
    }

    /// One sentence for each comparison, giving its metric, its range of K, and the costs if they are unequal.
    pub fn comparison_sentences(&self) -> Vec<String> {
        let last_k = self.rows.iter().map(|row| row.k).max().unwrap_or(1).min(LAST_COMPARED_K);
        let range = if last_k == 1 { "at K = 1".to_string() } else { format!("as a mean over K = 1 to {last_k}") };
        let metric = Metric::of(self.goal).title().to_lowercase();
        let runs = |strategy| {
            let rows = (1..=last_k).filter_map(|k| self.row(strategy, k));
            rows.map(|row| row.mean[Metric::Tit]).sum::<f64>() / last_k as f64
        };
        let sentence = |&Comparison { strategy, against, difference, low, high }: &Comparison| {
            let (ours, theirs) = (strategy.title(), against.title());
            let result = format!("{difference:+.1} {metric}, {range} (95% paired bootstrap {low:+.1} to {high:+.1})");
            if cautions::is_equal_cost(runs(strategy), runs(against)) {
                format!("{ours} against {theirs}: {result}.")
            } else {
                let (our_runs, their_runs) = (runs(strategy), runs(against));
                format!(
                    "{ours} against {theirs}, at unequal cost ({our_runs:.0} runs against {their_runs:.0}): {result}."
                )
            }
        };
        self.comparisons.iter().map(sentence).collect()
    }

    fn add_gaps(&mut self) {
        let metric = Metric::of(self.goal);
        let gap = |row: &StrategyRow| {
            let baseline = self.row(StrategyName::BestFirst, row.k)?.mean;
            let (floor, ceiling) = (baseline[metric], self.row(StrategyName::Optimal, row.k)?.mean[metric]);
            let is_fair =
                row.strategy.is_bound() || cautions::is_equal_cost(row.mean[Metric::Tit], baseline[Metric::Tit]);
            (is_fair && ceiling > floor).then(|| (row.mean[metric] - floor) / (ceiling - floor))
        };
        let gaps: Vec<_> = self.rows.iter().map(gap).collect();
        self.rows.iter_mut().zip(gaps).for_each(|(row, gap)| row.gap_closed = gap);
    }

    pub fn to_csv(&self) -> String {
        let names: Vec<_> = Metric::VARIANTS
            .iter()
            .flat_map(|metric| ["", "_low", "_high"].map(|end| format!("{metric}{end}")))
            .collect();
        let header: Vec<_> = ["strategy", "k", "gap_closed"]
            .into_iter()
            .chain(names.iter().map(String::as_str))
            .chain(self.settings.names())
            .collect();
        let cells = |row: &StrategyRow| {
            let values = Metric::VARIANTS.iter().flat_map(|&metric| {
                [row.mean, row.low, row.high]
                    .map(|metrics| row.value(metric).map_or(String::new(), |_| metrics[metric].to_string()))
            });
            let start = [
                row.strategy.to_string(),
                row.k.to_string(),
                row.gap_closed.map(|gap| gap.to_string()).unwrap_or_default(),
            ];
            start.into_iter().chain(values).chain(self.settings.values()).collect()
        };
        sheet::write(&header, self.rows.iter().map(cells))
    }
}

impl StrategyRow {
    /// The metric's mean. `None` if the metric is in dollars and some tool has no price.
    pub fn value(&self, metric: Metric) -> Option<f64> {
        (metric != Metric::Usd || self.has_dollars).then_some(self.mean[metric])
    }

    /// The row as JSON. Scripts rely on the keys. Whole numbers are written without a fraction.
    pub fn to_json(&self) -> Value {
        let number = |value: f64| if value.fract() == 0.0 { json!(value as i64) } else { json!(value) };
        let mut row = json!({ "strategy": self.strategy, "k": self.k, "gap_closed": self.gap_closed });
        for &metric in Metric::VARIANTS {
            row[metric.to_string()] = self.value(metric).map_or(Value::Null, number);
            row["intervals"][metric.to_string()] =
                json!(self.value(metric).map(|_| [self.low[metric], self.high[metric]]));
        }
        row
    }
}

/// A warning if strategies make different numbers of runs at the same K, which happens when tied tools all run.
/// Where possible, it adds a comparison at equal cost.
fn about_cost(report: &LabReport) -> Option<String> {
    let runs = |row: &StrategyRow| row.mean[Metric::Tit];
    let at_first_k = || report.rows.iter().filter(|row| row.k == 1 && !row.strategy.is_bound());
    let dearest = at_first_k().max_by(|a, b| runs(a).total_cmp(&runs(b)))?;
    let cheapest = at_first_k().min_by(|a, b| runs(a).total_cmp(&runs(b)))?;
    let baseline = report.row(StrategyName::BestFirst, 1).filter(|row| !is_equal_cost(runs(row), runs(dearest)));
    let baseline = baseline.unwrap_or(cheapest);
    if is_equal_cost(runs(dearest), runs(baseline)) {
        return None;
    }
    let (ours, theirs) = (dearest.strategy.title(), baseline.strategy.title());
    let mut warning = format!(
        "The costs are unequal, because {ours} runs every tool that ties: at K = 1 it makes {:.0} runs, and {theirs} {:.0}.",
        runs(dearest),
        runs(baseline)
    );
    let affordable = report.rows.iter().filter(|row| row.strategy == baseline.strategy && runs(row) <= runs(dearest));
    if let Some(rival) = affordable.max_by_key(|row| row.k) {
        let metric = Metric::of(report.goal);
        warning += &format!(
            " With the same number of runs or fewer ({:.0}, at K = {}), {theirs} has {:.0} {}, against {:.0}.",
            runs(rival),
            rival.k,
            rival.mean[metric],
            metric.title().to_lowercase(),
            dearest.mean[metric]
        );
    }
    Some(warning)
}
