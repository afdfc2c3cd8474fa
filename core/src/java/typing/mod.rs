//! Types without a compiler: from the sources' declarations, a table of the JDK, and any library that is at hand.

mod declarations;
mod generated;
mod inference;
mod member;
mod project;
mod scope;
mod table;
mod types;

pub(crate) use inference::{arguments, is_call};
pub(crate) use member::{Member, MemberKind};
pub(crate) use project::ProjectTypes;
pub(crate) use scope::Scope;
pub use table::Library;
pub(crate) use types::{Fit, Type};
