//! `fixpick lab`: evaluates strategies for choosing repair tools, by replaying the outcomes recorded in a history.

mod combine;
mod orders;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fixpick_core::history::Evidence;
use fixpick_core::lab::{
    self, Experiment, Figure, LabReport, Metric, PUBLISHED_TABLE_4, Protocol, StrategyName, StrategyRow, Ties,
};
use fixpick_core::limits;
use fixpick_core::rank::Cost;
use serde_json::json;
use strum::VariantArray;

use crate::evidence::{HistoryArguments, Part, ScoringArguments, choice};
use crate::files;
use crate::output::{self, percent};

/// Compare strategies for choosing repair tools, or find which tools to combine
///
/// It replays the outcomes in a history, and runs no tool. Each strategy picks K tools for each bug, and the table
/// shows how many bugs they fix.
///
/// TIT is the number of tool runs, and HVT is the number of patches to review. TISP and HVSP are the share of all
/// tools' fixes that is kept, minus the share of their TIT or HVT that is spent.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick lab --combine --history mine.json
  fixpick lab --strategy pepr --protocol published
  fixpick lab --strategy planner,pepr,greedy-cover --protocol by-project --max-k 9 --calibration
  fixpick lab --history mine.json --protocol online --export results")]
pub struct Arguments {
    #[command(flatten)]
    history: HistoryArguments,
    /// Find the best tools to run one after another, and show how many bugs they fix and at what cost
    #[arg(long, conflicts_with_all = ["strategy", "protocol", "orders", "calibration", "details", "figure", "max_k"])]
    combine: bool,
    /// The strategies to evaluate, separated by commas. The baselines best-first and optimal always run too
    ///
    /// `pepr` is the order of `fixpick rank`, and `planner` that of `fixpick plan`. `eapr` is the published E-APR
    /// method.
    ///
    /// `best-first` sorts the tools by their past success, and `greedy-cover` by the new fixes that each adds.
    /// `optimal` knows the outcomes in advance.
    #[arg(long, value_delimiter = ',', default_value = "pepr", value_parser = choice::<StrategyName>())]
    strategy: Vec<StrategyName>,
    /// How the bugs are split between training and scoring
    ///
    /// `by-project` holds out each project in turn. `online` starts with no history and learns after each bug.
    ///
    /// `splits` trains on half of the projects, and `math` on all but Math; both go on learning. `published` repeats
    /// the run behind Table 4 of the P-EPR paper.
    #[arg(long, default_value = "by-project", value_parser = choice::<Protocol>())]
    protocol: Protocol,
    #[command(flatten)]
    scoring: ScoringArguments,
    /// The cost to keep low. Tools with no record of this cost are left out
    ///
    /// [default: runs; with --combine, usd if every tool has a price]
    #[arg(long, value_parser = choice::<Cost>())]
    cost: Option<Cost>,
    /// What to do when several tools tie for place K: `cut` runs exactly K tools, and `all` runs every tied tool
    #[arg(long, default_value = "cut", value_parser = choice::<Ties>())]
    ties: Ties,
    /// How many random repetitions to average: shuffled orders of the bugs, or draws of the random strategy
    #[arg(long, default_value_t = 30)]
    seeds: usize,
    /// Evaluate at most K tools for each bug [default: all tools]
    #[arg(long, value_name = "K")]
    max_k: Option<std::num::NonZeroUsize>,
    /// Leave out the duplicated bugs listed in this output of `fixpick audit --json`, and show how the results change
    #[arg(long, value_name = "FILE")]
    drop_overlap: Option<PathBuf>,
    /// Evaluate your own strategy, given as a CSV table with the columns bug, tool and optionally rank
    #[arg(long, value_name = "FILE", conflicts_with_all = ["drop_overlap", "calibration", "details", "export"])]
    orders: Option<PathBuf>,
    /// Also compare the chances that `fixpick plan` predicts with the real outcomes, on held-out projects
    #[arg(long)]
    calibration: bool,
    /// List the tools that the first strategy runs on each bug when it may run K of them
    #[arg(long, value_name = "K")]
    details: Option<usize>,
    /// Write the results into this folder, as CSV, SVG charts and an ASlib (algorithm selection) scenario
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    /// With --export: also redraw these figures of the P-EPR paper, separated by commas
    #[arg(long, requires = "export", value_delimiter = ',', value_parser = choice::<Figure>())]
    figure: Vec<Figure>,
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let evidence = arguments.history.evidence()?;
    let mut strategies = Vec::new();
    for &strategy in arguments.strategy.iter().chain(&[StrategyName::BestFirst, StrategyName::Optimal]) {
        if !strategies.contains(&strategy) {
            strategies.push(strategy);
        }
    }
    let mut experiment = Experiment {
        options: arguments.scoring.options(&evidence, None)?,
        dynamic_update: !arguments.scoring.without.contains(&Part::Update),
        initial_history: !arguments.scoring.without.contains(&Part::History),
        ties: arguments.ties,
        seeds: arguments.seeds,
        max_k: arguments.max_k.map_or(usize::MAX, usize::from),
        ..Experiment::new(arguments.protocol, &strategies)
    };
    experiment.options.cost = arguments.cost.unwrap_or_default();
    let dropped_bugs = arguments.drop_overlap.as_deref().map(overlapping_bugs).transpose()?.unwrap_or_default();
    if arguments.combine {
        let combination = lab::combine(&evidence, &Experiment { dropped_bugs, ..experiment }, arguments.cost)?;
        return combine::print(&combination, arguments.export.as_deref(), json);
    }
    if let Some(path) = &arguments.orders {
        return orders::run(path, &evidence, &experiment, json);
    }
    let replay = |experiment: &Experiment| lab::run(&evidence, experiment, &mut crate::bar::progress_of("Replaying"));
    let with_overlap = arguments.drop_overlap.as_ref().map(|_| replay(&experiment)).transpose()?;
    experiment.dropped_bugs = dropped_bugs;
    let report = replay(&experiment)?;
    let calibration = arguments.calibration.then(|| lab::calibration(&evidence, &experiment)).transpose()?;
    let details = arguments.details.map(|k| lab::details(&evidence, &experiment, strategies[0], k)).transpose()?;
    output::warn(&report.warnings);
    if let Some(folder) = &arguments.export {
        export(folder, &report, &evidence, &experiment, &arguments.figure)?;
    }
    let rows = |report: &LabReport, is_asked: bool| {
        report
            .rows
            .iter()
            .filter(|row| arguments.strategy.contains(&row.strategy) == is_asked)
            .map(StrategyRow::to_json)
            .collect::<Vec<_>>()
    };
    if json {
        output::json(&json!({
            "rows": rows(&report, true), "baselines": rows(&report, false), "comparisons": report.comparisons, "goal": report.goal,
            "intervals": report.intervals, "rows_with_overlap": with_overlap.as_ref().map(|report| rows(report, true)),
            "calibration": calibration, "details": details, "warnings": report.warnings,
        }));
        return Ok(());
    }
    arguments.strategy.iter().for_each(|&strategy| print(&report, strategy, &experiment, with_overlap.as_ref()));
    report.comparison_sentences().iter().for_each(output::line);
    if let Some(calibration) = calibration {
        output::line(format!(
            "\nBrier score {:.4}, against {:.4} for each tool's overall success rate. Lower is better.",
            calibration.brier, calibration.baseline_brier
        ));
        output::table(
            &[">Predicted chance", ">Observed rate", ">Attempts"],
            calibration
                .bins
                .iter()
                .map(|bin| vec![percent(bin.predicted), percent(bin.observed), bin.count.to_string()]),
        );
    }
    if let Some(details) = details {
        let ran = |detail: &lab::BugDetail| {
            detail.ran.iter().map(|run| format!("{} ({})", run.tool, run.outcome)).collect::<Vec<_>>().join(", ")
        };
        output::table(
            &["Bug", "Ran", "Would have fixed it"],
            details.iter().map(|detail| vec![detail.bug.clone(), ran(detail), detail.missed.join(", ")]),
        );
    }
    Ok(())
}

fn overlapping_bugs(audit: &Path) -> Result<BTreeSet<String>> {
    #[derive(serde::Deserialize)]
    struct Audit {
        overlapping_bugs: BTreeSet<String>,
    }
    let parsed = serde_json::from_str::<Audit>(&files::read_text(audit, limits::HISTORY)?);
    Ok(parsed
        .with_context(|| format!("{}: this is not the output of fixpick audit --json", files::name(audit)))?
        .overlapping_bugs)
}

type TableColumn<'a> = (&'static str, Box<dyn Fn(&StrategyRow) -> String + 'a>);

fn print(report: &LabReport, strategy: StrategyName, experiment: &Experiment, with_overlap: Option<&LabReport>) {
    let goal = Metric::of(report.goal);
    let count = |value: f64| ((value * 10.0).round() / 10.0).to_string();
    let fixed_by =
        |report: &LabReport, strategy, k| report.row(strategy, k).map_or(String::new(), |row| count(row.mean[goal]));
    let mut columns: Vec<TableColumn> = vec![
        (">K", Box::new(|row| row.k.to_string())),
        (">Correct", Box::new(|row| count(row.mean[Metric::Correct]))),
        (">Plausible", Box::new(|row| count(row.mean[Metric::Plausible]))),
        (">Interval", Box::new(|row| format!("{:.0}-{:.0}", row.low[goal], row.high[goal]))),
        (">Best first", Box::new(|row| fixed_by(report, StrategyName::BestFirst, row.k))),
        (">Optimal", Box::new(|row| fixed_by(report, StrategyName::Optimal, row.k))),
        (">Patches", Box::new(|row| count(row.mean[Metric::Patches]))),
        (">TIT", Box::new(|row| count(row.mean[Metric::Tit]))),
        (">HVT", Box::new(|row| count(row.mean[Metric::Hvt]))),
        (">TISP", Box::new(|row| percent(row.mean[Metric::Tisp]))),
        (">HVSP", Box::new(|row| percent(row.mean[Metric::Hvsp]))),
    ];
    if experiment.options.cost == Cost::Usd {
        columns.push((">Dollars", Box::new(|row| format!("{:.2}", row.mean[Metric::Usd]))));
        columns.push((">First patch correct", Box::new(|row| count(row.mean[Metric::FirstCorrect]))));
    }
    if experiment.protocol == Protocol::Published && strategy == StrategyName::Pepr {
        for (name, index) in [(">Paper: correct", 0), (">Paper: TIT", 3)] {
            columns.push((
                name,
                Box::new(move |row| PUBLISHED_TABLE_4[index].1.get(row.k - 1).map(f64::to_string).unwrap_or_default()),
            ));
        }
    }
    if let Some(before) = with_overlap {
        columns.push((">With overlap", Box::new(move |row| fixed_by(before, strategy, row.k))));
    }
    output::line(format!(
        "{}, {}, goal {}; intervals are the {}",
        strategy.title(),
        experiment.protocol,
        report.goal,
        report.intervals
    ));
    let rows = report.rows.iter().filter(|row| row.strategy == strategy);
    output::table(
        &columns.iter().map(|column| column.0).collect::<Vec<_>>(),
        rows.map(|row| columns.iter().map(|column| column.1(row)).collect()),
    );
    output::line("");
}

fn export(
    folder: &Path,
    report: &LabReport,
    evidence: &Evidence,
    experiment: &Experiment,
    figures: &[Figure],
) -> Result<()> {
    let mut outputs = vec![("results.csv".to_string(), report.to_csv())];
    outputs.extend(Metric::VARIANTS.iter().map(|&metric| (format!("{metric}.svg"), report.chart(metric).to_svg())));
    for figure in figures {
        let panels = figure.compute(evidence, experiment, &mut crate::bar::progress_of("Drawing"))?.to_svgs();
        outputs
            .extend(panels.into_iter().zip('a'..).map(|(svg, letter)| (format!("figure-{figure}{letter}.svg"), svg)));
    }
    files::write_all(folder, &outputs)?;
    files::write_all(&folder.join("aslib"), &lab::aslib_scenario(evidence, experiment))
}
