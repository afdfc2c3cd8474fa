//! A field, method or constructor of a class.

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
    pub is_never_proposed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MemberKind {
    Field,
    Method,
    Constructor,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Access {
    Public,
    Protected(String),
    Package(String),
    /// Holds the file's first class.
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

    /// With one more parameter.
    pub fn taking(mut self, ty: Type, name: &str) -> Self {
        self.parameters.push(ty);
        self.parameter_names.push(name.into());
        self
    }

    pub fn substituted(&self, names: &[String], values: &[Type], missing: &str) -> Self {
        let parameters =
            self.parameters.iter().map(|parameter| parameter.substituted(names, values, missing)).collect();
        Self { result: self.result.substituted(names, values, missing), parameters, ..self.clone() }
    }

    /// The type that this takes as argument number `index` of `count`.
    pub fn parameter(&self, index: usize, count: usize) -> Option<Type> {
        match self.parameters.split_last() {
            Some((last, fixed)) if self.is_varargs && index >= fixed.len() && count != self.parameters.len() => {
                Some(last.element())
            }
            _ => self.parameters.get(index).cloned(),
        }
    }

    pub fn takes(&self, count: usize) -> bool {
        count == self.parameters.len() || (self.is_varargs && count + 1 >= self.parameters.len())
    }
}
