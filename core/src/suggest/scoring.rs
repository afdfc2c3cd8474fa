//! A candidate's score, and the reasons for it.

use strum::VariantArray;

use super::candidate::Candidate;
use super::moves::Tag;
use super::weights::{FIRST_MOVE, FIRST_SCHEMA, INPUTS, first_of};
use super::{Feature, Schema, Weights};

/// What a type that could not be checked costs. Such a patch may not compile, which no fix can teach.
const DOUBT_PENALTY: f64 = 2.5;

/// What a guard gains if the tests threw just what it prevents. Too few training fixes show that, so it is set by hand.
const GUARD_BONUS: f64 = 3.0;

/// The features that can be given as a reason.
const PHRASES: [(Feature, &str); 15] = [
    (Feature::Distance, "uses names from nearby lines"),
    (Feature::Context, "shares words with the code around it"),
    (Feature::Frequency, "uses names that the method uses often"),
    (Feature::Report, "shares words with the report"),
    (Feature::Likeness, "resembles what it replaces"),
    (Feature::InStatement, "reuses the statement's own names"),
    (Feature::Unused, "reads a variable that nothing else reads"),
    (Feature::Seen, "the same code stands elsewhere in the file"),
    (Feature::ErrorMatch, "fits the test's error"),
    (Feature::InTest, "the failing test uses it"),
    (Feature::InFailure, "shares words with the failure"),
    (Feature::Purpose, "its name fits where it goes"),
    (Feature::DonorLikeness, "similar code elsewhere does this"),
    (Feature::NearEcho, "follows the pattern of nearby code"),
    (Feature::Quoted, "the report quotes such code"),
];

impl Candidate {
    /// In the order of [`Weights::names`].
    pub fn inputs(&self) -> impl Iterator<Item = f64> {
        let mut inputs = vec![0.0; INPUTS];
        self.each_input(|place, value| inputs[place] = value);
        inputs.into_iter()
    }

    /// The part of its score that is not learned.
    pub fn offset(&self) -> f64 {
        let is_guard = matches!(self.schema, Schema::NullGuard | Schema::RangeGuard | Schema::CastGuard);
        let prevents_error = is_guard && self.features[Feature::ErrorMatch as usize] > 0.0;
        GUARD_BONUS * f64::from(prevents_error) - DOUBT_PENALTY * f64::from(self.is_doubtful)
    }

    /// The log-odds that it is the fix, up to a constant.
    pub fn logit(&self, weights: &Weights) -> f64 {
        let mut sum = self.offset();
        self.each_input(|place, value| sum += value * weights.0.get(place).unwrap_or(&0.0));
        sum
    }

    /// Leaves out those that are 0.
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

    /// The features that speak most for it, in words.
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
            reasons.push("one of few changes of its kind that fit here");
        }
        if self.is_doubtful {
            reasons.push("a type could not be checked, so it may not compile");
        }
        reasons.into_iter().map(String::from).collect()
    }
}
