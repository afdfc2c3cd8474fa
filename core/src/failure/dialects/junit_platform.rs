//! Reads the output of the JUnit Platform's console launcher: a display name, `MethodSource [className = …]`, and then
//! `=>` with the trace.

use super::common::Recognised;
use super::common::failure;
use crate::failure::log::LogLine;
use crate::failure::names::test_name;
use crate::failure::pattern;
use crate::failure::trace::Trace;

pattern!(SOURCE = r"^(?:Method|Class)Source \[className = '([^']+)'(?:, methodName = '(.*?)', methodParameterTypes)?");

pub(super) fn read(lines: &[LogLine], findings: &mut Recognised) {
    let is_source = |line: &LogLine| line.text.starts_with("MethodSource [") || line.text.starts_with("ClassSource [");
    let starts: Vec<_> = (0..lines.len()).filter(|&index| is_source(&lines[index])).collect();
    let failures = starts.iter().enumerate().filter_map(|(number, &start)| {
        let found = SOURCE.captures(&lines[start].text)?;
        let method = found.get(2).map_or("", |method| method.as_str());
        let display_name = start.checked_sub(1).map_or("", |above| &lines[above].text);
        let body = &lines[start + 1..starts.get(number + 1).copied().unwrap_or(lines.len())];
        Some(failure(test_name(&found[1], &with_run(method, display_name)), Trace::read(body)))
    });
    findings.named.add(failures.collect());
}

/// Appends the run's label to the name of a parameterised or repeated test. Only the display name has that label, as in
/// `JUnit Jupiter:CartTest:sum(int):[2] 4`.
fn with_run(method: &str, display_name: &str) -> String {
    let after_method = if method.is_empty() { None } else { display_name.split_once(&format!(":{method}")) };
    match after_method.and_then(|(_, rest)| rest.split_once(':')) {
        Some((_, run)) => format!("{method} > {run}"),
        None => method.to_string(),
    }
}
