//! Writes the text that tells a model about failing tests, both in the first prompt and after a patch that did not
//! work.

use std::collections::HashSet;

use super::question::shortened;
use crate::failure::{Failure, without_parameters};

/// Advice for the user when a model's answer contains no usable change.
pub const WHAT_TO_ASK: &str =
    "Ask the model: \"Give each method that you change in full, in one ```java block, and no other code.\"";
const MOST_FAILURES: usize = 3;
const MOST_FRAMES: usize = 5;
const LONGEST_MESSAGE: usize = 400;
const LONGEST_OUTPUT: usize = 2_500;

/// Describes the first few failures, each with its message and the project's own stack frames.
pub fn about_failures(failures: &[Failure]) -> String {
    let (mut lines, mut last_frames) = (Vec::new(), Vec::new());
    for failure in varied(failures).take(MOST_FAILURES) {
        lines.extend(failure.test.iter().map(|test| format!("{} fails with:", shortened(test, LONGEST_MESSAGE))));
        let message = start_and_end(failure.message.trim());
        lines.push(if message.is_empty() { failure.error.clone() } else { format!("{}: {message}", failure.error) });
        let mut frames = Vec::from_iter(failure.own_frames());
        // A recursion repeats one frame.
        frames.dedup();
        frames.truncate(MOST_FRAMES);
        let is_repeated = frames == std::mem::replace(&mut last_frames, frames.clone());
        for frame in frames.iter().filter(|_| !is_repeated) {
            lines.push(format!("    at {}.{}({}:{})", frame.class, frame.method, frame.file, frame.line));
        }
    }
    if failures.len() > MOST_FAILURES {
        lines.push(format!("{} more fail.", failures.len() - MOST_FAILURES));
    }
    lines.join("\n")
}

/// Shortens a long message by cutting out its middle. The end is kept because an assertion puts the actual value there.
fn start_and_end(message: &str) -> String {
    match message.len().checked_sub(LONGEST_MESSAGE / 2).filter(|_| message.len() > LONGEST_MESSAGE) {
        Some(end) => {
            format!("{} {}", shortened(message, LONGEST_MESSAGE / 2), &message[message.ceil_char_boundary(end)..])
        }
        None => message.into(),
    }
}

/// The follow-up message to a model whose answer did not work. `output` is the compiler's or the tests', and may be
/// empty.
pub fn feedback(problem: &str, output: &str) -> String {
    let output = match output.trim() {
        "" => String::new(),
        output => format!("\n\n```text\n{}\n```", shortened(output, LONGEST_OUTPUT)),
    };
    format!(
        "That did not work: {}.{output}\n\nYour change was undone. Try another fix, and again answer with each changed \
         method in full, in a ```java block.",
        problem.trim().trim_end_matches('.')
    )
}

/// Reorders failures for variety: each test method's first failure, and then the further failures of parameterised
/// tests.
pub(super) fn varied(failures: &[Failure]) -> impl Iterator<Item = &Failure> {
    let mut seen = HashSet::new();
    let (first, further): (Vec<_>, Vec<_>) = failures
        .iter()
        .partition(|failure| failure.test.as_deref().is_none_or(|test| seen.insert(without_parameters(test))));
    first.into_iter().chain(further)
}
