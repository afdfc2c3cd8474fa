//! The input to feature extraction: a parsed file and its faulty lines.

use crate::java::Source;

/// One file of a bug.
pub struct FaultyFile<'a> {
    pub name: &'a str,
    pub source: &'a Source,
    /// The faulty line numbers, sorted and distinct.
    pub lines: &'a [usize],
}
