//! Reads the output of TestNG's own reporter: `FAILED: sum`, or `FAILED CONFIGURATION: @BeforeClass setUp`.

use super::common::Recognised;
use super::common::failure;
use super::common::sections;
use crate::failure::frame::class_running;
use crate::failure::log::LogLine;
use crate::failure::names::{leading_class, test_name};
use crate::failure::trace::Trace;

const BOUNDARIES: [&str; 5] = ["FAILED", "PASSED", "SKIPPED", "RETRIED", "======="];

pub(super) fn read(lines: &[LogLine], findings: &mut Recognised) {
    let is_boundary = |line: &str| BOUNDARIES.iter().any(|start| line.starts_with(start));
    let failures = sections(lines, is_boundary).filter_map(|(line, body)| {
        let configuration = || Some(line.strip_prefix("FAILED CONFIGURATION: @")?.split_once(' ')?.1);
        let name = line.strip_prefix("FAILED: ").or_else(configuration)?;
        let mut failed = failure(name.into(), Trace::read(body));
        if let (None, Some(class)) = (leading_class(name), class_running(name, &failed.frames)) {
            failed.test = Some(test_name(class, name));
        }
        Some(failed)
    });
    findings.named.add(failures.collect());
}
