//! What a compiler would refuse.

/// It names no place, so that the faults before and after an edit can be compared.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum CompileError {
    Unreachable,
    MissingResult,
    /// A `break`, `continue`, `return` or `yield` with nowhere to go.
    StrayJump,
    /// An expression stands as a statement, or a declaration as the whole body of one.
    NoStatement,
    Unset(String),
    SetsFinal(String),
    /// A lambda or inner class reads a local that changes.
    ChangesCaptured(String),
    Unknown(String),
    DeclaredTwice(String),
    LabelTwice(String),
}
