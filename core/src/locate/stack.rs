//! Finds the source lines and methods that the failures' stack traces pass through.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::candidates::{NodeKey, method_at};
use super::file_index::FileIndex;
use crate::failure::Failure;
use crate::java::{Node, Source};

#[derive(Default)]
pub(super) struct Stack {
    /// A score for each file index and line: 1 for a trace's innermost frame in the sources, 1/2 for the next, and so
    /// on.
    pub lines: HashMap<(usize, usize), f64>,
    pub methods: HashSet<NodeKey>,
}

/// A failure's frames in files that may hold the fault, as file and line.
fn places<'a>(failure: &'a Failure, index: &FileIndex<'a>) -> impl Iterator<Item = (usize, usize)> {
    let places = failure.frames.iter().filter_map(|frame| Some((index.of_frame(frame)?, frame.line)));
    places.filter(|(file, _)| index.is_suspect[*file])
}

/// How many of the failures pass through each line.
pub(super) fn traced_lines<'a>(failures: &'a [Failure], index: &FileIndex<'a>) -> HashMap<(usize, usize), usize> {
    let mut counts = HashMap::new();
    for failure in failures {
        for place in HashSet::<(usize, usize)>::from_iter(places(failure, index).filter(|&(_, line)| line > 0)) {
            *counts.entry(place).or_default() += 1;
        }
    }
    counts
}

pub(super) fn of<'a>(failures: &'a [Failure], index: &FileIndex<'a>, sources: &BTreeMap<usize, Source>) -> Stack {
    let mut stack = Stack::default();
    for failure in failures {
        for (depth, (file, line)) in places(failure, index).enumerate() {
            let nearness = stack.lines.entry((file, line)).or_default();
            *nearness = nearness.max(1.0 / (1 + depth) as f64);
            stack.methods.extend(sources.get(&file).map(|source| (file, method_at(source, line).map(Node::id))));
        }
    }
    stack
}

/// Returns a warning if the traces seem to be from another project: no frame or test is in the sources or their
/// packages.
pub(super) fn about_foreign_traces<'a>(failures: &'a [Failure], index: &FileIndex<'a>) -> Option<String> {
    let frames = || failures.iter().flat_map(Failure::own_frames);
    let is_at_home = |frame: &'a crate::failure::Frame| {
        index.of_frame(frame).is_some()
            || frame.class.rsplit_once('.').is_none_or(|(package, _)| index.has_package(package))
    };
    let has_test_here = |failure: &Failure| {
        failure.test_class().rsplit_once('.').is_some_and(|(package, _)| index.has_package(package))
    };
    if frames().any(is_at_home) || failures.iter().any(has_test_here) {
        return None;
    }
    let first = frames().next()?;
    Some(format!(
        "No stack frame is in these sources or their packages (the first is in {}). The traces may be from \
         another project, so only their words are used.",
        first.class
    ))
}
