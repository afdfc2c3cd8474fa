//! Converts the test names that Surefire prints to the form `pkg.Class.method`.

use crate::failure::frame::class_running;
use crate::failure::names::{described, is_class_name, is_test_class, leading_class, test_name};
use crate::failure::{Frame, outer_class};

/// Builds a full test name from `pkg.Class.method`, `method(pkg.Class)`, a class alone, or JUnit 5's bare method name.
/// A missing class is taken from the frames or the suite.
pub(super) fn full_name(name: &str, suite: &str, frames: &[Frame]) -> String {
    // The parentheses may contain a parameter's type instead of the test's class.
    let is_own_class = |class: &str| class == suite || class.contains('.') || is_test_class(class);
    if let Some((class, method)) = described(name).filter(|(class, _)| is_own_class(class)) {
        let method = method.strip_prefix(&format!("{class}.")).unwrap_or(method);
        if leading_class(method).is_none() {
            return test_name(class, method);
        }
    }
    if let Some((class, method)) = leading_class(name) {
        return test_name(class, method);
    }
    if is_class_name(name) && is_own_class(name) {
        return name.to_string();
    }
    // An inherited test's frame is in the base class, so accept only classes that belong to the running suite.
    let is_of_suite = |class: &&str| suite.is_empty() || outer_class(class) == outer_class(suite);
    let mut classes = frames.iter().rev().filter(|frame| !frame.is_library()).map(|frame| frame.class.as_str());
    let class = class_running(name, frames).filter(is_of_suite).or_else(|| classes.find(is_of_suite));
    test_name(class.unwrap_or(suite), name)
}
