//! One piece of code that a schema can write at a site, and how promising it is.

use crate::java::typing::Type;
use crate::suggest::moves::{Tag, Tags};
use crate::suggest::relevance::{Context, Relevance};
use crate::suggest::syntax::ATOM;

/// A piece of code that could be written at a site.
#[derive(Clone)]
pub(in crate::suggest) struct Ingredient {
    /// Its lines end in `\n`, and are indented from 0.
    pub code: String,
    pub ty: Type,
    pub tags: Tags,
    /// How tightly it binds.
    pub precedence: u8,
    /// Whether a type inside it is in doubt.
    pub is_doubtful: bool,
    pub relevance: Relevance,
    pub donor: Donor,
}

/// Of borrowed code, how like the site its place is, from 0 to 1, and whether that is in the same method.
#[derive(Clone, Copy, Default)]
pub(in crate::suggest) struct Donor {
    pub likeness: f32,
    pub is_near: bool,
}

impl Ingredient {
    pub fn new(context: &Context, code: String, ty: Type, tags: Tags) -> Self {
        Self {
            relevance: context.relevance(&code),
            code,
            ty,
            tags,
            precedence: ATOM,
            is_doubtful: false,
            donor: Donor::default(),
        }
    }

    pub fn is(&self, tag: Tag) -> bool {
        self.tags.has(tag)
    }

    fn promise(&self) -> f32 {
        let burden = 0.5 * f32::from(self.is(Tag::Call))
            + 0.5 * f32::from(self.is(Tag::TakesArguments))
            + f32::from(self.is_doubtful);
        // A call on a nearby variable looks more relevant than a field that the method lacks, and seldom is.
        let is_plain = self.is(Tag::Variable) && !self.is(Tag::Constant);
        self.relevance.prior() + self.donor.likeness + f32::from(is_plain) - burden
    }
}

/// Keeps the first of equal ones, then the most promising.
pub(super) fn keep_best(ingredients: &mut Vec<Ingredient>, count: usize) {
    let mut known = rustc_hash::FxHashSet::default();
    ingredients.retain(|ingredient| known.insert(ingredient.code.clone()));
    ingredients.sort_by(|a, b| b.promise().total_cmp(&a.promise()));
    ingredients.truncate(count);
}
