//! Reads Defects4J's output: `--- shop.CartTest::sum` in its files of failing tests, and `- shop.CartTest::sum` from
//! `defects4j info`.

use super::common::Recognised;
use super::common::failure;
use super::common::sections;
use crate::failure::log::LogLine;
use crate::failure::names::{is_class_name, is_name, test_name};
use crate::failure::trace::Trace;

pub(super) fn read(lines: &[LogLine], findings: &mut Recognised) {
    let failures = sections(lines, |line| heading(line).is_some() || line.starts_with("-------"));
    let failures = failures.filter_map(|(line, body)| {
        // `defects4j test` lists the names alone.
        let is_bare_name = line.starts_with("- ") && !body.first().is_some_and(|next| next.text.starts_with("-->"));
        if is_bare_name {
            return None;
        }
        Some(failure(heading(line)?, Trace::read(body)))
    });
    findings.named.add(failures.collect());
}

fn heading(line: &str) -> Option<String> {
    let name = line.strip_prefix("--- ").or_else(|| line.strip_prefix("- "))?;
    match name.split_once("::") {
        Some((class, method)) => is_name(class).then(|| test_name(class, method)),
        None => (line.starts_with("--- ") && is_class_name(name)).then(|| name.to_string()),
    }
}
