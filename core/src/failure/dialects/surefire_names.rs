//! A test's name as Surefire prints it.

use crate::failure::frame::class_running;
use crate::failure::names::{described, is_class_name, is_test_class, leading_class, test_name};
use crate::failure::{Frame, outer_class};

/// From `pkg.Class.method`, `method(pkg.Class)`, the class alone, or JUnit 5's method alone.
pub(super) fn full_name(name: &str, suite: &str, frames: &[Frame]) -> String {
    // Parentheses may hold a parameter's type too.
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
    // An inherited test's frame is in another class than its own.
    let is_of_suite = |class: &&str| suite.is_empty() || outer_class(class) == outer_class(suite);
    let mut classes = frames.iter().rev().filter(|frame| !frame.is_library()).map(|frame| frame.class.as_str());
    let class = class_running(name, frames).filter(is_of_suite).or_else(|| classes.find(is_of_suite));
    test_name(class.unwrap_or(suite), name)
}
