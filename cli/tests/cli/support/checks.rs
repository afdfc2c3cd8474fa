//! Assertions on text and JSON, which show the whole value when they fail.

use std::collections::BTreeSet;

use regex_lite::Regex;
use serde_json::{Value, json};

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is missing from:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} should not be in:\n{text}");
}

#[track_caller]
pub fn assert_matches(text: &str, pattern: &str) {
    assert!(is_match(text, pattern), "nothing matches /{pattern}/ in:\n{text}");
}

pub fn is_match(text: &str, pattern: &str) -> bool {
    Regex::new(pattern).unwrap().is_match(text)
}

/// Compares JSON with a pattern. Objects may have more keys than the pattern, but arrays must be as long.
/// Numbers may differ by a rounding error, and `containing` or `matching` can stand for a string.
#[track_caller]
pub fn assert_like(actual: &Value, pattern: Value) {
    assert!(is_like(actual, &pattern), "expected something like {pattern:#}\nbut got {actual:#}");
}

/// In a pattern of `assert_like`: any string that contains this.
pub fn containing(part: &str) -> Value {
    matching(&regex_lite::escape(part))
}

/// In a pattern of `assert_like`: any string in which this regular expression matches.
pub fn matching(pattern: &str) -> Value {
    json!({ "$matching": pattern })
}

fn is_like(actual: &Value, pattern: &Value) -> bool {
    if let Some(pattern) = pattern["$matching"].as_str() {
        return actual.as_str().is_some_and(|text| is_match(text, pattern));
    }
    match (actual, pattern) {
        (Value::Object(actual), Value::Object(pattern)) => {
            pattern.iter().all(|(key, pattern)| actual.get(key).is_some_and(|actual| is_like(actual, pattern)))
        }
        (Value::Array(actual), Value::Array(pattern)) => {
            actual.len() == pattern.len()
                && actual.iter().zip(pattern).all(|(actual, pattern)| is_like(actual, pattern))
        }
        (Value::Number(_), Value::Number(_)) => (actual.number() - pattern.number()).abs() < 1e-9,
        _ => actual == pattern,
    }
}

#[track_caller]
pub fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("not JSON ({error}):\n{text}"))
}

/// Reads JSON that must have a certain type, so that a missing key fails the test and is not taken for null.
pub trait Typed {
    fn text(&self) -> &str;
    fn number(&self) -> f64;
    fn items(&self) -> &[Value];
    /// An object's keys, sorted.
    fn keys(&self) -> Vec<&str>;
    /// An array of strings.
    fn texts(&self) -> Vec<&str>;
    /// One string from each object of an array.
    fn texts_of(&self, key: &str) -> Vec<&str>;
    /// The first object of an array that has this value under this key.
    fn item_with(&self, key: &str, value: impl Into<Value>) -> &Value;
}

impl Typed for Value {
    #[track_caller]
    fn text(&self) -> &str {
        let Some(text) = self.as_str() else { panic!("not a string: {self:#}") };
        text
    }

    #[track_caller]
    fn number(&self) -> f64 {
        let Some(number) = self.as_f64() else { panic!("not a number: {self:#}") };
        number
    }

    #[track_caller]
    fn items(&self) -> &[Value] {
        let Some(items) = self.as_array() else { panic!("not an array: {self:#}") };
        items
    }

    #[track_caller]
    fn keys(&self) -> Vec<&str> {
        let Some(object) = self.as_object() else { panic!("not an object: {self:#}") };
        object.keys().map(String::as_str).collect::<BTreeSet<_>>().into_iter().collect()
    }

    #[track_caller]
    fn texts(&self) -> Vec<&str> {
        self.items().iter().map(Typed::text).collect()
    }

    #[track_caller]
    fn texts_of(&self, key: &str) -> Vec<&str> {
        self.items().iter().map(|item| item[key].text()).collect()
    }

    #[track_caller]
    fn item_with(&self, key: &str, value: impl Into<Value>) -> &Value {
        let value = value.into();
        let Some(item) = self.items().iter().find(|item| item[key] == value) else {
            panic!("no {key} is {value} in {self:#}")
        };
        item
    }
}

pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}
