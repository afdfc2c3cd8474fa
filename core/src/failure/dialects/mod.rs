//! One file for each way of printing test results. To add one, write its `read` and list it here.

mod ant;
mod common;
mod counts;
mod defects4j;
mod gradle;
mod javac;
mod junit;
mod junit_platform;
mod surefire;
mod surefire_names;
mod surefire_summary;
mod test_logger;
mod testng;

use super::log::LogLine;
pub(super) use common::Recognised;

/// Each sees all the lines, and picks out its own. Where two tell of one failure, the first one's name stands.
pub(super) const DIALECTS: [fn(&[LogLine], &mut Recognised); 10] = [
    surefire::read,
    gradle::read,
    test_logger::read,
    ant::read,
    junit::read,
    junit_platform::read,
    testng::read,
    defects4j::read,
    javac::read,
    counts::read,
];
