//! Builds the boolean conditions that a patch could test at a site.

use super::ingredient::Ingredient;
use super::ingredient::keep_best;
use crate::java::typing::{Fit, Type};
use crate::java::{Kind, Node};
use crate::suggest::hints::Hints;
use crate::suggest::moves::{Tag, Tags};
use crate::suggest::relevance::Context;
use crate::suggest::site::Site;
use crate::suggest::syntax::{UNARY, clauses, is_repeatable, precedence, precedence_of, rewritten};

const MOST_FLAGS: usize = 45;
const MOST_NULL_TESTS: usize = 14;
const MOST_NUMBERS: usize = 5;
const MOST_COMPARISONS: usize = 90;
const MOST_LITERAL_TESTS: usize = 30;
const MOST_MODELLED: usize = 24;
const MOST_BORROWED: usize = 30;

struct ConditionBuilder<'s, 'a> {
    site: &'s Site<'a>,
    context: &'s Context<'s>,
    values: &'s [Ingredient],
}

pub(super) fn conditions(
    site: &Site,
    context: &Context,
    hints: &Hints,
    values: &[Ingredient],
    mut borrowed: Vec<Ingredient>,
) -> Vec<Ingredient> {
    keep_best(&mut borrowed, MOST_BORROWED);
    let opposites: Vec<_> = borrowed.iter().filter_map(opposite).collect();
    let tests = ConditionBuilder { site, context, values };
    let kinds = [
        (tests.modelled(), MOST_MODELLED),
        (borrowed, MOST_BORROWED),
        (opposites, MOST_BORROWED),
        (tests.flags(), 2 * MOST_FLAGS),
        (tests.null_tests(), 2 * MOST_NULL_TESTS),
        (tests.comparisons(), MOST_COMPARISONS),
        (tests.with_literals(hints), MOST_LITERAL_TESTS),
    ];
    let mut all = Vec::new();
    for (mut kind, most) in kinds {
        keep_best(&mut kind, most);
        all.extend(kind);
    }
    keep_best(&mut all, usize::MAX);
    all
}

impl ConditionBuilder<'_, '_> {
    fn test(&self, code: String, precedence: u8, tags: Tags) -> Ingredient {
        Ingredient { precedence, ..Ingredient::new(self.context, code, Type::named("boolean"), tags) }
    }

    fn comparison(&self, left: &Ingredient, operator: &str, right: &str, kind: Tag) -> Ingredient {
        let tags = Tags::of(kind)
            .with_if(Tag::Call, left.is(Tag::Call) || right.ends_with(')'))
            .with_if(Tag::Equality, operator == "==")
            .with_if(Tag::Negated, operator == "!=")
            .with_if(Tag::WithZero, right == "0");
        self.test(format!("{} {operator} {right}", left.code), precedence_of(operator), tags)
    }

    /// The values of a wanted type that are worth testing. Literals, doubtful values and invented calls are skipped.
    fn subjects(&self, is_wanted: impl Fn(&Type) -> bool) -> impl Iterator<Item = &Ingredient> {
        self.values.iter().filter(move |value| {
            let is_made_up =
                value.is(Tag::TakesArguments) && value.relevance.seen == 0.0 || value.code.starts_with("new ");
            !value.is(Tag::Literal) && !value.is_doubtful && !is_made_up && is_wanted(&value.ty)
        })
    }

    fn flags(&self) -> Vec<Ingredient> {
        let flags =
            self.values.iter().filter(|value| value.ty.is_boolean() && !value.is(Tag::Literal)).take(MOST_FLAGS);
        let negated = |flag: &Ingredient| Ingredient {
            code: format!("!{}", flag.code),
            tags: flag.tags.with(Tag::Negated),
            precedence: UNARY,
            ..flag.clone()
        };
        flags.flat_map(|flag| [flag.clone(), negated(flag)]).collect()
    }

    fn null_tests(&self) -> Vec<Ingredient> {
        let objects = self
            .subjects(Type::can_be_null)
            .filter(|value| !value.is(Tag::Constant) && !value.code.ends_with("toString()"));
        let is_sure = |value: &&Ingredient| !value.ty.is_unknown() || value.is(Tag::Variable);
        let objects = objects.filter(is_sure).take(MOST_NULL_TESTS);
        objects
            .flat_map(|value| ["==", "!="].map(|operator| self.comparison(value, operator, "null", Tag::NullTest)))
            .collect()
    }

    fn comparisons(&self) -> Vec<Ingredient> {
        let numbers: Vec<_> = self.subjects(|ty| ty.numeric_rank().is_some()).take(MOST_NUMBERS + 2).collect();
        let mut tests = Vec::new();
        for left in numbers.iter().filter(|number| !number.is(Tag::Constant)).take(MOST_NUMBERS) {
            for (operator, right) in [
                ("==", "0"),
                ("!=", "0"),
                (">", "0"),
                ("<", "0"),
                (">=", "0"),
                ("<=", "0"),
                ("==", "1"),
                (">", "1"),
                ("<", "1"),
                ("==", "-1"),
                ("!=", "-1"),
            ] {
                if !left.ty.is("char") && (right == "0" || left.ty.is_integer()) {
                    tests.push(self.comparison(left, operator, right, Tag::Comparison));
                }
            }
            for right in
                numbers.iter().filter(|right| right.code != left.code && right.ty.unboxed() == left.ty.unboxed())
            {
                let operators = ["<", "<=", ">", ">=", "==", "!="];
                tests.extend(operators.map(|operator| self.comparison(left, operator, &right.code, Tag::Comparison)));
            }
        }
        tests
    }

    /// Tests that compare a value with a literal from the failing test, or with a constant of its enum.
    fn with_literals(&self, hints: &Hints) -> Vec<Ingredient> {
        let mut tests = Vec::new();
        let of_type = |name: &'static str| {
            hints.literals.iter().filter(move |literal| literal.1 == name).take(6).map(|literal| &literal.0)
        };
        let from_evidence = Tags::of(Tag::FromEvidence);
        for text in self.subjects(|ty| ty.is("String")).take(2) {
            for literal in of_type("String") {
                let calls = ["equals", "startsWith", "endsWith", "contains"]
                    .map(|method| format!("{}.{method}({literal})", text.code));
                tests.extend(calls.map(|call| self.test(call, UNARY, from_evidence.with(Tag::Call))));
            }
        }
        for letter in self.subjects(|ty| ty.is("char")).take(2) {
            for literal in of_type("char") {
                tests
                    .extend(["==", "!="].map(|operator| self.comparison(letter, operator, literal, Tag::FromEvidence)));
            }
        }
        let is_enum = |ty: &Type| {
            ty.dimensions == 0 && self.site.project.extends(&ty.name, "Enum") && self.site.project.can_name(&ty.name)
        };
        for value in self.subjects(is_enum).filter(|value| !value.is(Tag::Constant)).take(2) {
            let members = self.site.project.members(&value.ty);
            for constant in
                members.iter().filter(|member| member.is_static && member.is_final && member.result == value.ty)
            {
                let right = format!("{}.{}", value.ty.name, constant.name);
                tests.extend(["==", "!="].map(|operator| self.comparison(value, operator, &right, Tag::Constant)));
            }
        }
        tests
    }

    /// Variations of the statement's own conditions: a clause with one operand changed, or a condition with its
    /// literals switched between upper and lower case.
    fn modelled(&self) -> Vec<Ingredient> {
        let (site, mut tests) = (self.site, Vec::new());
        let own = site.conditions().into_iter().flat_map(clauses).map(Node::without_parentheses);
        for clause in own.filter(|&clause| is_repeatable(clause) && clause.line() == clause.end_line()).take(4) {
            let is_operand = |node: &Node| {
                *node != clause && (node.is_literal() || node.is_name_in_expression() || node.is(Kind::FieldAccess))
            };
            for operand in clause.subtree().filter(is_operand).filter(|&node| !site.names_class(node)).take(6) {
                let ty = site.type_of(operand);
                let is_alike = |other: &&Ingredient| {
                    let is_same_form = other.is(Tag::Literal) == operand.is_literal() && !other.is(Tag::Call);
                    is_same_form && other.code != operand.text() && site.project.fit(&other.ty, &ty) == Fit::Exact
                };
                let mut others: Vec<_> =
                    self.values.iter().filter(is_alike).take(4).map(|other| other.code.clone()).collect();
                others.extend(in_other_case(operand));
                for other in others.iter().filter(|other| *other != operand.text()) {
                    let code = rewritten(clause, [(operand, other.as_str())]);
                    tests.push(self.test(code, precedence(clause), Tags::of(Tag::Modelled)));
                }
            }
        }
        for whole in
            site.conditions().into_iter().filter(|&whole| is_repeatable(whole) && whole.line() == whole.end_line())
        {
            let literals: Vec<_> = whole.subtree().filter_map(|node| Some((node, in_other_case(node)?))).collect();
            if literals.len() > 1 {
                let code = rewritten(whole, literals.iter().map(|(node, other)| (*node, other.as_str())));
                tests.push(self.test(code, precedence(whole), Tags::of(Tag::Modelled)));
            }
        }
        tests
    }
}

/// Negates a copied flag or call, since the code it came from may test for the case that this code must rule out.
/// `None` for a binary expression.
fn opposite(test: &Ingredient) -> Option<Ingredient> {
    if test.precedence < UNARY {
        return None;
    }
    Some(match test.code.strip_prefix('!') {
        Some(plain) => Ingredient { code: plain.into(), ..test.clone() },
        None => Ingredient {
            code: format!("!{}", test.code),
            tags: test.tags.with(Tag::Negated),
            precedence: UNARY,
            ..test.clone()
        },
    })
}

/// A string or character literal in upper case, or in lower case if it is upper case already.
fn in_other_case(literal: Node) -> Option<String> {
    let text = literal.text();
    if !matches!(literal.kind(), Kind::StringLiteral | Kind::CharacterLiteral) || text.contains('\\') {
        return None;
    }
    [text.to_uppercase(), text.to_lowercase()].into_iter().find(|other| other != text)
}
