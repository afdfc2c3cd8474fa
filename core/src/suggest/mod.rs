//! Patches for simple bugs, after ELIXIR (Saha et al., ASE 2017): schemas filled with repair expressions, then ranked.

mod candidate;
mod canonical;
mod declarations;
mod expressions;
mod jdk;
mod patch;
mod project;
mod relevance;
mod schemas;
mod search;
mod site;
mod types;
mod typing;

pub use candidate::{Action, Candidate, Feature, Schema, Weights};
pub use canonical::canonical_code;
pub use patch::{Edit, Patch};
pub use search::{MOST_LINES, Request, candidates, ranked, suggest};

pub use crate::change::unified_diff;
