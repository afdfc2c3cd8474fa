//! Repair expressions: the variables, literals, fields and calls that could be written at a site.

use super::ingredient::Ingredient;
use super::ingredient::keep_best;
use crate::java::typing::{Fit, Member, MemberKind, Type};
use crate::java::{Kind, Node, Role};
use crate::suggest::hints::Hints;
use crate::suggest::moves::{Tag, Tags};
use crate::suggest::relevance::Context;
use crate::suggest::site::Site;
use crate::suggest::syntax::{UNARY, is_repeatable};

const MOST_VARIABLES: usize = 150;
const MOST_RECEIVERS: usize = 10;
const MOST_INNER_RECEIVERS: usize = 4;
const MOST_HELPERS: usize = 5;
const MOST_PARAMETERS: usize = 3;
const CHOICES_PER_ARGUMENT: usize = 3;
const CALLS_PER_METHOD: usize = 4;
const MOST_VALUES: usize = 1_500;
const FURTHEST_LINE: usize = 150;
const LITERALS: [(&str, &str); 7] = [
    ("0", "int"),
    ("1", "int"),
    ("-1", "int"),
    ("true", "boolean"),
    ("false", "boolean"),
    ("null", "null"),
    ("\"\"", "String"),
];

struct Pool<'s, 'a> {
    site: &'s Site<'a>,
    context: &'s Context<'s>,
    values: Vec<Ingredient>,
    variables: Vec<Ingredient>,
    /// A cache of the candidate arguments for each parameter type.
    choices: rustc_hash::FxHashMap<Type, Vec<(String, Fit)>>,
}

/// The classes whose static members the method uses, nearest to the site first.
pub(super) fn helpers(site: &Site) -> Vec<String> {
    let mut named: Vec<_> = nearby_nodes(site).filter(|&node| site.names_class(node)).collect();
    named.sort_by_key(|node| node.line().abs_diff(site.statement.line()));
    let mut helpers: Vec<String> = Vec::new();
    for class in named.into_iter().map(Node::text) {
        if helpers.len() < MOST_HELPERS && helpers.iter().all(|known| known != class) {
            helpers.push(class.into());
        }
    }
    helpers
}

fn nearby_nodes<'a>(site: &Site<'a>) -> impl Iterator<Item = Node<'a>> {
    let (source, line) = (site.source, site.statement.line());
    let nearby = source.line_range(line.saturating_sub(FURTHEST_LINE).max(1)).start
        ..source.line_range((line + FURTHEST_LINE).min(source.line_count())).end;
    let is_wanted =
        move |node: &Node| node.is_written() && node.range().len() < 80 && nearby.contains(&node.range().start);
    site.body().subtree().filter(is_wanted).take(20_000)
}

pub(super) fn values(
    site: &Site,
    context: &Context,
    hints: &Hints,
    helpers: &[String],
    borrowed: Vec<Ingredient>,
) -> Vec<Ingredient> {
    let mut pool = Pool { site, context, values: Vec::new(), variables: Vec::new(), choices: Default::default() };
    for variable in &site.variables {
        let is_constant = variable.is_final && !variable.is_local && variable.name.starts_with(char::is_uppercase);
        pool.add(
            variable.name.clone(),
            variable.ty.clone(),
            Tags::of(Tag::Variable).with_if(Tag::Constant, is_constant),
        );
    }
    keep_best(&mut pool.values, MOST_VARIABLES);
    pool.variables = pool.values.clone();
    if !site.is_static && site.statement.ancestors().any(Node::is_type_declaration) {
        pool.add("this".into(), site.this.clone(), Tags::of(Tag::Literal));
    }
    for (code, ty) in LITERALS {
        pool.add(code.into(), Type::named(ty), Tags::of(Tag::Literal));
    }
    pool.add_code_of_the_method();
    for (code, ty) in &hints.literals {
        pool.add(code.clone(), Type::named(ty), Tags::of(Tag::Literal).with(Tag::FromEvidence));
    }
    pool.values.extend(borrowed);
    pool.add_members(helpers);
    let mut values = pool.values;
    for negative in values.iter_mut().filter(|value| value.code.starts_with('-')) {
        negative.precedence = UNARY - 1;
    }
    keep_best(&mut values, MOST_VALUES);
    values
}

impl Pool<'_, '_> {
    fn add(&mut self, code: String, ty: Type, tags: Tags) {
        self.values.push(Ingredient::new(self.context, code, ty, tags));
    }

    /// Adds the literals, calls and accesses that the method already contains. They are usable even where the
    /// declaration of their type is not available.
    fn add_code_of_the_method(&mut self) {
        let site = self.site;
        let is_in_scope =
            |name: Node| site.variable(name.text()).is_some() || name.text().starts_with(char::is_uppercase);
        let is_movable = |node: Node| {
            let is_allowed = |call: Node| {
                site.resolve(call).is_none_or(|callee| callee.throws.iter().all(|thrown| site.may_throw(thrown)))
            };
            is_repeatable(node)
                && node.subtree().filter(|inner| inner.is_name_in_expression()).all(is_in_scope)
                && node.subtree().filter(|inner| inner.is(Kind::MethodInvocation)).all(is_allowed)
        };
        let mut known = rustc_hash::FxHashSet::default();
        for node in nearby_nodes(site) {
            let tags = match node.kind() {
                _ if node.is_literal() => Tags::of(Tag::Literal),
                Kind::MethodInvocation => {
                    Tags::of(Tag::Call).with_if(Tag::TakesArguments, !node.text().ends_with("()"))
                }
                Kind::FieldAccess | Kind::ArrayAccess
                    if !site.names_class(node) && node.field_text(Role::Object) != "this" =>
                {
                    Tags::of(Tag::Access)
                }
                _ => continue,
            };
            if known.insert(node.text()) && !node.text().contains(['\n', '\r']) && is_movable(node) {
                self.add(node.text().into(), site.type_of(node), tags);
            }
        }
    }

    fn add_members(&mut self, helpers: &[String]) {
        let site = self.site;
        let own_arity =
            site.callable().and_then(|method| method.field(Role::Parameters)).map(|list| list.parts().count());
        let is_itself = |method: &Member| {
            site.callable().is_some_and(|own| own.field_text(Role::Name) == method.name)
                && own_arity == Some(method.parameters.len())
        };
        for method in site.own_members.iter().filter(|member| member.kind == MemberKind::Method) {
            if method.name != "getClass" && !is_itself(method) {
                self.add_uses("", method);
            }
        }
        let variables = self.variables.iter().filter(|variable| variable.ty.can_be_null()).take(MOST_RECEIVERS);
        let mut receivers: Vec<_> = variables.map(|variable| (variable.code.clone(), variable.ty.clone())).collect();
        let is_inner = |value: &&Ingredient| {
            !value.is(Tag::Variable)
                && !value.is(Tag::Literal)
                && value.ty.can_be_null()
                && site.nodes.iter().any(|node| node.text() == value.code)
        };
        let inner = self.values.iter().filter(is_inner).take(MOST_INNER_RECEIVERS);
        receivers.extend(inner.map(|value| (value.code.clone(), value.ty.clone())));
        let is_usable = |member: &&Member| member.kind != MemberKind::Constructor && site.can_see(member, false);
        for (receiver, ty) in receivers {
            for member in site.project.members(&ty).iter().filter(is_usable).filter(|member| !member.is_static) {
                self.add_uses(&format!("{receiver}."), member);
            }
        }
        for class in helpers {
            for member in
                site.project.members(&Type::parse(class)).iter().filter(is_usable).filter(|member| member.is_static)
            {
                self.add_uses(&format!("{class}."), member);
            }
        }
    }

    fn add_uses(&mut self, receiver: &str, member: &Member) {
        if !self.site.may_propose(member) || member.parameters.len() > MOST_PARAMETERS {
            return;
        }
        if member.kind == MemberKind::Field {
            let tags = Tags::of(Tag::Access).with_if(Tag::Constant, member.is_static && member.is_final);
            return self.add(format!("{receiver}{}", member.name), member.result.clone(), tags);
        }
        for parameter in &member.parameters {
            if !self.choices.contains_key(parameter) {
                self.choices.insert(parameter.clone(), self.arguments_for(parameter));
            }
        }
        let mut calls: Vec<(Vec<&str>, bool)> = vec![(Vec::new(), false)];
        for parameter in &member.parameters {
            let mut longer = Vec::new();
            for (arguments, is_doubtful) in &calls {
                let is_new = |choice: &&(String, Fit)| {
                    !arguments.contains(&&*choice.0) && Some(&*choice.0) != receiver.strip_suffix('.')
                };
                for (code, fit) in self.choices[parameter].iter().filter(is_new).take(CHOICES_PER_ARGUMENT) {
                    longer.push(([&arguments[..], &[code]].concat(), *is_doubtful || *fit == Fit::Unknown));
                }
            }
            longer.truncate(CALLS_PER_METHOD);
            calls = longer;
        }
        let tags = Tags::of(Tag::Call).with_if(Tag::TakesArguments, !member.parameters.is_empty());
        for (arguments, is_doubtful) in calls {
            let code = format!("{receiver}{}({})", member.name, arguments.join(", "));
            self.values
                .push(Ingredient { is_doubtful, ..Ingredient::new(self.context, code, member.result.clone(), tags) });
        }
    }

    /// The candidate arguments for a parameter type. Variables that the method uses and that are known to fit come
    /// first, then literals, then the other variables.
    fn arguments_for(&self, parameter: &Type) -> Vec<(String, Fit)> {
        let fits = self.variables.iter().map(|variable| (variable, self.site.project.fit(&variable.ty, parameter)));
        let mut fits: Vec<_> = fits.filter(|fit| fit.1 > Fit::No).collect();
        fits.sort_by_key(|(variable, fit)| {
            (*fit == Fit::Unknown, variable.is(Tag::Constant) && variable.relevance.distance == 0.0)
        });
        let sure =
            fits.iter().filter(|(variable, fit)| *fit > Fit::Unknown && variable.relevance.distance > 0.0).count();
        let mut choices: Vec<_> = fits.into_iter().map(|(variable, fit)| (variable.code.clone(), fit)).collect();
        let literals: &[&str] = match parameter.unboxed() {
            Some("boolean") => &["true", "false"],
            Some("int") => &["0", "1"],
            _ => &[],
        };
        choices.splice(sure..sure, literals.iter().map(|literal| (literal.to_string(), Fit::Exact)));
        choices.truncate(CHOICES_PER_ARGUMENT + MOST_PARAMETERS);
        choices
    }
}
