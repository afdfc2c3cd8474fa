//! One piece of code that a schema can write at a site, and how promising it is.

use crate::java::typing::Type;
use crate::suggest::moves::{Tag, Tags};
use crate::suggest::relevance::{Context, Relevance};
use crate::suggest::syntax::ATOM;

/// A piece of code that could be written at a site.
#[derive(Clone)]
pub(in crate::suggest) struct Ingredient {
    /// The Java text, with `\n` line ends and no base indentation.
    pub code: String,
    pub ty: Type,
    pub tags: Tags,
    /// The precedence of the code's outermost operator.
    pub precedence: u8,
    /// Whether it may not compile, because a type inside it could not be checked.
    pub is_doubtful: bool,
    pub relevance: Relevance,
    pub donor: Donor,
}

/// Where copied code came from: how similar that place is to the site, from 0 to 1, and whether it is in the same
/// method.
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
        // Favour plain variables. Otherwise a call on a nearby variable outscores a field that the method does not use
        // yet, although it is seldom more relevant.
        let is_plain = self.is(Tag::Variable) && !self.is(Tag::Constant);
        self.relevance.prior() + self.donor.likeness + f32::from(is_plain) - burden
    }
}

/// Removes duplicates, keeping the first of each. Then keeps the `count` most promising ingredients, best first.
pub(super) fn keep_best(ingredients: &mut Vec<Ingredient>, count: usize) {
    let mut known = rustc_hash::FxHashSet::default();
    ingredients.retain(|ingredient| known.insert(ingredient.code.clone()));
    ingredients.sort_by(|a, b| b.promise().total_cmp(&a.promise()));
    ingredients.truncate(count);
}
