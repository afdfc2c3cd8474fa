//! Reads the JUnit XML reports that Surefire, Gradle and Ant write.

use super::frame::class_running;
use super::log::lines_of;
use super::names::{is_name, test_name};
use super::thrown::Thrown;
use super::trace::{ASSERTION, Trace};
use super::{Failure, outer_class};
use crate::{Error, Result};

/// Reads the XML reports at the start of a text. Returns the failures of each report, and the remaining text.
pub(super) fn read_leading(mut text: &str) -> Result<(Vec<Vec<Failure>>, &str)> {
    let starts_with_report = |text: &str| text.starts_with('<') && text.contains("<testsuite");
    // Try the whole text as one report first, because captured test output may look like the end of a report.
    if let Some(Ok(failures)) = starts_with_report(text).then(|| read(text)) {
        return Ok((vec![failures], ""));
    }
    let mut reports = Vec::new();
    while starts_with_report(text) {
        let (report, rest) = text.split_at(end_of_report(text).unwrap_or(text.len()));
        reports.push(read(report)?);
        text = rest.trim_start().trim_start_matches('\u{feff}');
    }
    Ok((reports, text))
}

fn end_of_report(text: &str) -> Option<usize> {
    let start = text.find("<testsuite")?;
    let opening = &text[start..=start + text[start..].find('>')?];
    if opening.ends_with("/>") {
        return Some(start + opening.len());
    }
    let closing = if opening.starts_with("<testsuites") { "</testsuites>" } else { "</testsuite>" };
    Some(text.find(closing)? + closing.len())
}

fn read(xml: &str) -> Result<Vec<Failure>> {
    let document =
        crate::xml::parse(xml).map_err(|cause| Error::new(format!("{cause} Provide the whole test report.")))?;
    Ok(document.descendants().filter(|node| node.has_tag_name("testcase")).filter_map(failure_of).collect())
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum TestStatus {
    Passed,
    Failed,
    Skipped,
}

/// Each test of a report: its class, its name, and how it ended.
pub fn tests_in_report(xml: &str) -> Result<Vec<(String, String, TestStatus)>> {
    let mut tests = Vec::new();
    for case in crate::xml::parse(xml)?.descendants().filter(|node| node.has_tag_name("testcase")) {
        let has = |tag: &str| case.children().any(|child| child.has_tag_name(tag));
        let status = if has("failure") || has("error") {
            TestStatus::Failed
        } else if has("skipped") {
            TestStatus::Skipped
        } else {
            TestStatus::Passed
        };
        let [class, name] = ["classname", "name"].map(|key| case.attribute(key).unwrap_or_default().to_string());
        tests.push((class, name, status));
    }
    Ok(tests)
}

fn failure_of(case: roxmltree::Node) -> Option<Failure> {
    // Ignore flakyFailure, whose test passed in the end, and rerunFailure, which repeats the first failure.
    let element = case.children().find(|child| child.has_tag_name("error") || child.has_tag_name("failure"))?;
    let text: String = element.children().filter_map(|child| child.text()).collect();
    let lines = lines_of(if text.trim().is_empty() { element.attribute("message").unwrap_or_default() } else { &text });
    let declared = element.attribute("type").and_then(|class| class.split(':').next()).filter(|class| is_name(class));
    let first = lines.iter().find(|line| !line.text.is_empty()).and_then(|line| Thrown::parse(&line.text));
    let trace = match declared {
        Some(class) if first.is_none_or(|first| first.class != class) => {
            Trace::read_after(Thrown { class: class.into(), ..Thrown::default() }, &lines).0
        }
        _ => Trace::read(&lines),
    };
    let method = case.attribute("name").unwrap_or_default();
    let test = match case.attribute("classname") {
        // If a class cannot be set up, Ant and Surefire 2 report it as the name, with a class of their own as
        // classname.
        Some(class) if class == "junit.framework.TestSuite" || class.starts_with("org.apache.maven.surefire.") => {
            Some(method.to_string())
        }
        Some(class) if is_name(class) => Some(test_name(class, method)),
        // The classname is missing or is a display name, so take the class from the trace or from the suite.
        _ => class_running(method, trace.frames())
            .or_else(|| case.parent()?.attribute("name").filter(|suite| is_name(outer_class(suite))))
            .map(|class| test_name(class, method)),
    };
    Some(trace.into_failure(test, ASSERTION))
}
