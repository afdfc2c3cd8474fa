//! Writes the prompt for a language model, and turns the model's answer into a change. This module does no I/O.

mod answer;
mod declarations;
mod feedback;
mod focus;
mod prompt;
mod question;

pub use answer::{Reading, after_reasoning};
pub use feedback::{WHAT_TO_ASK, about_failures, feedback};
pub use question::{Question, Recipient, tokens_in};
