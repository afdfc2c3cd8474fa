//! A file with its faulty lines, as all features take it.

use crate::java::Source;

/// One file of a bug.
pub struct FaultyFile<'a> {
    pub name: &'a str,
    pub source: &'a Source,
    /// Sorted, each once.
    pub lines: &'a [usize],
}
