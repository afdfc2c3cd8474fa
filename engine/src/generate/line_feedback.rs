//! What the patches that were tried on a line say about it, as in mutation-based fault localization.

use crate::validate::TargetEffect;

// These were set beforehand, and not fitted.
const IF_MENDED: f64 = 8.0;
const IF_CHANGED: f64 = 2.0;
const IF_IDLE: f64 = 0.5;
/// A line is idle once so many of its patches ran and the targets never noticed.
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

    pub fn factor(&self) -> f64 {
        match self.strongest {
            TargetEffect::Mended => IF_MENDED,
            TargetEffect::Changed => IF_CHANGED,
            _ if self.unnoticed >= IDLE_AFTER => IF_IDLE,
            _ => 1.0,
        }
    }
}
