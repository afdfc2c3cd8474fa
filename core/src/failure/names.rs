//! Parses the names of tests and test classes, as runners print them.

pub(super) fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || "._$".contains(c)
}

/// Whether a text could be a Java name, with or without a package.
pub(super) fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(is_name_part)
}

/// Whether a name starts like a class name. It tests for "not lower case" because many scripts have no capitals.
fn starts_as_class(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_lowercase() && !c.is_numeric())
}

pub(super) fn is_class_name(text: &str) -> bool {
    is_name(text) && starts_as_class(simple_name(text))
}

/// Whether a class is named like a test, by the conventions that build tools use to find tests.
pub(super) fn is_test_class(class: &str) -> bool {
    let name = outer_class(class);
    name.starts_with("Test") || ["Test", "Tests", "TestCase", "IT", "Spec"].iter().any(|ending| name.ends_with(ending))
}

/// The simple name of the top-level class: `Cart` for `shop.Cart$Line`.
pub(crate) fn outer_class(class: &str) -> &str {
    let name = simple_name(class);
    let nested = name.char_indices().find(|&(at, c)| c == '$' && at > 0);
    nested.map_or(name, |(at, _)| &name[..at])
}

/// Splits a name into its leading class and the rest after the dot. The rest may be a sentence that contains dots.
pub(super) fn leading_class(name: &str) -> Option<(&str, &str)> {
    let dotted = &name[..name.find(|c| !is_name_part(c)).unwrap_or(name.len())];
    let dot = dotted.rmatch_indices('.').map(|(dot, _)| dot).find(|&dot| is_class_name(&dotted[..dot]))?;
    Some((&name[..dot], &name[dot + 1..]))
}

/// The class and the method of a [`Failure::test`](super::Failure::test). Either may be empty.
pub fn split_test_name(name: &str) -> (&str, &str) {
    let name = name.trim_start();
    if let Some(parts) = leading_class(name) {
        return parts;
    }
    if is_class_name(name) {
        return (name, "");
    }
    match without_parameters(name).rfind('.') {
        Some(dot) if is_name(&name[..dot]) => (&name[..dot], &name[dot + 1..]),
        _ => ("", name),
    }
}

/// A test method's name without its parameters or run label: `sum` for `sum(int)[2]`, `sum{int}[2]` or
/// `sum > no items`.
pub fn without_parameters(method: &str) -> &str {
    method.split(['(', '[', '{', '>']).next().unwrap_or(method).trim()
}

pub(super) fn test_name(class: &str, method: &str) -> String {
    match (class, method.trim_end_matches("()")) {
        (class, "") | ("", class) => class.to_string(),
        (class, method) if class == method => class.to_string(),
        (class, method) => format!("{class}.{method}"),
    }
}

/// The class and method of JUnit's `method(pkg.Class)`.
pub(super) fn described(description: &str) -> Option<(&str, &str)> {
    let (method, class) = description.strip_suffix(')')?.rsplit_once('(')?;
    is_name(class).then_some((class, method))
}

/// A class name without its package.
pub fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

#[test]
fn an_indented_test_name_splits_as_the_plain_one() {
    assert_eq!(split_test_name("  shop.CartTest.adds"), ("shop.CartTest", "adds"));
    assert_eq!(split_test_name("\t\tgröße.zählt[1]"), ("größe", "zählt[1]"));
    assert_eq!(split_test_name(" é.a"), ("é", "a"));
}
