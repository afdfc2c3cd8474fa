//! Reads the output of the JUnit 3 and 4 text runners: `1) sum(shop.CartTest)`, or the class alone if its set-up
//! failed.

use super::common::Recognised;
use super::common::failure;
use super::common::sections;
use crate::failure::log::LogLine;
use crate::failure::names::{is_class_name, is_test_class, test_name};
use crate::failure::pattern;
use crate::failure::thrown::{Thrown, is_throwable};
use crate::failure::trace::Trace;

// JUnit 3 prints the error right after the class.
pattern!(DESCRIPTION = r"^(\S.*?)\(([^\s()]+)\) ?((?:[\w$]+\.)+[A-Z][\w$]*(?::.*)?)?$");

pub(super) fn read(lines: &[LogLine], findings: &mut Recognised) {
    let is_boundary = |line: &str| heading(line).is_some() || line == "FAILURES!!!" || line.starts_with("There w");
    let failures = sections(lines, is_boundary).filter_map(|(line, body)| {
        let (test, error) = heading(line)?;
        let (trace, _) = Trace::read_after(Thrown::parse(error).unwrap_or_default(), body);
        Some(failure(test, trace))
    });
    findings.named.add(failures.collect());
}

/// Parses a numbered failure heading into the test's name and any error that follows on the same line.
fn heading(line: &str) -> Option<(String, &str)> {
    let (number, rest) = line.split_once(") ")?;
    number.parse::<u32>().ok()?;
    // Guice and AssertJ number the parts of their messages too.
    let is_test =
        |class: &str| is_class_name(class) && !is_throwable(class) && (class.contains('.') || is_test_class(class));
    if is_test(rest) {
        return Some((rest.to_string(), ""));
    }
    let found = DESCRIPTION.captures(rest).filter(|found| is_class_name(&found[2]) && !is_throwable(&found[2]))?;
    Some((test_name(&found[2], &found[1]), found.get(3).map_or("", |error| error.as_str())))
}
