//! Generates and ranks patches for simple bugs, following ELIXIR (Saha et al., ASE 2017).
//!
//! A [`Schema`] is a kind of change, such as adding a null check. Schemas are filled with ingredients: the values,
//! conditions and statements that are usable at a faulty line. A trained model ranks the resulting candidates, and the
//! best ones are checked and returned as patches. Start at [`PatchSearch`].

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
