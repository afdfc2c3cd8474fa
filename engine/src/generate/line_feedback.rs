//! Adjusts a line's suspiciousness by how the patches on it affected the tests, as in mutation-based fault
//! localization.

use crate::validate::TargetEffect;

// Factors for a line's score. They were chosen in advance, not fitted to data.
const IF_MENDED: f64 = 8.0;
const IF_CHANGED: f64 = 2.0;
const IF_IDLE: f64 = 0.5;
/// A line counts as idle once this many of its patches have run without affecting the targets.
const IDLE_AFTER: usize = 5;

#[derive(Default)]
pub(super) struct LineFeedback {
    strongest: TargetEffect,
    unnoticed: usize,
}

impl LineFeedback {
    pub fn add(&mut self, effect: TargetEffect) {
        self.strongest = self.strongest.max(effect);
        self.unnoticed += usize::from(effect == TargetEffect::Same);
    }

    /// The factor to multiply the line's score by.
    pub fn factor(&self) -> f64 {
        match self.strongest {
            TargetEffect::Fixed => IF_MENDED,
            TargetEffect::Changed => IF_CHANGED,
            _ if self.unnoticed >= IDLE_AFTER => IF_IDLE,
            _ => 1.0,
        }
    }
}
