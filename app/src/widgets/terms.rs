//! Words that a visitor may not know, each with the explanation that app/js/terms.ts shows for it.

use leptos::prelude::*;

pub const PEPR: &str = "P-EPR is a published method for choosing a repair tool. It scores each tool by how often it fixed past \
    bugs like this one.";
pub const REPAIR_TOOL: &str = "A program that searches for a change to the code which makes the failing tests pass.";
pub const BENCHMARK: &str = "A public collection of real bugs with known fixes, such as Defects4J. A tool’s rate there is only a \
    guide to how it will do on your bug.";
pub const CHANCE: &str = "This chance is estimated from a benchmark, a public collection of real bugs, so it is only a guide for your bug. It is not the \
    raw fix rate: it allows for your bug’s size and test error, and assumes that the earlier steps failed. Patches that nobody \
    checked are not counted.";
pub const PATTERN: &str = "A kind of edit that some tools can make, such as changing an operator. Where one fits the faulty line, \
    those tools get a bonus.";
pub const ALPHA: &str = "How much a tool gains if one of its repair patterns fits the line. At 0.5, its score is multiplied by 1.5. \
    The P-EPR paper calls this setting EMα.";
pub const TEST_ERROR: &str =
    "The exception that the failing test ends with. It is optional, and makes the ranking more specific to your bug.";

/// A word that shows its explanation in a tooltip.
pub fn term(word: impl Into<String>, explanation: impl Into<String>) -> AnyView {
    view! { <button type="button" class="term" data-term=explanation.into()>{word.into()}</button> }.into_any()
}

/// A question mark that explains the control beside it.
pub fn help(explanation: impl Into<String>) -> AnyView {
    view! { <button type="button" class="help" aria-label="What is this?" data-term=explanation.into()>"?"</button> }
        .into_any()
}
