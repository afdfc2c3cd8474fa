use std::fmt;

use fixpick_core::failure::{split_test_name, without_parameters as bare};

/// One test. It prints as `pkg.Class#method`, as fully as the runner names it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TestName {
    class: String,
    /// With its parameters or index, if it has any. Empty for a failure of the whole class.
    method: String,
}

impl TestName {
    pub(crate) fn new(class: &str, method: &str) -> Self {
        Self { class: class.into(), method: method.trim_end_matches("()").into() }
    }

    /// From `pkg.Class.method`, as runners print it.
    pub(crate) fn printed(name: &str) -> Self {
        match split_test_name(name) {
            ("", name) => Self::new(name, ""),
            (class, method) => Self::new(class, method),
        }
    }

    /// Whether the user means this test by `Class`, `Class#method` or `pkg.Class#method`, or as runners print it.
    pub(crate) fn is_meant_by(&self, typed: &str) -> bool {
        match typed.split_once('#').or(typed.split_once("::")) {
            Some((class, method)) => self.is(class, method),
            None => {
                let (class, method) = split_test_name(typed);
                self.is(typed, "") || (!class.is_empty() && self.is(class, method))
            }
        }
    }

    /// An empty `method` stands for all of the class.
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

    /// Surefire 2 reports a class whose runner throws as a test of its own provider.
    pub(crate) fn crashed_class(&self) -> Option<&str> {
        self.class.starts_with("org.apache.maven.surefire.").then_some(&self.method)
    }

    /// How the path of its source ends, if that is Java.
    pub(crate) fn source_ending(&self) -> String {
        format!("/{}.java", self.class.split('$').next().unwrap_or_default().replace('.', "/"))
    }

    /// Whether both are runs of one parameterised or repeated test.
    pub(crate) fn is_run_of_same_method(&self, other: &Self) -> bool {
        self.class == other.class && bare(&self.method) == bare(&other.method)
    }

    /// Whether it is one of the tests that a whole class, or a method with several runs, stands for.
    pub(crate) fn is_under(&self, whole: &Self) -> bool {
        let is_in_class = self.class == whole.class || self.class.starts_with(&format!("{}$", whole.class));
        if whole.method.is_empty() { is_in_class } else { self.is_run_of_same_method(whole) }
    }

    pub(crate) fn is_of_same_class(&self, other: &Self) -> bool {
        self.class == other.class
    }

    /// JUnit reports a class that it cannot load as a failed test.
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
        serializer.collect_str(self)
    }
}

/// The first few, for a message.
pub(crate) fn listed(tests: &[TestName]) -> String {
    const MOST_LISTED: usize = 3;
    let names = Vec::from_iter(tests.iter().take(MOST_LISTED).map(TestName::to_string)).join(", ");
    if tests.len() > MOST_LISTED { format!("{names} and {} more", tests.len() - MOST_LISTED) } else { names }
}
