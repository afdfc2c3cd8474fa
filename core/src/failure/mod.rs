//! Parses test output into failed tests, error classes and stack frames.

mod causes;
mod compared;
mod console;
mod dialects;
mod errors;
mod frame;
mod log;
mod merge;
mod names;
mod places;
mod reading;
mod thrown;
mod trace;
mod unnamed;
mod xml_report;

pub use causes::by_cause;
pub(crate) use errors::is_known;
pub use errors::{is_assertion, known_errors, qualify};
pub use frame::Frame;
pub(crate) use merge::merged;
pub(crate) use names::outer_class;
pub use names::{simple_name, split_test_name, without_parameters};
pub use places::{lead_failure, lines_in};
pub use reading::{Reading, joined_outputs, reports_among};
use serde::{Deserialize, Serialize};
pub use thrown::typed_errors;
pub(crate) use unnamed::traces_in;
pub use xml_report::{TestStatus, tests_in_report};

use crate::error::Result;

/// The placeholder for when the output names no error class, as with bare frames or a crashed JVM.
const UNKNOWN_ERROR: &str = "java.lang.Throwable";

/// Declares a static regular expression that is compiled on first use.
macro_rules! pattern {
    ($name:ident = $text:expr) => {
        static $name: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($text).expect("a fixed pattern"));
    };
}
use pattern;

/// One failed test.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// `Class.method`, as fully as the output names it, or the class alone if its set-up failed.
    pub test: Option<String>,
    /// The class of the error that was thrown.
    pub error: String,
    pub message: String,
    /// The stack frames, innermost first, followed by the frames of the error's causes.
    pub frames: Vec<Frame>,
}

impl Failure {
    /// Whether the output says what was thrown.
    pub fn has_error(&self) -> bool {
        self.error != UNKNOWN_ERROR
    }

    /// Fills in a missing test name from the outermost test method in the trace.
    pub fn named_by_trace(mut self) -> Self {
        let frame = self.frames.iter().rfind(|frame| frame.is_in_test());
        self.test = self.test.or(frame.map(|frame| names::test_name(&frame.class, frame.written_method())));
        self
    }

    /// The class of the failed test. Empty if the output does not name it.
    pub(crate) fn test_class(&self) -> &str {
        split_test_name(self.test.as_deref().unwrap_or_default()).0
    }

    /// The frames outside the JDK and the test frameworks.
    pub(crate) fn own_frames(&self) -> impl DoubleEndedIterator<Item = &Frame> {
        self.frames.iter().filter(|frame| !frame.is_library())
    }
}

/// Reads the output of JUnit, TestNG, Spock, Maven, Gradle, Ant, an IDE or Defects4J, or a bare class name.
pub fn parse(output: &str) -> Result<Vec<Failure>> {
    Ok(Reading::of(output)?.failures)
}

/// The class that each failure threw, where that is known.
pub fn error_classes(failures: &[Failure]) -> Vec<String> {
    failures.iter().filter(|failure| failure.has_error()).map(|failure| failure.error.clone()).collect()
}

/// A warning that says how to get full traces, if a runner seems to have trimmed one to the frames of its test class.
pub fn about_trimmed_traces(failures: &[Failure]) -> Option<String> {
    let is_trimmed = |failure: &Failure| {
        let class = outer_class(failure.test_class());
        let is_in_test = |frame: &Frame| frame.method.is_empty() || outer_class(&frame.class) == class;
        !is_assertion(&failure.error) && !failure.frames.is_empty() && failure.frames.iter().all(is_in_test)
    };
    let warning = "A trace seems trimmed to the test class, so it does not show where the error was thrown. Run Maven \
                   with -DtrimStackTrace=false and use its whole output, or use Gradle's build/test-results folder.";
    failures.iter().any(is_trimmed).then(|| warning.into())
}
