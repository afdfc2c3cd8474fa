//! A failing test with its message, as reports show it.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use fixpick_core::failure::Failure;
use fixpick_core::java::SourceFile;
use fixpick_core::text::file_name;
use regex_lite::Regex;
use serde::Serialize;

use crate::TestName;
use crate::secrets::without_keys;
use crate::workspace::COPY_PREFIX;

/// Matches the parts of a failure message that come from Fixpick's own setup: the path of a private copy of the
/// project, and the class loader details that the JVM adds to a failed cast.
static SET_UP: LazyLock<Regex> = LazyLock::new(|| {
    let (copy, loaders) =
        (format!(r"(/[\w.-]+)*/{COPY_PREFIX}\w+/copy/[^/\n]+/"), r" \([^()]* module [^()]*of loader [^()]*\)");
    Regex::new(&format!("{copy}|{loaders}")).expect("the pattern is valid")
});

/// One failing test and its error. The JSON keys are a public interface and must not change.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FailedTest {
    /// `None` if the output does not name the test.
    pub test: Option<TestName>,
    /// The class of the exception.
    pub error: String,
    pub message: String,
    /// The test's source file, and the line in it that failed.
    #[serde(skip)]
    pub place: Option<(String, usize)>,
}

impl FailedTest {
    /// Converts failures to a list sorted by test. A failure of one of `tests` uses that test's name as given there.
    pub(crate) fn all_of(failures: &[Failure], tests: &BTreeSet<TestName>, sources: &[SourceFile]) -> Vec<Self> {
        let by_printed_name: HashMap<_, _> =
            tests.iter().map(|test| (test.to_string().replace('#', "."), test)).collect();
        let mut by_file_name: HashMap<_, Vec<_>> = HashMap::new();
        sources.iter().for_each(|source| by_file_name.entry(file_name(&source.name)).or_default().push(&source.name));
        let failed_test = |failure: &Failure| {
            let named =
                |name: &String| by_printed_name.get(name).map_or_else(|| TestName::printed(name), |&test| test.clone());
            let test = failure.test.as_ref().map(named);
            let place = failure.frames.iter().filter(|frame| frame.line > 0).find_map(|frame| {
                let is_its_source = |path: &&&String| test.as_ref().is_some_and(|test| test.is_in_file(path));
                Some((by_file_name.get(frame.file.as_str())?.iter().find(is_its_source)?.to_string(), frame.line))
            });
            let message = without_keys(&SET_UP.replace_all(&failure.message, ""));
            Self { test, error: failure.error.clone(), message, place }
        };
        let mut failed: Vec<_> = failures.iter().map(failed_test).collect();
        failed.sort_by(|a, b| a.test.cmp(&b.test));
        failed.dedup();
        failed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_cast_has_the_same_message_under_any_class_loader() {
        for place in ["unnamed module of loader fixpick.ProjectLoader @1f32e575", "module shop@1.0 of loader 'app'"] {
            let message = format!("class a.B cannot be cast to class a.C (a.B and a.C are in {place})");
            let failed = FailedTest::all_of(&[Failure { message, ..Failure::default() }], &BTreeSet::new(), &[]);
            assert_eq!(failed[0].message, "class a.B cannot be cast to class a.C");
        }
    }

    #[test]
    fn a_failure_gets_its_tests_own_name_and_line_and_loses_the_path_of_the_copy() {
        let trace = "java.io.FileNotFoundException: /tmp/fixpick-copy-a1B2c3/copy/shop/prices.csv (No such file)\n\
                     \tat shop.Cart.load(Cart.java:7)\n\tat shop.CartTest.loads(CartTest.java:12)\n";
        let failure = fixpick_core::failure::parse(trace).unwrap().remove(0);
        let failure = Failure { test: Some("shop.CartTest.loads[1.5]".into()), ..failure };
        let test = TestName::new("shop.CartTest", "loads[1.5]");
        let sources = ["src/shop/Cart.java", "test/shop/CartTest.java"].map(|name| SourceFile::from_bytes(name, b""));
        let expected = FailedTest {
            test: Some(test.clone()),
            error: "java.io.FileNotFoundException".into(),
            message: "prices.csv (No such file)".into(),
            place: Some(("test/shop/CartTest.java".into(), 12)),
        };
        assert_eq!(FailedTest::all_of(&[failure], &[test].into(), &sources), [expected]);
    }
}
