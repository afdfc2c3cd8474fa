//! Reads the output of Maven Surefire and Failsafe 2 and 3: `shop.CartTest.sum -- Time elapsed: 0.1 s <<< ERROR!`

use std::collections::HashSet;

use super::common::Recognised;
use super::common::failure;
use super::common::sections;
use super::surefire_names::full_name;
use super::surefire_summary::Summary;
use crate::failure::log::LogLine;
use crate::failure::merge::plain_name;
use crate::failure::names::is_class_name;
use crate::failure::trace::Trace;
use crate::failure::{Failure, UNKNOWN_ERROR};

pub(super) fn read(lines: &[LogLine], findings: &mut Recognised) {
    let summary = Summary::read(lines);
    let is_boundary = |line: &str| {
        heading(line).is_some() || ["Running ", "Tests run:", "Results"].iter().any(|start| line.starts_with(start))
    };
    let (mut failures, mut seen, mut suite) = (Vec::new(), HashSet::new(), "");
    for (line, body) in sections(lines, is_boundary) {
        if let Some(class) = line.strip_prefix("Running ").or_else(|| Some(line.split_once("- in ")?.1)) {
            suite = if is_class_name(class) && class != "TestSuite" { class } else { "" };
        } else if let Some(name) = heading(line) {
            let trace = Trace::read(body);
            let test = full_name(name, suite, trace.frames());
            // A rerun repeats the heading.
            if !summary.flaky.contains(&plain_name(&test)) && seen.insert(test.clone()) {
                failures.push(failure(test, trace));
            }
        }
    }
    // The summary has less detail, so use it only if some of the traces above it are missing.
    let has_all_traces = failures.len() >= summary.failures.len();
    findings.named.add(failures);
    if !has_all_traces {
        findings.named.add(summary.failures);
    }
    read_crash(lines, findings);
    let last_word = lines.iter().rfind(|line| line.text.starts_with("Running ") || line.text.starts_with("Tests run:"));
    let running = last_word.and_then(|line| line.text.strip_prefix("Running "));
    findings.unfinished = running.filter(|class| is_class_name(class)).map(String::from);
}

fn heading(line: &str) -> Option<&str> {
    let (start, _) = line.rsplit_once("<<< ").filter(|(_, end)| end.starts_with("ERROR") || end.starts_with("FAIL"))?;
    let name = start.split("Time elapsed").next()?.trim_end().trim_end_matches(" --");
    (!line.starts_with("Tests run:")).then_some(name)
}

fn read_crash(lines: &[LogLine], findings: &mut Recognised) {
    let is_crash = |line: &LogLine| line.text.contains("VM terminated without properly saying goodbye");
    let list = lines.iter().position(|line| line.text == "Crashed tests:");
    let listed = list.map_or(&[][..], |list| &lines[list + 1..]).iter().map(|line| line.text.as_str());
    let classes: Vec<_> = listed.take_while(|class| is_class_name(class)).collect();
    if !classes.is_empty() {
        findings.crash = Some(format!("in {}", classes.join(", ")));
        let crashed =
            |class: &str| Failure { test: Some(class.into()), error: UNKNOWN_ERROR.into(), ..Failure::default() };
        findings.named.add(classes.into_iter().map(crashed).collect());
    } else if lines.iter().any(is_crash) {
        findings.crash = Some("Surefire's forked VM".into());
    }
}
