//! `fixpick lab --orders`: scores the user's own order of tools for each bug against the built-in strategies.

use std::path::Path;

use anyhow::{Context, Result, bail};
use fixpick_core::history::Evidence;
use fixpick_core::lab::{Experiment, Metric, Metrics, Protocol, score_orders};
use fixpick_core::limits;
use serde_json::{Value, json};
use strum::VariantArray;

use crate::{files, output};

pub fn run(path: &Path, evidence: &Evidence, experiment: &Experiment, json: bool) -> Result<()> {
    if experiment.protocol != Protocol::ByProject {
        bail!("--orders works only with the by-project protocol, since your orders cannot learn. Remove --protocol.");
    }
    let csv = files::read_text(path, limits::HISTORY)?;
    let report = score_orders(&csv, evidence, experiment).with_context(|| files::name(path))?;
    let goal = experiment.options.goal.unwrap_or_else(|| evidence.default_goal());
    output::warn(&report.warnings);
    if json {
        let rows: Vec<_> =
            report.by_k.iter().zip(1..).map(|(metrics, k)| to_json(metrics, k, report.has_dollars)).collect();
        output::json(
            &json!({ "rows": rows, "bugs": report.bugs, "rivals": report.rivals, "goal": goal, "warnings": report.warnings }),
        );
        return Ok(());
    }
    output::line(format!("Bugs fixed, of {}; goal {goal}. Built-in strategies train on other projects.", report.bugs));
    let rivals: Vec<_> = report.rivals.iter().map(|rival| format!(">{}", rival.against.title())).collect();
    let header: Vec<_> =
        [">K", ">Your orders", ">Your runs"].into_iter().chain(rivals.iter().map(String::as_str)).collect();
    let row = |(at, own): (usize, &Metrics)| {
        let counts = [(at + 1) as f64, own[Metric::of(goal)], own[Metric::Tit]];
        let counts = counts.into_iter().chain(report.rivals.iter().map(|rival| rival.fixed[at]));
        counts.map(|count| ((count * 10.0).round() / 10.0).to_string()).collect()
    };
    output::table(&header, report.by_k.iter().enumerate().map(row));
    output::line("");
    for rival in &report.rivals {
        let (title, lead, low, high) = (rival.against.title(), rival.difference, rival.low, rival.high);
        output::line(format!(
            "Against {title}: {lead:+.1} bugs, as a mean over K up to 9 (95% paired bootstrap {low:+.1} to {high:+.1})."
        ));
    }
    Ok(())
}

fn to_json(metrics: &Metrics, k: usize, has_dollars: bool) -> Value {
    let mut row = json!({ "strategy": "orders", "k": k });
    Metric::VARIANTS.iter().for_each(|&metric| row[metric.to_string()] = metrics[metric].into());
    if !has_dollars {
        row[Metric::Usd.to_string()] = Value::Null;
    }
    row
}
