//! Groups failures that seem to have the same cause, judging only by their stack traces.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::names::is_test_class;
use super::{Failure, is_assertion, outer_class};

/// A failure's error class, and the innermost non-test class in its trace. `None` for an assertion or an unknown error.
fn cause_of(failure: &Failure) -> Option<(&str, &str)> {
    if is_assertion(&failure.error) || !failure.has_error() {
        return None;
    }
    let mut classes = failure.own_frames().map(|frame| outer_class(&frame.class));
    let thrower = classes.find(|class| !is_test_class(class) && *class != outer_class(failure.test_class()));
    Some((&failure.error, thrower.unwrap_or_default()))
}

/// Groups failures by their error and the class that threw it, largest group first. A failed assertion joins the group
/// of an exception in the same test class, if there is one. The remaining assertions form one group.
pub fn by_cause(failures: &[Failure]) -> Vec<Vec<Failure>> {
    let named: Vec<_> = failures.iter().cloned().map(Failure::named_by_trace).collect();
    let mut cause_in_class = HashMap::new();
    for failure in &named {
        if let Some(cause) = cause_of(failure) {
            cause_in_class.entry(outer_class(failure.test_class())).or_insert(cause);
        }
    }
    let (mut groups, mut numbers) = (Vec::<Vec<Failure>>::new(), HashMap::new());
    for (given, failure) in failures.iter().zip(&named) {
        let cause = cause_of(failure).or_else(|| cause_in_class.get(outer_class(failure.test_class())).copied());
        let number = *numbers.entry(cause).or_insert(groups.len());
        if number == groups.len() {
            groups.push(Vec::new());
        }
        groups[number].push(given.clone());
    }
    groups.sort_by_key(|group| Reverse(group.len()));
    groups
}
