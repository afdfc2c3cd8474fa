//! Readers for the console formats of test runners and build tools, one module for each. To add a format, write its
//! `read` function and list it in `DIALECTS`.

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

pub(super) use common::Recognised;

use super::log::LogLine;

/// All the readers. Each gets every line and picks out those in its format. If two report the same failure, the earlier
/// reader's test name is kept, unless only the later one has the package.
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
