//! Combines patches: once one makes some targets pass, the others are tried again on top of it.

use fixpick_core::suggest::Patch;

/// Only one proposal in this many is a combination. A patch may fix a target by chance, so single patches keep most of
/// the turns.
const ONE_TURN_IN: usize = 3;
const MOST_TRIED_ON_ONE_BASE: usize = 400;

#[derive(Default)]
pub(super) struct Stacking {
    /// The single patches, in the order in which they were offered.
    singles: Vec<Patch>,
    /// The patches that together fix the most targets so far. `mended` is the number of those targets.
    base: Vec<Patch>,
    mended: u32,
    /// The index in `singles` of the next patch to try on top of the base.
    next: usize,
    turn: usize,
}

impl Stacking {
    pub fn add_single(&mut self, single: &Patch) {
        if self.singles.len() < MOST_TRIED_ON_ONE_BASE {
            self.singles.push(single.clone());
        }
    }

    /// Makes `parts` the new base if they fix more targets. On a tie the old base stays, unless it has a caution and
    /// `parts` do not.
    pub fn learn(&mut self, parts: &[Patch], passing_targets: u32) {
        let is_cautioned = |parts: &[Patch]| parts.iter().any(|part| !part.cautions.is_empty());
        let is_sounder = passing_targets == self.mended && is_cautioned(&self.base) && !is_cautioned(parts);
        if passing_targets > self.mended || is_sounder {
            (self.base, self.mended, self.next) = (parts.to_vec(), passing_targets, 0);
        }
    }

    /// Counts a turn, and returns whether it is a combination's turn.
    pub fn is_due(&mut self) -> bool {
        self.turn += 1;
        self.turn.is_multiple_of(ONE_TURN_IN)
    }

    /// The next combination: the base plus one patch on lines that the base does not touch.
    pub fn next(&mut self) -> Option<Vec<Patch>> {
        if self.base.is_empty() {
            return None;
        }
        let is_apart = |single: &Patch| {
            let (file, span) = (single.file, &single.span);
            let mut in_file = self.base.iter().filter(|part| part.file == file);
            in_file.all(|part| part.span.to.line < span.from.line || span.to.line < part.span.from.line)
        };
        let found = self.next + self.singles[self.next..].iter().position(is_apart)?;
        self.next = found + 1;
        Some([&self.base[..], &self.singles[found..=found]].concat())
    }
}
