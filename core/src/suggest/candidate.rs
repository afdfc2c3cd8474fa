//! A possible patch as the numbers that rank it.

use super::moves::{FEATURES, Move, Tags};
use super::{Action, Edit, Schema};

/// An edit that is not ranked or checked yet.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub file: usize,
    pub edit: Edit,
    pub schema: Schema,
    pub action: Action,
    /// An index into the table of schemas.
    pub(super) origin: usize,
    pub(super) step: Move,
    pub(super) tags: Tags,
    pub(super) features: [f32; FEATURES],
    pub(super) is_doubtful: bool,
}
