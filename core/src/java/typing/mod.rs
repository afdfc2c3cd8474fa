//! Types without a compiler: from the sources' declarations, a table of the JDK, and any library that is at hand.

mod declarations;
mod generated;
mod inference;
mod member;
mod place;
mod project;
mod table;
mod types;

pub(crate) use inference::{arguments, is_call};
pub(crate) use place::Place;
pub(crate) use project::ProjectTypes;
pub use table::Library;
pub(crate) use types::{Fit, Type};

pub(crate) use super::typing::member::{Member, MemberKind};
