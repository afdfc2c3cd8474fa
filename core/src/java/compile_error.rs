//! The kinds of compile error that Fixpick detects without running a compiler.

/// A compile error. It has no source position, so that the errors before and after an edit can be compared.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum CompileError {
    Unreachable,
    /// A method, lambda or switch expression can end without producing its value.
    MissingResult,
    /// A `break`, `continue`, `return` or `yield` has no valid target.
    StrayJump,
    /// Something that is not a statement is used as one: an expression such as `a + b`, or a declaration as the whole
    /// body of an `if` or a loop.
    NoStatement,
    /// A variable may be read before it is assigned, or a constructor may leave a final field unassigned.
    Unset(String),
    SetsFinal(String),
    /// A lambda or inner class uses a local variable that is not effectively final.
    ChangesCaptured(String),
    /// A name is not a known local variable or field.
    Unknown(String),
    DeclaredTwice(String),
    LabelTwice(String),
}
