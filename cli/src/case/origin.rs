//! Where a case's files come from.

use fixpick_engine::Project;

pub enum CaseOrigin<'a> {
    /// It has each test's coverage too.
    Build(&'a Project),
    Files(&'a dyn Fn(&str) -> Option<Vec<u8>>),
}

impl CaseOrigin<'_> {
    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        match self {
            Self::Build(project) => project.read(path),
            Self::Files(read) => read(path),
        }
    }
}
