//! A field, method or constructor of a class.

use super::declarations::Access;
use super::types::Type;

#[derive(Debug, Clone)]
pub(crate) struct Member {
    pub kind: MemberKind,
    pub name: String,
    /// A field's type, or what a call returns.
    pub result: Type,
    pub parameters: Vec<Type>,
    /// Empty where only a table tells of the member.
    pub parameter_names: Vec<String>,
    pub is_static: bool,
    pub is_final: bool,
    pub is_varargs: bool,
    pub throws: Vec<String>,
    pub access: Access,
    /// Known for typing but never proposed: deprecated, part of every object, or newer than Java 8.
    pub is_shunned: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MemberKind {
    Field,
    Method,
    Constructor,
}
