//! A possible patch as the numbers that rank it.

use strum::EnumCount;

use super::moves::{Move, Tags};
use super::{Edit, Feature, Schema};

/// An edit that is not ranked or checked yet.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub file: usize,
    pub edit: Edit,
    pub schema: Schema,
    pub(super) step: Move,
    pub(super) tags: Tags,
    pub(super) features: [f32; Feature::COUNT],
    pub(super) is_doubtful: bool,
}
