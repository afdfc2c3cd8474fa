//! Patches for simple bugs, after ELIXIR (Saha et al., ASE 2017): schemas filled with repair expressions, then ranked.

mod candidate;
mod canonical;
mod cautions;
mod check;
mod feature;
mod hints;
mod ingredients;
mod moves;
mod naturalness;
mod patch;
mod pointless_code;
mod ranking;
mod relevance;
mod schema;
mod schemas;
mod scoring;
mod search;
mod settled_conditions;
mod siblings;
mod site;
mod spots;
mod syntax;
mod weights;

pub use candidate::Candidate;
pub use canonical::canonical_code;
pub use cautions::{Caution, cautions};
pub use feature::Feature;
pub use patch::{Edit, Patch};
pub use ranking::PatchQueue;
pub use schema::Schema;
pub use search::{MOST_LINES, PatchSearch};
pub use weights::Weights;
