//! Maps line numbers from one version of a text to another.

/// If the changed region has more lines than this, they are paired by position, because a diff could take minutes.
const MOST_DIFFED_LINES: usize = 20_000;

/// A mapping from old line numbers to new ones. A rewritten line maps to the line that replaced it. Indentation is
/// ignored.
pub(crate) struct LineMap {
    /// The new index of each old line, or `None` if it was removed. Both count from 0.
    targets: Vec<Option<usize>>,
    /// How many lines were removed or added; a rewritten one counts twice.
    pub distance: usize,
}

impl LineMap {
    pub fn new(old: &str, new: &str) -> Self {
        let (old, new) =
            (old.lines().map(str::trim).collect::<Vec<_>>(), new.lines().map(str::trim).collect::<Vec<_>>());
        let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(old, new)| old == new).count();
        let mut map = Self { targets: (0..start).map(Some).collect(), distance: 0 };
        map.add_middle(&old[start..old.len() - end], &new[start..new.len() - end]);
        map.targets.extend((new.len() - end..new.len()).map(Some));
        map
    }

    fn add_middle(&mut self, old: &[&str], new: &[&str]) {
        let mut next_new = self.targets.len();
        if old.len().max(new.len()) > MOST_DIFFED_LINES {
            return self.add_replaced(old.len(), next_new, new.len());
        }
        let joined = |lines: &[&str]| lines.iter().flat_map(|line| [line, "\n"]).collect::<String>();
        let (old, new) = (joined(old), joined(new));
        let patch = diffy::DiffOptions::new().set_context_len(MOST_DIFFED_LINES).create_patch(&old, &new);
        let is_kept = |line: &diffy::Line<str>| matches!(line, diffy::Line::Context(_));
        for run in patch.hunks().iter().flat_map(|hunk| hunk.lines().chunk_by(|a, b| is_kept(a) == is_kept(b))) {
            let removed = run.iter().filter(|line| matches!(line, diffy::Line::Delete(_))).count();
            if is_kept(&run[0]) {
                self.targets.extend((next_new..next_new + run.len()).map(Some));
            } else {
                self.add_replaced(removed, next_new, run.len() - removed);
            }
            next_new += run.len() - removed;
        }
    }

    fn add_replaced(&mut self, removed: usize, first_new: usize, added: usize) {
        self.targets.extend((0..removed).map(|offset| (offset < added).then_some(first_new + offset)));
        self.distance += removed + added;
    }

    /// The new number of an old line, or `None` if it was removed. Both count from 1.
    pub fn line(&self, old: usize) -> Option<usize> {
        Some((*self.targets.get(old.checked_sub(1)?)?)? + 1)
    }

    /// The new numbers of the given old lines. Removed lines are skipped.
    pub fn lines(&self, old: &[usize]) -> Vec<usize> {
        old.iter().filter_map(|&line| self.line(line)).collect()
    }
}

/// The first line, from 1, at which two texts differ.
pub(crate) fn first_difference(old: &str, new: &str) -> usize {
    old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count() + 1
}
