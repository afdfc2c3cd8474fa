//! Patches for simple bugs, after ELIXIR (Saha et al., ASE 2017): schemas filled with repair expressions, then ranked.

mod candidate;
mod canonical;
mod cautions;
mod check;
mod hints;
mod idle;
mod ingredients;
mod kinds;
mod moves;
mod naturalness;
mod patch;
mod ranking;
mod relevance;
mod request;
mod schemas;
mod scoring;
mod search;
mod siblings;
mod site;
mod spots;
mod syntax;
mod weights;

pub use candidate::Candidate;
pub use canonical::canonical_code;
pub use cautions::{Caution, cautions};
pub use kinds::{Action, Feature, Schema};
pub use patch::{Edit, Patch, Suggestion};
pub use request::{Request, Search};
pub use search::{MOST_LINES, candidates, ranked, suggest};
pub use weights::Weights;

pub use crate::change::unified_diff;
