//! Copies statements, conditions and values from code that resembles the site (donor code), and renames their variables
//! to fit the site.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ingredient::Donor;
use super::ingredient::Ingredient;
use super::ingredient::keep_best;
use crate::java::typing::{Fit, Scope, Type, arguments, is_call};
use crate::java::{Kind, Node, Role, Source, declared_by};
use crate::suggest::moves::{Tag, Tags};
use crate::suggest::relevance::Context;
use crate::suggest::site::Site;
use crate::suggest::syntax::{clauses, indentation, is_repeatable, precedence, rewritten, unindented};

const LONGEST_STATEMENT: usize = 260;
const LONGEST_EXPRESSION: usize = 110;
/// How many pieces of donor code are tried at a site.
const MOST_TRIED: usize = 350;
/// How many pieces of each kind are kept.
const MOST_KEPT: usize = 60;
const MOST_RENAMED: usize = 2;
const NAMES_PER_VARIABLE: usize = 2;
/// Two places are compared by the identifiers within this many lines of each.
const REACH: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum DonorKind {
    Value,
    Condition,
    Exit,
    Statement,
}

struct DonorCode<'a> {
    node: Node<'a>,
    kind: DonorKind,
    /// The line number, counted as if all the sources were concatenated.
    line: usize,
}

type Locals<'a> = FxHashMap<&'a str, Type>;

/// An index of the code that can be copied from the faulty file and its related files.
pub(in crate::suggest) struct Donors<'a> {
    pieces: Vec<DonorCode<'a>>,
    /// The lines that each name is on.
    lines_of: FxHashMap<&'a str, Vec<usize>>,
    line_count: usize,
    /// A cache of each method's local variables, keyed by the address of the method's text.
    locals: RefCell<FxHashMap<usize, Rc<Locals<'a>>>>,
}

/// The donor code that was adapted to one site, by kind.
#[derive(Default)]
pub(super) struct Borrowed {
    pub values: Vec<Ingredient>,
    pub conditions: Vec<Ingredient>,
    pub exits: Vec<Ingredient>,
    pub statements: Vec<Ingredient>,
}

impl<'a> Donors<'a> {
    /// Indexes the methods of `sources`. The faulty file must come first.
    pub fn new(sources: impl Iterator<Item = &'a Source>) -> Self {
        let mut donors =
            Self { pieces: Vec::new(), lines_of: FxHashMap::default(), line_count: 0, locals: RefCell::default() };
        for source in sources {
            let bodies = source.root().subtree_without(|node| node.parent().is_some_and(Node::is_callable));
            for method in bodies.filter(|node| node.is_callable()) {
                method.subtree().filter(|node| node.is_written()).for_each(|node| donors.add(node));
            }
            donors.line_count += source.line_count() + 2 * REACH;
        }
        donors
    }

    fn add(&mut self, node: Node<'a>) {
        let (first_line, length) = (self.line_count, node.range().len());
        let mut push =
            |node: Node<'a>, kind| self.pieces.push(DonorCode { node, kind, line: first_line + node.line() });
        match node.kind() {
            Kind::Identifier => self.lines_of.entry(node.text()).or_default().push(first_line + node.line()),
            _ if length > LONGEST_STATEMENT => {}
            Kind::ReturnStatement | Kind::ThrowStatement => push(node, DonorKind::Exit),
            Kind::ExpressionStatement | Kind::IfStatement => push(node, DonorKind::Statement),
            _ if length > LONGEST_EXPRESSION => {}
            _ if node.role() == Role::Condition && node.parent_kind() != Kind::SwitchExpression => {
                let whole = node.without_parentheses();
                push(whole, DonorKind::Condition);
                for clause in clauses(whole).into_iter().filter(|clause| *clause != whole) {
                    push(clause.without_parentheses(), DonorKind::Condition);
                }
            }
            Kind::MethodInvocation | Kind::ObjectCreationExpression
                if node.parent_kind() != Kind::ExpressionStatement =>
            {
                push(node, DonorKind::Value)
            }
            _ => {}
        }
    }

    pub(super) fn adapted_to(&self, site: &Site<'a>, context: &Context) -> Borrowed {
        let likeness = self.likeness_of_lines(site);
        let is_near =
            |piece: &DonorCode| std::ptr::eq(piece.node.source(), site.source) && site.body().contains(piece.node);
        let promise = |piece: &DonorCode| likeness[piece.line] + 0.3 * f32::from(is_near(piece));
        let mut pieces: Vec<_> =
            self.pieces.iter().map(|piece| (promise(piece), piece)).filter(|pair| pair.0 > 0.0).collect();
        pieces.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut borrowed, mut known) = (Borrowed::default(), FxHashSet::default());
        let others = pieces.into_iter().map(|pair| pair.1).filter(|piece| !site.nodes.contains(&piece.node));
        for piece in others.filter(|piece| known.insert((piece.kind, piece.node.text()))).take(MOST_TRIED) {
            let donor = Donor { likeness: likeness[piece.line], is_near: is_near(piece) };
            let list = match piece.kind {
                DonorKind::Value => &mut borrowed.values,
                DonorKind::Condition => &mut borrowed.conditions,
                DonorKind::Exit => &mut borrowed.exits,
                DonorKind::Statement => &mut borrowed.statements,
            };
            list.extend(
                self.adapt(piece, site, context).into_iter().map(|ingredient| Ingredient { donor, ..ingredient }),
            );
        }
        for list in [&mut borrowed.values, &mut borrowed.conditions, &mut borrowed.exits, &mut borrowed.statements] {
            keep_best(list, MOST_KEPT);
        }
        borrowed
    }

    /// For each line, the share of the site's nearby identifiers that also occur near that line. Rare identifiers count
    /// more.
    fn likeness_of_lines(&self, site: &Site<'a>) -> Vec<f32> {
        let line = site.statement.line();
        let nearby = (line.saturating_sub(REACH).max(1)..=line + REACH).flat_map(|line| site.source.nodes_on(line));
        let mut names: Vec<_> = nearby
            .filter(|node| node.is(Kind::Identifier) && site.body().contains(*node))
            .map(Node::text)
            .take(200)
            .collect();
        names.sort_unstable();
        names.dedup();
        let (mut likeness, mut total) = (vec![0.0; self.line_count + 1], 1.0);
        for lines in names.into_iter().filter_map(|name| self.lines_of.get(name)) {
            let weight = (1.0 + self.line_count as f32 / lines.len() as f32).ln();
            let mut reached = 0;
            for &other in lines {
                let around = other.saturating_sub(REACH).max(reached)..(other + REACH + 1).min(likeness.len());
                reached = around.end;
                likeness[around].iter_mut().for_each(|sum| *sum += weight);
            }
            total += weight;
        }
        likeness.into_iter().map(|sum| sum / total).collect()
    }

    fn locals_around(&self, node: Node<'a>) -> Rc<Locals<'a>> {
        let method = node.method().unwrap_or(node);
        let read = || {
            let variables = method.subtree().flat_map(declared_by);
            Rc::new(variables.map(|local| (local.name.text(), Type::of_variable(&local))).collect())
        };
        self.locals.borrow_mut().entry(method.text().as_ptr().addr()).or_insert_with(read).clone()
    }

    fn adapt(&self, piece: &DonorCode<'a>, site: &Site<'a>, context: &Context) -> Vec<Ingredient> {
        let (node, locals) = (piece.node, self.locals_around(piece.node));
        let is_unfit = |inner: Node| {
            inner.is_comment()
                || inner.is(Kind::LambdaExpression)
                || inner.is(Kind::ClassBody)
                || !declared_by(inner).is_empty()
        };
        let is_expression = matches!(piece.kind, DonorKind::Value | DonorKind::Condition);
        if node.subtree().any(is_unfit)
            || (is_expression
                && (node.line() != node.end_line() || piece.kind == DonorKind::Condition && !is_repeatable(node)))
        {
            return Vec::new();
        }
        let uses: Vec<_> =
            node.subtree().filter(|inner| inner.is_name_in_expression() && locals.contains_key(inner.text())).collect();
        let renamings = renamings(&uses, &locals, site, context);
        if renamings.is_empty() {
            return Vec::new();
        }
        let place = site.assuming(uses.iter().map(|name| (name.text(), locals[name.text()].clone())));
        if !node.subtree().all(|inner| is_valid_at(&place, inner)) {
            return Vec::new();
        }
        let tags = match node.kind() {
            Kind::ThrowStatement => Tags::of(Tag::Throws),
            Kind::ReturnStatement => Tags::of(Tag::ReturnsValue),
            Kind::IfStatement => Tags::of(Tag::Comparison),
            _ => Tags::default().with_if(Tag::Call, node.subtree().any(is_call)),
        };
        let ty = if piece.kind == DonorKind::Condition { Type::named("boolean") } else { place.type_of(node) };
        let adapted = |renaming: Vec<(&str, &str)>| {
            let new_name = |name: &Node<'a>| Some((*name, renaming.iter().find(|pair| pair.0 == name.text())?.1));
            let code = unindented(&rewritten(node, uses.iter().filter_map(new_name)), indentation(node));
            let tags = tags.with(Tag::Borrowed).with_if(Tag::Modelled, !renaming.is_empty());
            Ingredient { precedence: precedence(node), ..Ingredient::new(context, code, ty.clone(), tags) }
        };
        renamings.into_iter().map(adapted).collect()
    }
}

/// The ways to map the donor code's locals to variables of the same type at the site. A local that is in scope at the
/// site with the same type keeps its name.
fn renamings<'s>(
    uses: &[Node<'s>],
    locals: &Locals,
    site: &'s Site,
    context: &Context,
) -> Vec<Vec<(&'s str, &'s str)>> {
    let mut missing: Vec<_> = uses.iter().map(|name| name.text()).collect();
    missing.retain(|name| site.variable(name).is_none_or(|own| own.ty != locals[name]));
    missing.sort_unstable();
    missing.dedup();
    if missing.len() > MOST_RENAMED {
        return Vec::new();
    }
    let mut renamings = vec![Vec::new()];
    for name in missing {
        let is_free = |other: &str| uses.iter().all(|used| used.text() != other);
        let fitting =
            site.variables.iter().filter(|own| own.ty == locals[name] && !own.ty.is_unknown() && is_free(&own.name));
        let mut fitting: Vec<_> =
            fitting.take(20).map(|own| (context.relevance(&own.name).prior(), own.name.as_str())).collect();
        fitting.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut longer = Vec::new();
        for renaming in &renamings {
            let unused = fitting.iter().filter(|own| renaming.iter().all(|pair: &(&str, &str)| pair.1 != own.1));
            longer.extend(unused.take(NAMES_PER_VARIABLE).map(|own| [&renaming[..], &[(name, own.1)]].concat()));
        }
        renamings = longer;
    }
    renamings
}

/// Whether one node of copied code is valid at `place`. Code from the same file may use names whose declarations are
/// unknown.
fn is_valid_at(place: &Scope, node: Node) -> bool {
    let is_same_file = std::ptr::eq(node.source(), place.source);
    match node.kind() {
        Kind::This | Kind::Super => !place.is_static && is_same_class(place, node),
        Kind::TypeIdentifier => {
            is_same_file || node.parent_kind() == Kind::ScopedTypeIdentifier || place.project.can_name(node.text())
        }
        Kind::Identifier if place.names_class(node) => is_same_file || place.project.can_name(node.text()),
        Kind::Identifier if node.is_name_in_expression() => place.variable(node.text()).is_some(),
        Kind::FieldAccess => is_same_file || !place.type_of(node).is_unknown(),
        Kind::BreakStatement | Kind::ContinueStatement => place.statement.ancestors().any(Node::is_loop),
        Kind::ThrowStatement => {
            node.parts().all(|thrown| place.may_throw(&place.type_of(thrown).name) || is_thrown_alike(place, node))
        }
        Kind::ReturnStatement => {
            let value = node.parts().next().map_or(Type::named("void"), |value| place.type_of(value));
            let is_declared_alike =
                |wanted: &Type| node.method().is_some_and(|method| Type::of_node(method.field(Role::Type)) == *wanted);
            place
                .return_type()
                .is_some_and(|wanted| is_declared_alike(&wanted) || place.project.fit(&value, &wanted) > Fit::Unknown)
        }
        Kind::MethodInvocation | Kind::ObjectCreationExpression => match place.resolve(node) {
            Some(callee) => {
                let types: Vec<_> = arguments(node).into_iter().map(|argument| place.type_of(argument)).collect();
                callee.throws.iter().all(|thrown| place.may_throw(thrown)) && place.call_fit(&callee, &types) > Fit::No
            }
            None => {
                is_same_file
                    && is_thrown_alike(place, node)
                    && (node.field(Role::Object).is_some()
                        || !place.is_static && is_same_class(place, node)
                        || !node.is(Kind::MethodInvocation))
            }
        },
        _ => true,
    }
}

fn is_same_class(place: &Scope, node: Node) -> bool {
    let class = |node: Node| {
        node.ancestors()
            .find(|around| around.is(Kind::ClassBody) || around.is(Kind::EnumBody))
            .map(|body| body.text().as_ptr())
    };
    class(node) == class(place.statement)
}

/// Whether checked exceptions from the donor code are safe at `place`: the method there declares all that the donor's
/// method declares, and no `try` around the donor code has a `catch`.
fn is_thrown_alike(place: &Scope, node: Node) -> bool {
    let declared = node.method().and_then(|method| method.child(Kind::Throws)).into_iter().flat_map(Node::parts);
    let is_own = |thrown: Node| {
        place.callable().and_then(|own| own.child(Kind::Throws)).is_some_and(|own| own.text().contains(thrown.text()))
    };
    declared.into_iter().all(is_own) && node.ancestors().all(|around| around.child(Kind::CatchClause).is_none())
}
