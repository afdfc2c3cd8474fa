//! Locating from files that the user brings, without running anything.

use std::path::PathBuf;

use anyhow::Result;
use fixpick_core::case::FailedTest;
use fixpick_core::failure::{Failure, by_cause, simple_name};
use fixpick_core::java::SourceFile;
use fixpick_core::limits;
use fixpick_core::locate::{Model, locate};
use fixpick_core::text::counted;
use fixpick_engine::locate::{Clues, signals};
use fixpick_engine::{Monitor, inputs};
use serde_json::json;

use super::Arguments;
use crate::case::CaseOrigin;
use crate::progress::{Following, Reporter};
use crate::suspects::Suspect;
use crate::{files, output, suspects};

/// The sources are weighed anew for each.
const MOST_GROUPS: usize = 5;

pub fn run(arguments: &Arguments, top: usize, json: bool) -> Result<()> {
    let reporter = Reporter::new(Following::Patches);
    let monitor = &reporter.monitor;
    let roots = if arguments.source.is_empty() { std::slice::from_ref(&arguments.project) } else { &arguments.source };
    let (sources, report) = (inputs::read_sources(roots, monitor)?, files::read_report(arguments.report.as_deref())?);
    let failures = read_failures(arguments, &report, monitor)?;

    let mut groups = Vec::new();
    for failures in in_groups(failures, arguments, monitor) {
        let clues = Clues::new(&arguments.coverage, &failures, &report).about(&arguments.target);
        let signals = signals(&sources, clues, arguments.formula, monitor)?;
        let located = locate(&signals, &sources, arguments.fusion, &arguments.without);
        located.warnings.iter().for_each(|warning| monitor.warn(warning));
        groups.push((clues.failures()?, suspects::with_code(located.lines, &sources)));
    }
    let case_written = arguments.case.path.as_ref().map_or(Ok(()), |path| {
        let read = |name: &str| bytes_of(name, roots, &sources);
        let draft = arguments.draft(CaseOrigin::Files(&read), &report, &reporter);
        draft.write_located(path, groups.iter().map(|(failures, lines)| (failures.clone(), &lines[..])))
    });
    groups.iter_mut().for_each(|(_, lines)| lines.truncate(top));
    if json {
        let group = |(failures, lines): &(Vec<Failure>, _)| json!({ "targets": Vec::from_iter(failures.iter().filter_map(as_target)), "lines": lines });
        output::json(&json!({
            "lines": Vec::from_iter(suspects::merged(groups.iter().map(|(_, lines)| lines)).into_iter().take(top)),
            "groups": Vec::from_iter(groups.iter().map(group)),
            "fusion": arguments.fusion.unwrap_or(Model::shipped().default), "warnings": reporter.warnings(),
        }));
        return case_written;
    }
    let baseline =
        if arguments.coverage.is_empty() { ">Trace alone".into() } else { format!(">Plain {}", arguments.formula) };
    for (index, (failures, lines)) in groups.iter().enumerate() {
        if groups.len() > 1 {
            output::line(format!("{}Failing: {}", if index > 0 { "\n" } else { "" }, described(failures)));
        }
        print_with_shares(lines, &baseline);
    }
    case_written
}

/// A file from a zip has only its text.
fn bytes_of(name: &str, roots: &[PathBuf], sources: &[SourceFile]) -> Option<Vec<u8>> {
    let path = if let [only] = roots { only.join(name) } else { name.into() };
    let text = || sources.iter().find(|source| source.name == name).map(|source| source.text.clone().into_bytes());
    files::read(&path, limits::SOURCE).ok().or_else(text)
}

/// Coverage or a report can do without them.
fn read_failures(arguments: &Arguments, report: &str, monitor: &Monitor) -> Result<Vec<Failure>> {
    inputs::check_exist(&arguments.failure)?;
    match inputs::read_failures(&arguments.failure, monitor) {
        Err(error) if !arguments.coverage.is_empty() || !report.trim().is_empty() => {
            monitor.warn(&format!("Skipped {error}"));
            Ok(Vec::new())
        }
        read => Ok(read?),
    }
}

/// Coverage ties failures together better than traces do, so with it they stay one group.
fn in_groups(failures: Vec<Failure>, arguments: &Arguments, monitor: &Monitor) -> Vec<Vec<Failure>> {
    let mut groups = by_cause(&failures);
    if groups.len() < 2 || !arguments.target.is_empty() {
        return vec![failures];
    }
    let largest = Vec::from_iter(groups.iter().take(MOST_GROUPS).map(|group| described(group))).join("; ");
    monitor.warn(&format!(
        "the failing tests seem to have unrelated causes, in {} groups: {largest}{}. --target picks tests yourself.",
        groups.len(),
        if groups.len() > MOST_GROUPS { "; and smaller ones" } else { "" }
    ));
    if !arguments.coverage.is_empty() {
        return vec![failures];
    }
    if groups.len() > MOST_GROUPS {
        let rest = groups.split_off(MOST_GROUPS - 1).concat();
        groups.push(rest);
    }
    groups
}

/// As --target takes it.
fn as_target(failure: &Failure) -> Option<String> {
    let failure = failure.clone().named_by_trace();
    failure.test.is_some().then(|| FailedTest::from(&failure).test)
}

fn described(group: &[Failure]) -> String {
    let (name, error) = (as_target(&group[0]).unwrap_or("a trace".into()), simple_name(&group[0].error));
    match group.len() - 1 {
        0 => format!("{name} ({error})"),
        more => format!("{name} ({error}) and {}", counted(more, "more test")),
    }
}

fn print_with_shares(suspects: &[Suspect], baseline: &str) {
    let rows = suspects.iter().zip(1..).map(|(suspect, number)| {
        let line = &suspect.place;
        let start = [number.to_string(), format!("{}:{}", line.file, line.line), format!("{:.3}", line.score)];
        let shares = line.shares.map(|share| format!("{:.0}%", share * 100.0));
        start.into_iter().chain(shares).chain([format!("{:.3}", line.baseline), suspect.short_code()]).collect()
    });
    output::table(&[">#", "Line", ">Score", ">Execution", ">Structure", ">Meaning", baseline, "Code"], rows);
}
