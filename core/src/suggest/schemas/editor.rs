//! Turns a schema's proposals into candidates with features.

use std::ops::Range;

use strum::EnumCount;

use super::layout::Layout;
use crate::java::typing::{Fit, Type};
use crate::java::{Kind, Node};
use crate::suggest::hints::Hints;
use crate::suggest::ingredients::{Donor, Ingredient, Ingredients};
use crate::suggest::moves::{Move, Tag, Tags};
use crate::suggest::naturalness::Naturalness;
use crate::suggest::relevance::{Context, Relevance, likeness, shared_words};
use crate::suggest::site::Site;
use crate::suggest::spots::Gap;
use crate::suggest::{Candidate, Edit, Feature, Schema};
use crate::words::identifiers;

const MOST_CANDIDATES_PER_SPOT: usize = 8_000;

/// Collects the candidates for one site. Schemas read the site and its ingredients from it, and propose edits to it.
pub(in crate::suggest) struct Editor<'s, 'a> {
    pub(super) site: &'s Site<'a>,
    pub(super) context: &'s Context<'s>,
    pub(super) hints: &'s Hints<'s>,
    pub(super) ingredients: &'s Ingredients,
    pub(super) layout: Layout<'a>,
    pub(super) candidates: Vec<Candidate>,
    /// The schema that is currently running.
    pub(super) schema: Schema,
    naturalness: &'s Naturalness<'s>,
    file: usize,
}

/// What a schema knows about a proposed edit, for computing its features. `new` and `old` are only the code that is
/// added and removed, without any surrounding code that the edit keeps.
#[derive(Default, Clone, Copy)]
pub(super) struct EditTraits<'c> {
    pub new: &'c str,
    pub old: &'c str,
    /// The name of the parameter or variable that takes the new code.
    pub purpose: &'c str,
    pub relevance: Option<Relevance>,
    pub donor: Donor,
    pub tags: Tags,
    pub is_doubtful: bool,
    pub changes_type: bool,
    /// Whether the new code's type is not known to be exactly the expected one.
    pub is_inexact: bool,
    /// Whether the edit addresses the error that a test reported.
    pub fits_error: bool,
}

impl<'c> EditTraits<'c> {
    pub fn adding(new: &'c str) -> Self {
        Self { new, ..Self::default() }
    }

    pub fn removing(old: &'c str) -> Self {
        Self { old, ..Self::default() }
    }

    pub fn using(ingredient: &'c Ingredient) -> Self {
        let Ingredient { code, relevance, donor, tags, is_doubtful, .. } = ingredient;
        Self {
            relevance: Some(*relevance),
            donor: *donor,
            tags: *tags,
            is_doubtful: *is_doubtful,
            ..Self::adding(code)
        }
    }

    /// Records how well the new code's type fits. An unknown fit marks the edit as doubtful.
    pub fn fitting(self, fit: Fit) -> Self {
        Self { is_doubtful: self.is_doubtful || fit == Fit::Unknown, is_inexact: fit != Fit::Exact, ..self }
    }

    pub fn tagged(self, tag: Tag, holds: bool) -> Self {
        Self { tags: self.tags.with_if(tag, holds), ..self }
    }
}

impl<'s, 'a> Editor<'s, 'a> {
    pub fn new(
        file: usize,
        site: &'s Site<'a>,
        context: &'s Context<'s>,
        hints: &'s Hints<'s>,
        ingredients: &'s Ingredients,
        naturalness: &'s Naturalness<'s>,
    ) -> Self {
        let layout = Layout::new(site.statement, site.spot);
        Self {
            site,
            context,
            hints,
            ingredients,
            layout,
            candidates: Vec::new(),
            schema: Schema::WidenType,
            naturalness,
            file,
        }
    }

    pub(super) fn replace(&mut self, step: Move, node: Node, replacement: String, change: EditTraits) {
        // In `(Money) other`, where `other` is an Object, a value of another type makes the cast illegal or redundant.
        if (change.changes_type || change.is_inexact)
            && node.parent_kind() == Kind::CastExpression
            && self.site.type_of(node).is("Object")
        {
            return;
        }
        self.propose(step, node.range(), replacement, change);
    }

    /// Proposes inserting the statement `code` in a gap. Its lines must end in `\n`.
    pub(super) fn insert(&mut self, step: Move, gap: Gap, code: &str, change: EditTraits) {
        let (range, replacement) = self.layout.inserted(gap, code);
        let is_first = gap.previous.is_none_or(|previous| previous.is(Kind::ExplicitConstructorInvocation));
        let is_in_method = gap.holder.parent().is_some_and(Node::is_callable);
        let change = change.tagged(Tag::AtMethodStart, is_first && is_in_method).tagged(Tag::AtBlockStart, is_first);
        self.propose(step, range, replacement, change.tagged(Tag::AtBlockEnd, gap.next.is_none()));
    }

    pub(super) fn propose(&mut self, step: Move, range: Range<usize>, replacement: String, change: EditTraits) {
        if self.candidates.len() >= MOST_CANDIDATES_PER_SPOT {
            return;
        }
        let Some(tokens) = self.naturalness.judge(&range, &replacement) else { return };
        let relevance = match change.relevance {
            Some(relevance) => relevance,
            None if change.new.is_empty() => Relevance::default(),
            None => self.context.relevance(change.new),
        };
        let names = |code: &str| (identifiers(code).count().max(1) as f32).ln();
        let mut features = [0.0; Feature::COUNT];
        for (feature, value) in [
            (Feature::Distance, relevance.distance),
            (Feature::Context, relevance.context),
            (Feature::Frequency, relevance.frequency),
            (Feature::Report, relevance.report),
            (Feature::Likeness, likeness(change.old, change.new)),
            (Feature::InStatement, relevance.in_statement),
            (Feature::Unused, relevance.unused),
            (Feature::Local, relevance.local),
            (Feature::Seen, relevance.seen.max(f32::from(self.makes_seen_code(&range, &replacement)))),
            (Feature::Added, names(change.new)),
            (Feature::Removed, names(change.old)),
            (Feature::ErrorMatch, f32::from(change.fits_error)),
            (Feature::TypeChange, f32::from(change.changes_type)),
            (Feature::Parameter, relevance.parameter),
            (Feature::InPrevious, relevance.in_previous),
            (Feature::InTest, relevance.in_test),
            (Feature::InFailure, relevance.in_failure),
            (Feature::SharedWords, shared_words(change.old, change.new)),
            (Feature::Purpose, likeness(change.new, change.purpose) - likeness(change.old, change.purpose)),
            (Feature::DonorLikeness, change.donor.likeness),
            (Feature::DonorNear, f32::from(change.donor.is_near)),
            // Scaled to about 1, because training regularises all weights equally.
            (Feature::Surprise, tokens.surprise / 20.0),
            (Feature::MeanSurprise, tokens.mean_surprise / 4.0),
            (Feature::OldSurprise, tokens.old_surprise / 4.0),
            (Feature::Echo, tokens.echo),
            (Feature::OldEcho, tokens.old_echo),
            (Feature::NearEcho, tokens.near_echo),
            (Feature::Quoted, tokens.quoted),
            (Feature::Covers, tokens.covers),
            (Feature::Overreach, tokens.other_lines.ln_1p()),
        ] {
            features[feature as usize] = value;
        }
        self.candidates.push(Candidate {
            file: self.file,
            edit: Edit { range, replacement },
            schema: self.schema,
            step,
            tags: change.tags,
            features,
            is_doubtful: change.is_doubtful,
        });
    }

    /// Whether the expression around the edit, once edited, occurs elsewhere in the file.
    fn makes_seen_code(&self, range: &Range<usize>, replacement: &str) -> bool {
        let encloses =
            |node: &&Node| node.range().start <= range.start && range.end <= node.range().end && node.range() != *range;
        let around = self.site.nodes.iter().rev().filter(encloses).find(|node| !node.is(Kind::ArgumentList));
        let Some(around) = around.filter(|node| node.range().len() < 120) else { return false };
        let text = self.site.source.text();
        self.context.is_seen(
            &[&text[around.range().start..range.start], replacement, &text[range.end..around.range().end]].concat(),
        )
    }

    /// Up to `most` promising values that fit one of the `wanted` types. Those that are known to fit come first.
    pub(super) fn fitting(&self, wanted: &[Type], most: usize) -> Vec<(&'s Ingredient, Fit)> {
        let mut known = rustc_hash::FxHashMap::default();
        let (mut sure, mut doubtful) = (Vec::new(), Vec::new());
        for value in self.ingredients.values.iter().filter(|value| !value.ty.is("void")) {
            match *known.entry(&value.ty).or_insert_with(|| self.site.best_fit(&value.ty, wanted)) {
                Fit::No => {}
                Fit::Unknown => doubtful.push((value, Fit::Unknown)),
                fit => sure.push((value, fit)),
            }
            if sure.len() == most {
                break;
            }
        }
        sure.into_iter().chain(doubtful.into_iter().take(most / 2)).take(most).collect()
    }
}
