//! Infers Java types without a compiler. It uses the declarations in the sources, a built-in table of JDK signatures,
//! and the project's compiled libraries if they are available.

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
