//! Divides a repair's time budget between its phases and its groups of tests.

use std::time::Duration;

/// An amount of time, or no limit.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Budget(pub Option<Duration>);

impl Budget {
    /// The part of a whole repair's budget that goes to Fixpick's own patches.
    pub fn for_own_patches(self, has_models: bool) -> Self {
        if has_models { self.shared_by(3) } else { self }
    }

    /// The part of a whole repair's budget that is left for the models. They keep their share even if Fixpick's own
    /// patches overran.
    pub fn for_models(self, spent: Duration) -> Self {
        self.less(self.for_own_patches(true).0.map_or(spent, |own_share| spent.min(own_share)))
    }

    /// The time limit on the search for the edit that broke the tests. That time is not deducted from the repair's
    /// budget.
    pub fn for_causes(self) -> Option<Duration> {
        const LEAST: Duration = Duration::from_secs(30);
        self.shared_by(3).0.map(|time| time.max(LEAST))
    }

    /// The share of the most promising of `groups` groups: two thirds, or everything if it is the only one.
    pub fn for_first_of(self, groups: usize) -> Self {
        if groups > 1 { Self(self.0.map(|time| time / 3 * 2)) } else { self }
    }

    pub fn shared_by(self, takers: usize) -> Self {
        Self(self.0.map(|time| time / takers as u32))
    }

    pub fn less(self, spent: Duration) -> Self {
        Self(self.0.map(|time| time.saturating_sub(spent)))
    }

    pub fn is_spent(self) -> bool {
        self.0.is_some_and(|time| time.is_zero())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budget(seconds: u64) -> Budget {
        Budget(Some(Duration::from_secs(seconds)))
    }

    #[test]
    fn models_get_what_fixpicks_third_leaves_and_never_less_than_their_two_thirds() {
        assert_eq!([false, true].map(|has_models| budget(90).for_own_patches(has_models)), [budget(90), budget(30)]);
        let after = |spent| budget(90).for_models(Duration::from_secs(spent));
        assert_eq!([10, 30, 200].map(after), [budget(80), budget(60), budget(60)]);
    }

    #[test]
    fn the_likeliest_group_gets_most_of_the_time_however_many_there_are() {
        assert_eq!([1, 2, 10].map(|groups| budget(90).for_first_of(groups)), [budget(90), budget(60), budget(60)]);
    }

    #[test]
    fn no_limit_stays_no_limit_and_an_overrun_leaves_nothing() {
        assert_eq!(Budget(None).for_models(Duration::MAX).shared_by(2).less(Duration::MAX), Budget(None));
        assert!(budget(5).less(Duration::from_secs(6)).is_spent() && !Budget(None).is_spent());
    }
}
