//! Presents a bug's files as a project tree that a diff can be applied to.

use std::collections::BTreeSet;

use super::{BugFile, Sources};
use crate::change::Tree;

/// The open files with their current text, plus the project sources that are not open.
pub(super) struct SourceTree<'a> {
    paths: Vec<String>,
    open: &'a [BugFile],
    sources: Option<&'a Sources>,
}

impl<'a> SourceTree<'a> {
    pub fn new(open: &'a [BugFile], sources: Option<&'a Sources>) -> Self {
        let others = sources.into_iter().flat_map(Sources::files).map(|file| &file.name);
        let paths: BTreeSet<_> = open.iter().map(|file| &file.open.name).chain(others).collect();
        Self { paths: paths.into_iter().cloned().collect(), open, sources }
    }
}

impl Tree for SourceTree<'_> {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        let open = self.open.iter().find(|file| file.open.name == path).map(|file| file.open.bytes());
        open.or_else(|| Some(self.sources?.named(path)?.bytes.clone()))
    }
}
