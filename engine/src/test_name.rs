//! The name of one test, and how names from different runners and runs are matched.

use std::fmt;

use fixpick_core::failure::{split_test_name, without_parameters as bare};

/// One test. It prints as `pkg.Class#method`, as fully as the runner names it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Deserialize)]
pub struct TestName {
    class: String,
    /// The method name, with its parameters or index if it has any. Empty for a failure of the whole class.
    method: String,
}

impl TestName {
    /// Whether this test is one of the targets that the user typed. If they typed none, every test is.
    pub(crate) fn is_among(&self, typed_targets: &[String]) -> bool {
        typed_targets.is_empty() || typed_targets.iter().any(|typed| self.is_meant_by(typed))
    }

    pub(crate) fn new(class: &str, method: &str) -> Self {
        Self { class: class.into(), method: method.trim_end_matches("()").into() }
    }

    /// Parses `pkg.Class.method`, as test runners print it.
    pub(crate) fn printed(name: &str) -> Self {
        match split_test_name(name) {
            ("", name) => Self::new(name, ""),
            (class, method) => Self::new(class, method),
        }
    }

    /// Whether `typed` refers to this test. It may be `Class`, `Class#method`, `pkg.Class#method` or a name as test
    /// runners print it.
    pub(crate) fn is_meant_by(&self, typed: &str) -> bool {
        match typed.split_once('#').or(typed.split_once("::")) {
            Some((class, method)) => self.is(class, method),
            None => {
                let (class, method) = split_test_name(typed);
                self.is(typed, "") || (!class.is_empty() && self.is(class, method))
            }
        }
    }

    /// Whether this test has the given class and method. An empty `method` matches every test of the class.
    fn is(&self, class: &str, method: &str) -> bool {
        let ends_with = |long: &str, short: &str| long == short || long.ends_with(&format!(".{short}"));
        // Some runners leave the package out, and a nested class's tests belong to the class around it.
        let outer = self.class.split('$').next().unwrap_or(&self.class);
        let dotted = self.class.replace('$', ".");
        let is_class =
            [self.class.as_str(), outer, &dotted].iter().any(|own| ends_with(own, class) || ends_with(class, own));
        is_class && (method.is_empty() || method == self.method || method == bare(&self.method))
    }

    pub(crate) fn class(&self) -> &str {
        &self.class
    }

    /// The class whose test runner crashed, if this name stands for such a crash. Surefire 2 reports the crash as a
    /// test of its own provider class.
    pub(crate) fn crashed_class(&self) -> Option<&str> {
        self.class.starts_with("org.apache.maven.surefire.").then_some(&self.method)
    }

    /// The expected ending of the path of the test's Java source, such as `/shop/CartTest.java`.
    pub(crate) fn source_ending(&self) -> String {
        format!("/{}.java", self.class.split('$').next().unwrap_or_default().replace('.', "/"))
    }

    /// Whether the file at `path` may be this test's source.
    pub(crate) fn is_in_file(&self, path: &str) -> bool {
        let ending = self.source_ending();
        path.ends_with(&ending) || path == &ending[1..]
    }

    /// Whether both are runs of one parameterised or repeated test.
    pub(crate) fn is_run_of_same_method(&self, other: &Self) -> bool {
        self.class == other.class && bare(&self.method) == bare(&other.method)
    }

    /// Whether this test belongs to `whole`, which is either a whole class or a method that runs several times.
    pub(crate) fn is_under(&self, whole: &Self) -> bool {
        let is_in_class = self.class == whole.class || self.class.starts_with(&format!("{}$", whole.class));
        if whole.method.is_empty() { is_in_class } else { self.is_run_of_same_method(whole) }
    }

    pub(crate) fn is_of_same_class(&self, other: &Self) -> bool {
        self.class == other.class
    }

    /// Whether this name stands for a failure of the whole class, as when the class's setup throws.
    pub(crate) fn stands_for_class(&self) -> bool {
        self.is_set_up_error()
            || ["", "classMethod", "executionError", self.class.as_str()].contains(&self.method.as_str())
    }

    pub(crate) fn whole_class(&self) -> Self {
        Self::new(&self.class, "")
    }

    /// The name without what may differ from run to run: its parameters, and any word with a digit, such as a hash.
    pub(crate) fn without_varying_parts(&self) -> Self {
        let words = bare(&self.method).split(|c: char| !c.is_alphanumeric());
        let steady: Vec<_> = words.filter(|word| !word.contains(|c: char| c.is_ascii_digit())).collect();
        Self::new(&self.class, &steady.join(" "))
    }

    /// Whether this is `initializationError`, the failed test that JUnit reports for a class that it cannot load.
    pub(crate) fn is_set_up_error(&self) -> bool {
        self.method == "initializationError"
    }
}

impl fmt::Display for TestName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.method.is_empty() { f.write_str(&self.class) } else { write!(f, "{}#{}", self.class, self.method) }
    }
}

impl serde::Serialize for TestName {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // The cache's binary format stores class and method separately, because either may contain a `#`.
        match serializer.is_human_readable() {
            true => serializer.collect_str(self),
            false => (&self.class, &self.method).serialize(serializer),
        }
    }
}

/// Lists the first three names for a message, and counts the rest.
pub(crate) fn listed(tests: impl IntoIterator<Item = impl fmt::Display>) -> String {
    listed_up_to(3, ", ", tests)
}

/// Lists up to `most` names, and counts the rest, as in `a, b and 3 more`.
pub fn listed_up_to(most: usize, separator: &str, tests: impl IntoIterator<Item = impl fmt::Display>) -> String {
    let mut tests = tests.into_iter();
    let names: Vec<_> = tests.by_ref().take(most).map(|name| name.to_string()).collect();
    match tests.count() {
        0 => names.join(separator),
        more => format!("{} and {more} more", names.join(separator)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_may_be_typed_more_or_less_fully() {
        let test = TestName::new("shop.CartTest$WhenEmpty", "totals(int)[2]");
        for typed in ["CartTest", "shop.CartTest#totals", "CartTest.WhenEmpty", "CartTest$WhenEmpty::totals(int)[2]"] {
            assert!(test.is_meant_by(typed), "{typed}");
        }
        for typed in ["Test", "other.CartTest", "CartTest#total", "CartTest#totals(int)[1]"] {
            assert!(!test.is_meant_by(typed), "{typed}");
        }
    }

    #[test]
    fn a_long_list_is_cut_and_counted() {
        let tests = ["a", "b", "c"].map(|method| TestName::new("T", method));
        assert_eq!(listed_up_to(3, ", ", &tests), "T#a, T#b, T#c");
        assert_eq!(listed_up_to(1, ", ", &tests), "T#a and 2 more");
    }
}
