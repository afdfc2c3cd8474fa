//! What schemas are filled with: values, conditions, ways out, and statements from elsewhere.

mod conditions;
mod donors;
mod exits;
mod related;
mod values;

pub(super) use donors::Donors;
pub(super) use related::related_sources;

pub(super) use super::hints::{Hints, escaped};
use super::moves::{Tag, Tags};
use super::relevance::{Context, Relevance};
use super::site::Site;
use super::syntax::ATOM;
use crate::java::typing::Type;

/// A piece of code that could be written at a site.
#[derive(Clone)]
pub(super) struct Ingredient {
    /// Its lines end in `\n`, and are indented from 0.
    pub code: String,
    pub ty: Type,
    pub tags: Tags,
    /// How tightly it binds.
    pub strength: u8,
    /// Whether a type inside it is in doubt.
    pub is_doubtful: bool,
    pub relevance: Relevance,
    pub donor: Donor,
}

/// Of borrowed code, how like the site its place is, from 0 to 1, and whether that is in the same method.
#[derive(Clone, Copy, Default)]
pub(super) struct Donor {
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
            strength: ATOM,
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
fn keep_best(ingredients: &mut Vec<Ingredient>, count: usize) {
    let mut known = rustc_hash::FxHashSet::default();
    ingredients.retain(|ingredient| known.insert(ingredient.code.clone()));
    ingredients.sort_by(|a, b| b.promise().total_cmp(&a.promise()));
    ingredients.truncate(count);
}

/// In each list, the most promising come first.
#[derive(Default)]
pub(super) struct Ingredients {
    pub values: Vec<Ingredient>,
    pub conditions: Vec<Ingredient>,
    /// `return`, `throw`, `continue` and `break`.
    pub exits: Vec<Ingredient>,
    pub statements: Vec<Ingredient>,
    /// The classes whose static members are worth a try.
    pub helpers: Vec<String>,
}

impl Ingredients {
    pub fn at<'a>(site: &'a Site<'a>, context: &Context, evidence: &Hints, donors: &Donors<'a>) -> Self {
        let borrowed = donors.adapted_to(site, context);
        let helpers = values::helpers(site);
        let values = values::values(site, context, evidence, &helpers, borrowed.values);
        Self {
            conditions: conditions::conditions(site, context, evidence, &values, borrowed.conditions),
            exits: exits::exits(site, context, evidence, &values, borrowed.exits),
            statements: borrowed.statements,
            values,
            helpers,
        }
    }
}
