//! What a language model is asked, and how its answer becomes a change. Nothing here sends anything.

mod answer;
mod declarations;
mod feedback;
mod focus;
mod prompt;
mod question;

pub use answer::{Reading, after_reasoning};
pub use feedback::{WHAT_TO_ASK, about_failures, feedback};
pub use question::{Question, Recipient, tokens_in};
