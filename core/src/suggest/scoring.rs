//! Computes a candidate's score, and the reasons for it that are shown to the user.

use strum::VariantArray;

use super::candidate::Candidate;
use super::moves::Tag;
use super::weights::{FIRST_MOVE, FIRST_SCHEMA, INPUTS, first_of};
use super::{Feature, Schema, Weights};

/// The penalty, in log-odds, for a candidate that may not compile. It cannot be learned, because every training fix
/// compiles.
const DOUBT_PENALTY: f64 = 2.5;

/// The bonus, in log-odds, for a guard that prevents the very error that the tests threw. It is set by hand, because
/// too few training fixes show this case.
const GUARD_BONUS: f64 = 3.0;

/// The features that can be shown as a reason, each with its wording.
const PHRASES: [(Feature, &str); 15] = [
    (Feature::Distance, "uses names from nearby lines"),
    (Feature::Context, "shares words with the code around it"),
    (Feature::Frequency, "uses names that the method uses often"),
    (Feature::Report, "shares words with the bug report"),
    (Feature::Likeness, "resembles what it replaces"),
    (Feature::InStatement, "reuses the statement's own names"),
    (Feature::Unused, "reads a variable that nothing else reads"),
    (Feature::Seen, "the same code appears elsewhere in the file"),
    (Feature::ErrorMatch, "addresses the test's error"),
    (Feature::InTest, "uses a name or value from the failing test"),
    (Feature::InFailure, "shares words with the failure"),
    (Feature::Purpose, "uses a name that matches what the value is for"),
    (Feature::DonorLikeness, "similar code elsewhere does this"),
    (Feature::NearEcho, "follows the pattern of nearby code"),
    (Feature::Quoted, "the bug report quotes similar code"),
];

impl Candidate {
    /// The candidate's inputs to the ranker, in the order of [`Weights::names`].
    pub fn inputs(&self) -> impl Iterator<Item = f64> {
        let mut inputs = vec![0.0; INPUTS];
        self.each_input(|place, value| inputs[place] = value);
        inputs.into_iter()
    }

    /// The part of the candidate's log-odds that is set by hand and not learned.
    pub fn offset(&self) -> f64 {
        let is_guard = matches!(self.schema, Schema::NullGuard | Schema::RangeGuard | Schema::CastGuard);
        let prevents_error = is_guard && self.features[Feature::ErrorMatch as usize] > 0.0;
        GUARD_BONUS * f64::from(prevents_error) - DOUBT_PENALTY * f64::from(self.is_doubtful)
    }

    /// The log-odds that this candidate is the fix, up to a constant.
    pub fn logit(&self, weights: &Weights) -> f64 {
        let mut sum = self.offset();
        self.each_input(|place, value| sum += value * weights.0.get(place).unwrap_or(&0.0));
        sum
    }

    /// Calls `visit` with the index and the value of each input that is not 0.
    fn each_input(&self, mut visit: impl FnMut(usize, f64)) {
        let family = first_of(self.step.family());
        let tags = Tag::VARIANTS.iter().map(|&tag| f32::from(self.tags.has(tag)));
        for (place, value) in self.features.into_iter().chain(tags).enumerate().filter(|input| input.1 != 0.0) {
            visit(place, value.into());
            visit(family + place, value.into());
        }
        visit(FIRST_MOVE + self.step as usize, 1.0);
        visit(FIRST_SCHEMA + self.schema as usize, 1.0);
    }

    /// Describes the one or two features that raise the score most, and adds a warning if the patch may not compile.
    pub(super) fn reasons(&self, weights: &Weights) -> Vec<String> {
        let weight = |place: usize| weights.0.get(place).unwrap_or(&0.0);
        let family = first_of(self.step.family());
        let mut gains = PHRASES.map(|(feature, phrase)| {
            let place = feature as usize;
            (f64::from(self.features[place]) * (weight(place) + weight(family + place)), phrase)
        });
        gains.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut reasons: Vec<_> = gains.iter().take(2).filter(|gain| gain.0 > 0.1).map(|gain| gain.1).collect();
        if reasons.is_empty() {
            reasons.push("few other changes of this kind are possible here");
        }
        if self.is_doubtful {
            reasons.push("a type could not be checked, so it may not compile");
        }
        reasons.into_iter().map(String::from).collect()
    }
}
