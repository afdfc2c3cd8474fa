//! Finds the test classes whose methods may depend on each other, so that a method cannot safely run alone.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use fixpick_core::change::Tree;
use fixpick_core::text::decode;
use regex_lite::Regex;

use crate::suite::{Suite, TestStatus};
use crate::workspace::Snapshot;

/// The test classes whose methods may depend on their order, each as the end of its source file's path.
pub(super) struct OrderedClasses(HashSet<String>);

/// Whether a test source sets a test order, shares one instance between tests, or has a static variable or collection.
fn shares_state(source: &str) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        let order = r"TestMethodOrder|FixMethodOrder|TestClassOrder|PER_CLASS";
        let collection = r"static [^=;(){}]*= *new (\w*(List|Map|Set|Deque)|Atomic\w+|StringBuilder)\b";
        Regex::new(&format!("{order}|{collection}")).expect("a fixed pattern")
    });
    let is_static_variable = |line: &str| {
        let declaration = line.split_once(['=', ';']).map_or("", |(declaration, _)| declaration);
        let has = |word| declaration.split_whitespace().any(|other| other == word);
        has("static") && !has("final") && !has("import") && !declaration.contains('(')
    };
    SIGNS.is_match(source) || source.lines().any(is_static_variable)
}

impl OrderedClasses {
    /// Finds the order-dependent classes. `endings` has the end of the source path of every test class.
    pub fn among(mut endings: HashSet<String>, project: &Snapshot) -> Self {
        endings.retain(|ending| {
            let mut sources = project.paths().iter().filter(|path| path.ends_with(ending));
            sources.any(|path| shares_state(&decode(&project.read(path).unwrap_or_default())))
        });
        Self(endings)
    }

    /// The given tests, plus the earlier tests of their classes where these depend on order. The result is in the
    /// build's order.
    pub fn with_earlier_tests(&self, tests: &[usize], suite: &Suite) -> BTreeSet<usize> {
        let mut all: BTreeSet<_> = tests.iter().copied().collect();
        let mut begun = HashSet::new();
        for test in all.clone().into_iter().rev() {
            let (fork, ending) = (suite.tests[test].fork, suite.tests[test].name.source_ending());
            if self.0.contains(&ending) && begun.insert((fork, ending.clone())) {
                all.extend((0..test).filter(|&earlier| {
                    let earlier = &suite.tests[earlier];
                    earlier.fork == fork
                        && earlier.status != TestStatus::Skipped
                        && earlier.name.source_ending() == ending
                }));
            }
        }
        all
    }
}

#[test]
fn only_state_that_outlasts_a_test_counts() {
    for shared in
        ["private static int count;", "static final List<String> seen = new ArrayList<>();", "@FixMethodOrder"]
    {
        assert!(shares_state(shared), "{shared}");
    }
    for own in ["import static a.B.c;", "static final int MOST = 3;", "static int two() { return 2; }", "int count;"] {
        assert!(!shares_state(own), "{own}");
    }
}
