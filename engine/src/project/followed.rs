//! Checks whether Fixpick's JVM agent saw all of a build's tests.

use std::collections::BTreeSet;

use crate::TestName;

/// Whether the agent saw every test class that the build's test reports name. The reports may leave out a class's
/// package, or give a display name or a Cucumber feature instead of the class. `paths` are all of the project's files.
pub(super) fn has_followed<'a>(
    noted: impl Iterator<Item = &'a TestName>,
    reported: impl Iterator<Item = &'a TestName>,
    paths: &[String],
    main_sources: &BTreeSet<&String>,
) -> bool {
    let noted: BTreeSet<_> = noted.map(TestName::source_ending).collect();
    let reported: BTreeSet<_> = reported.map(TestName::source_ending).collect();
    let mut unheard = reported.difference(&noted).filter(|ending| !noted.iter().any(|known| known.ends_with(*ending)));
    let is_test_class =
        |ending: &String| paths.iter().any(|path| path.ends_with(ending) && !main_sources.contains(path));
    !noted.is_empty() && !unheard.any(is_test_class)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_test_class_that_the_agent_did_not_note_shows_that_it_missed_tests() {
        let paths =
            ["src/main/java/post/Postage.java", "src/test/java/post/RunTest.java", "src/test/java/post/OtherTest.java"]
                .map(String::from);
        let follows = |noted: &[&str], reported: &str| {
            let noted: Vec<_> = noted.iter().map(|class| TestName::new(class, "runs")).collect();
            has_followed(noted.iter(), [TestName::new(reported, "runs")].iter(), &paths, &[&paths[0]].into())
        };
        for reported in ["post.RunTest", "RunTest", "Postage", "An order ships for free"] {
            assert!(follows(&["post.RunTest"], reported), "{reported}");
        }
        assert!(!follows(&["post.RunTest"], "post.OtherTest"));
        assert!(!follows(&[], "Postage"));
    }
}
