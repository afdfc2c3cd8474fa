//! Builds the `return`, `throw`, `continue` and `break` statements that a patch could use at a site.

use super::ingredient::Ingredient;
use crate::java::typing::{Fit, Type};
use crate::suggest::hints::Hints;
use crate::suggest::moves::{Tag, Tags};
use crate::suggest::relevance::Context;
use crate::suggest::site::Site;

const MOST_BORROWED: usize = 3;

pub(super) fn exits(
    site: &Site,
    context: &Context,
    hints: &Hints,
    values: &[Ingredient],
    borrowed: Vec<Ingredient>,
) -> Vec<Ingredient> {
    let exit = |code: String, tags: Tags| Ingredient::new(context, code, Type::named("void"), tags);
    let mut exits = Vec::new();
    for thrown in hints.expected_exceptions.iter().filter_map(|class| throwing(site, class)) {
        exits.push(exit(thrown, Tags::of(Tag::Throws).with(Tag::FromEvidence)));
    }
    if site.is_in_loop() {
        exits.push(exit("continue;".into(), Tags::of(Tag::Skips)));
    }
    if let Some(ty) = site.return_type() {
        for value in ty.neutral_values() {
            exits.push(exit(format!("{};", format!("return {value}").trim()), Tags::of(Tag::ReturnsNothing)));
        }
        let is_plain =
            |value: &&Ingredient| value.relevance.local > 0.0 && value.is(Tag::Variable) || value.code == "this";
        let fitting = values.iter().filter(is_plain).filter(|value| site.project.fit(&value.ty, &ty) == Fit::Exact);
        exits.extend(fitting.take(2).map(|value| exit(format!("return {};", value.code), Tags::of(Tag::ReturnsValue))));
    }
    let is_new = |other: &Ingredient| exits.iter().all(|known| known.code != other.code);
    let borrowed: Vec<_> = borrowed.into_iter().filter(is_new).take(MOST_BORROWED).collect();
    exits.extend(borrowed);
    if site.is_in_loop() {
        exits.push(exit("break;".into(), Tags::of(Tag::Skips).with(Tag::Negated)));
    }
    exits
}

fn throwing(site: &Site, class: &str) -> Option<String> {
    if !site.project.can_name(class) || !site.may_throw(class) {
        return None;
    }
    let constructors = site.constructors(&Type::named(class));
    let takes =
        |arguments: &[Type]| constructors.iter().any(|constructor| site.call_fit(constructor, arguments) == Fit::Exact);
    if constructors.is_empty() || takes(&[]) {
        return Some(format!("throw new {class}();"));
    }
    takes(&[Type::named("String")]).then(|| format!("throw new {class}(\"Invalid value\");"))
}
