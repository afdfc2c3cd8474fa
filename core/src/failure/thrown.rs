//! Parses the line that names a throwable in a stack trace, such as `java.io.IOException: message`.

use super::names::{is_class_name, is_name_part};
use super::{Frame, is_assertion, qualify};

/// Assertion errors that print no class name, as pairs of the start of the message and the class.
const CLASSLESS: [(&str, &str); 7] = [
    ("Wanted but not invoked", "org.mockito.exceptions.verification.WantedButNotInvoked"),
    ("Argument(s) are different", "org.mockito.exceptions.verification.ArgumentsAreDifferent"),
    ("Condition not satisfied", "org.spockframework.runtime.ConditionNotSatisfiedError"),
    ("Condition failed with Exception", "org.spockframework.runtime.ConditionFailedWithExceptionError"),
    ("Expected exception of type '", "org.spockframework.runtime.WrongExceptionThrownError"),
    ("Expected no exception", "org.spockframework.runtime.UnallowedExceptionThrownError"),
    ("value of", "com.google.common.truth.AssertionErrorWithFacts"),
];

/// One throwable in a stack trace, without its causes.
#[derive(Default)]
pub(super) struct Thrown {
    /// The throwable's class. Empty if it was not printed.
    pub class: String,
    pub message: String,
    pub frames: Vec<Frame>,
}

/// The text after `Caused by:`, `Suppressed:` or Logback's `Wrapped by:`, if the line starts with one of them.
pub(super) fn after_cause(line: &str) -> Option<&str> {
    ["Caused by:", "Suppressed:", "Wrapped by:"].iter().find_map(|lead| line.strip_prefix(lead)).map(str::trim_start)
}

/// Strips what the JVM and test runners print before an error class, such as `Exception in thread "main"`.
pub(super) fn without_lead(line: &str) -> &str {
    let after_thread = || line.strip_prefix("Exception in thread ")?.get(1..)?.split_once(['"', '”']);
    let after_arrow = || line.strip_prefix("=>").or_else(|| line.strip_prefix("-->"));
    after_cause(line).or_else(after_arrow).or_else(|| Some(after_thread()?.1)).unwrap_or(line).trim_start()
}

/// Whether a class is a throwable, judging by its name alone.
pub(super) fn is_throwable(class: &str) -> bool {
    let outer = class.trim_end_matches(|c: char| c.is_ascii_digit() || c == '$');
    let has_ending = ["Exception", "Error", "Failure", "Throwable"].iter().any(|ending| outer.ends_with(ending));
    is_class_name(class) && (has_ending || is_assertion(class))
}

/// The first throwable class that a text names. A qualified name is preferred over a simple one.
pub(super) fn throwable_in(text: &str) -> Option<String> {
    let words = || text.split(|c| !is_name_part(c)).map(|word| word.trim_matches('.'));
    let is_only_a_word = |word: &&str| ["Exception", "Error", "Failure", "Throwable"].contains(word);
    let mut classes = words().filter(|word| is_throwable(word) && !is_only_a_word(word));
    let in_full = classes.clone().find(|class| class.contains('.'));
    in_full.or_else(|| classes.next()).map(|class| qualify(class, &[]))
}

/// The class of an assertion error that printed only this message.
pub(super) fn class_behind(message: &str) -> Option<&'static str> {
    CLASSLESS.iter().find(|(start, _)| message.starts_with(start)).map(|(_, class)| *class)
}

impl Thrown {
    /// Parses `pkg.Class: message`, or Gradle's `pkg.Class at File.java:12`. Any qualified class is accepted, but a
    /// simple name must look like a throwable.
    pub fn parse(line: &str) -> Option<Self> {
        let line = without_lead(line);
        let (class, rest) = line.split_at(line.find(|c| !is_name_part(c)).unwrap_or(line.len()));
        if !is_class_name(class) || !(class.contains('.') || is_throwable(class)) {
            return None;
        }
        let mut thrown = Self { class: class.into(), ..Self::default() };
        if let Some(place) = rest.strip_prefix(" at ").filter(|place| !place.contains(' ')) {
            let (file, line) = place.split_once(':').unwrap_or((place, ""));
            thrown.frames.push(Frame::in_file(file, line.parse().unwrap_or(0)));
        } else if !rest.is_empty() {
            thrown.message = rest.strip_prefix(':')?.trim().into();
        }
        Some(thrown)
    }

    /// Like [`Self::parse`], but even a qualified class must look like a throwable. Use it for lines of arbitrary text.
    pub fn parse_among_text(line: &str) -> Option<Self> {
        Self::parse(line).filter(|thrown| is_throwable(&thrown.class))
    }
}

/// Parses the error classes that a user typed in a field or cell, separated by commas or spaces. The first line of a
/// stack trace is also accepted, and gives its class.
pub fn typed_errors(typed: &str) -> Vec<String> {
    let classes = without_lead(typed.trim()).split(':').next().unwrap_or(typed);
    let words = classes.split(|c: char| c.is_whitespace() || ",;|".contains(c)).take_while(|word| *word != "at");
    let means_none = |word: &&str| ["", "-", "n/a", "na", "none", "null"].contains(&word.to_lowercase().as_str());
    words.filter(|word| !means_none(word)).map(|class| qualify(class, &[])).collect()
}
