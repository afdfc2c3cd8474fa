//! Collects the code that schemas are filled with (ingredients): values, conditions, exit statements, and statements
//! copied from elsewhere.

mod conditions;
mod donors;
mod exits;
mod ingredient;
mod related;
mod values;

pub(super) use donors::Donors;
pub(super) use ingredient::{Donor, Ingredient};
pub(super) use related::related_sources;

use super::hints::Hints;
use super::relevance::Context;
use super::site::Site;

/// The ingredients for one site. In each list, the most promising come first.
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
    pub fn at<'a>(site: &'a Site<'a>, context: &Context, hints: &Hints, donors: &Donors<'a>) -> Self {
        let borrowed = donors.adapted_to(site, context);
        let helpers = values::helpers(site);
        let values = values::values(site, context, hints, &helpers, borrowed.values);
        Self {
            conditions: conditions::conditions(site, context, hints, &values, borrowed.conditions),
            exits: exits::exits(site, context, hints, &values, borrowed.exits),
            statements: borrowed.statements,
            values,
            helpers,
        }
    }
}
