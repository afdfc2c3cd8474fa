//! The engine's error type, and helpers for building its messages.

use std::path::Path;

/// Why the engine could not continue. Each message says what to fix.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A problem with a file, a path or a setting that the user gave.
    #[error("{0}")]
    Input(String),
    /// The project's tests cannot start, compile or finish, so no verdict is possible.
    #[error("{0}")]
    Harness(String),
    /// The project does not compile without a patch. `complaint` is the compiler's first error.
    #[error("{message}")]
    DoesNotCompile { message: String, complaint: String },
    #[error("the tests pass without any patch, so there is nothing to repair. Check the test command.")]
    NothingToRepair,
    #[error("interrupted.")]
    Cancelled,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<fixpick_core::Error> for Error {
    fn from(error: fixpick_core::Error) -> Self {
        Self::Input(error.to_string())
    }
}

/// Converts an error to [`Error::Input`], prefixed with the path of the file that it is about.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: std::fmt::Display> InFile<T> for std::result::Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Input(format!("{}: {cause}", crate::path_name::name(path))))
    }
}

/// Returns early with an [`Error::Input`]. Takes the same arguments as `format!`.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::Error::Input(format!($($message)*))) };
}
pub(crate) use refuse;
