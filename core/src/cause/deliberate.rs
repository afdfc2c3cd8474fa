//! Guesses whether an edit was intentional, in which case the test that it broke may be out of date.

use crate::failure::Failure;
use crate::java::tokens;

/// Whether the edit added a literal with the value that the failed assertion reports as actual.
pub fn looks_deliberate(old_code: &str, new_code: &str, failure: &Failure) -> bool {
    let Some((expected, actual)) = failure.expected_and_actual() else { return false };
    let mut written = tokens(new_code).filter(|token| tokens(old_code).all(|kept| kept != *token));
    written.any(|token| match token.strip_prefix('"').map(|text| text.trim_end_matches('"')) {
        Some(text) => !text.trim().is_empty() && actual.contains(text) && !expected.contains(text),
        // These values are too common to show intent: any mistake can produce them.
        None => token == actual && !["0", "1", "true", "false", "null"].contains(&token),
    })
}
