//! Parses a stack trace with its causes, and unwraps the real error from a test framework's own.

use super::log::{LONGEST_LINE, LogLine};
use super::names::{is_class_name, is_name_part};
use super::thrown::{Thrown, after_cause, class_behind, throwable_in, without_lead};
use super::{Failure, Frame, is_assertion, qualify};

const MOST_FRAMES: usize = 200;
const MOST_CAUSES: usize = 20;
/// How many other lines may come between frames. This happens when a message quotes a trace.
const LONGEST_GAP: usize = 5;
pub(super) const ASSERTION: &str = "java.lang.AssertionError";
const SEVERAL_FAILURES: &str = "org.opentest4j.MultipleFailuresError";
/// The messages with which frameworks report an unexpected throwable, in lower case. Each is a pair of the opening
/// words and the words just before the throwable's class.
const UNEXPECTED: [(&str, &str); 9] = [
    ("unexpected exception thrown", "thrown:"),
    ("unexpected exception", "but was"),
    ("expected exception of type", "but got"),
    ("expected no exception", "but got"),
    ("expected an exception of class", "but was"),
    ("condition failed with exception", "\n"),
    ("expecting code not to raise", "but caught"),
    ("expecting actual throwable to be", "but was"),
    ("expected: an instance of", "but:"),
];

pub(super) struct Trace {
    outermost: Thrown,
    /// The causes and suppressed throwables, in the order printed.
    causes: Vec<Thrown>,
}

impl Trace {
    /// Reads the trace at the start of `lines`. Its first line need not name a class.
    pub fn read(lines: &[LogLine]) -> Self {
        Self::read_after(Thrown::default(), lines).0
    }

    /// Reads the rest of a trace that begins with `outermost`. Also returns the number of lines consumed.
    pub fn read_after(outermost: Thrown, lines: &[LogLine]) -> (Self, usize) {
        let (mut trace, mut taken, mut has_message_ended) = (Self { outermost, causes: Vec::new() }, 0, false);
        for (index, LogLine { text, .. }) in lines.iter().enumerate() {
            let last = trace.causes.last_mut().unwrap_or(&mut trace.outermost);
            if let Some(frame) = Frame::parse(text) {
                if last.frames.len() < MOST_FRAMES {
                    last.frames.push(frame);
                }
            } else if let Some(cause) = after_cause(text) {
                trace.causes.truncate(MOST_CAUSES);
                trace.causes.push(Thrown::parse(cause).unwrap_or_default());
                has_message_ended = false;
            } else if text.starts_with("... ") && (text.ends_with(" more") || text.ends_with(" omitted")) {
                has_message_ended = true;
            } else if !has_message_ended && last.frames.is_empty() {
                add_to_message(last, text);
            } else if index - taken >= LONGEST_GAP || Thrown::parse(text).is_some() || throwable_in(text).is_some() {
                break;
            } else {
                continue;
            }
            taken = index + 1;
        }
        (trace, taken)
    }

    /// Converts the trace to a failure of `test`. `otherwise` is the error class to use if the trace names none.
    pub fn into_failure(mut self, test: Option<String>, otherwise: &str) -> Failure {
        if self.outermost.class.is_empty() {
            self.outermost.class = class_behind(&self.outermost.message).unwrap_or(otherwise).into();
        }
        let error = qualify(&self.really_thrown(), &[]);
        let Thrown { message, mut frames, .. } = self.outermost;
        frames.extend(self.causes.into_iter().flat_map(|cause| cause.frames));
        Failure { test, error, message, frames }
    }

    pub fn frames(&self) -> &[Frame] {
        &self.outermost.frames
    }

    /// The error class to report. If a framework wrapped an unexpected throwable in its own error, it is the wrapped
    /// one.
    fn really_thrown(&self) -> String {
        let Thrown { class, message, frames } = &self.outermost;
        let mut causes = self.causes.iter().map(|cause| &cause.class).filter(|class| !class.is_empty());
        let cause = causes.find(|class| !is_assertion(class)).cloned();
        if ["MultipleFailure", "MultiCauseException"].iter().any(|part| class.contains(part)) {
            let listed = message.lines().filter_map(Thrown::parse_among_text).map(|thrown| thrown.class);
            let mut thrown = listed.filter(|class| !is_assertion(class));
            let own_class = if is_assertion(class) { class } else { SEVERAL_FAILURES };
            return cause.or_else(|| thrown.next()).or_else(|| unexpected_in(message)).unwrap_or(own_class.into());
        }
        let may_wrap = is_assertion(class) || ["java.lang.Exception", "org.testng.TestException"].contains(&&**class);
        // Gradle's short form has no message to search, so use the cause.
        let is_short_form = frames.first().is_some_and(|frame| frame.method.is_empty()) && message.is_empty();
        let wrapped = if is_short_form { cause } else { unexpected_in(message) };
        match wrapped {
            Some(wrapped) if may_wrap => wrapped,
            _ => class.clone(),
        }
    }
}

fn add_to_message(thrown: &mut Thrown, line: &str) {
    if thrown.class.is_empty() && thrown.message.is_empty() {
        *thrown = Thrown::parse(line).unwrap_or(Thrown { message: without_lead(line).into(), ..Thrown::default() });
    } else if thrown.message.len() < LONGEST_LINE && !line.is_empty() {
        thrown.message = format!("{}\n{line}", thrown.message).trim_start().into();
    }
}

/// The class of the unexpected throwable that a framework's message reports, if any.
fn unexpected_in(message: &str) -> Option<String> {
    let lower = message.to_ascii_lowercase();
    // Match only at the start of a sentence, because an assertion that compares strings may quote these words.
    let starts_sentence = |at: usize| at == 0 || ["\n", "==> ", ": "].iter().any(|lead| lower[..at].ends_with(lead));
    let (start, lead) = UNEXPECTED
        .iter()
        .find_map(|(words, lead)| Some((lower.find(words).filter(|&at| starts_sentence(at))?, lead)))?;
    let rest = &message[start + lower[start..].find(lead)? + lead.len()..];
    let next_word = rest.split(|c| !is_name_part(c)).find(|word| !word.is_empty())?;
    if next_word.contains('.') && is_class_name(next_word) { Some(next_word.into()) } else { throwable_in(rest) }
}
