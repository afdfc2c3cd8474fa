//! An unranked candidate patch, with the features that the ranker scores it by.

use strum::EnumCount;

use super::moves::{Move, Tags};
use super::{Edit, Feature, Schema};

/// An edit that is not ranked or checked yet.
#[derive(Debug, Clone)]
pub struct Candidate {
    /// An index into the search's files.
    pub file: usize,
    pub edit: Edit,
    pub schema: Schema,
    /// The exact transformation within the schema.
    pub(super) step: Move,
    pub(super) tags: Tags,
    pub(super) features: [f32; Feature::COUNT],
    /// Whether it may not compile, for example because a type could not be checked.
    pub(super) is_doubtful: bool,
}
