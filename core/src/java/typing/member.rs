//! A field, method or constructor of a class.

use super::types::Type;

#[derive(Debug, Clone)]
pub(crate) struct Member {
    pub kind: MemberKind,
    pub name: String,
    /// A field's type, or what a call returns.
    pub result: Type,
    pub parameters: Vec<Type>,
    /// The parameters' names. Empty for JDK and library members, whose signature tables have no names.
    pub parameter_names: Vec<String>,
    pub is_static: bool,
    pub is_final: bool,
    pub is_varargs: bool,
    pub throws: Vec<String>,
    pub access: Access,
    /// Whether patches must not use the member, which is then only used to infer types. This applies to members that
    /// are deprecated, part of every object, or newer than Java 8.
    pub is_never_proposed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MemberKind {
    Field,
    Method,
    Constructor,
}

/// A member's visibility. `Protected` and `Package` hold the name of the declaring package.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Access {
    Public,
    Protected(String),
    Package(String),
    /// Holds the `file_key` of the declaring file.
    Private(String),
}

impl Member {
    pub fn new(kind: MemberKind, name: &str, result: Type) -> Self {
        let (parameters, parameter_names, throws) = Default::default();
        Self {
            kind,
            name: name.into(),
            result,
            parameters,
            parameter_names,
            is_static: false,
            is_final: false,
            is_varargs: false,
            throws,
            access: Access::Public,
            is_never_proposed: false,
        }
    }

    /// Returns this member with one more parameter appended.
    pub fn taking(mut self, ty: Type, name: &str) -> Self {
        self.parameters.push(ty);
        self.parameter_names.push(name.into());
        self
    }

    /// Applies [`Type::substituted`] to the result and parameter types.
    pub fn substituted(&self, names: &[String], values: &[Type], missing: &str) -> Self {
        let parameters =
            self.parameters.iter().map(|parameter| parameter.substituted(names, values, missing)).collect();
        Self { result: self.result.substituted(names, values, missing), parameters, ..self.clone() }
    }

    /// The parameter type for the argument at `index` in a call with `count` arguments, allowing for varargs.
    pub fn parameter(&self, index: usize, count: usize) -> Option<Type> {
        match self.parameters.split_last() {
            Some((last, fixed)) if self.is_varargs && index >= fixed.len() && count != self.parameters.len() => {
                Some(last.element())
            }
            _ => self.parameters.get(index).cloned(),
        }
    }

    /// Whether a call with `count` arguments is allowed.
    pub fn takes(&self, count: usize) -> bool {
        count == self.parameters.len() || (self.is_varargs && count + 1 >= self.parameters.len())
    }
}
