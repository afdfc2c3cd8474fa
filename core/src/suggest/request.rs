//! What a search for patches is given.

use super::ingredients::Hints;
use crate::failure::Failure;
use crate::java::{Library, SourceFile};

/// A bug to patch.
pub struct Request<'a> {
    /// The faulty files, and any others: they declare types, lend code, or hold the failing tests.
    pub files: &'a [SourceFile],
    /// Indices into `files`, each with its sorted faulty lines.
    pub faulty: &'a [(usize, Vec<usize>)],
    pub report: &'a str,
    pub errors: &'a [String],
}

/// A request, with whatever else is known of the bug.
#[non_exhaustive]
pub struct Search<'a> {
    pub request: &'a Request<'a>,
    pub failures: &'a [Failure],
    /// For the types that no file declares.
    pub library: Option<&'a dyn Library>,
}

impl<'a> Search<'a> {
    pub fn new(request: &'a Request<'a>) -> Self {
        Self { request, failures: &[], library: None }
    }

    pub(super) fn evidence(&self) -> Hints<'a> {
        Hints::new(self.request.files, self.failures, self.request.errors, self.request.report)
    }
}
