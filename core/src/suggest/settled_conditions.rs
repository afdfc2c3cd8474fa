//! Detects conditions whose result is already known from earlier code, such as `x != null` inside `if (x == null)`. One
//! branch of such a condition can never run.

use super::syntax::{is_repeatable, operator};
use crate::java::{Kind, Node, Role};

/// How many statements before a condition are searched for an early exit.
const STATEMENTS_SEARCHED: usize = 20;

/// Whether `node` is an `if`, a `while` or a `?:` whose condition has a known result.
pub(super) fn has_settled_condition(node: Node) -> bool {
    let is_branching = matches!(node.kind(), Kind::IfStatement | Kind::TernaryExpression | Kind::WhileStatement);
    let Some(condition) = node.field(Role::Condition).filter(|_| is_branching) else { return false };
    let facts = facts_at(node);
    // The condition cannot be true (or false) if a clause that this requires is known to have the opposite value.
    [true, false].into_iter().flat_map(|value| implied_by(condition, value)).any(|needed| {
        let is_loop_entry = node.is(Kind::WhileStatement) && !needed.holds_in_branch;
        !is_loop_entry && facts.iter().any(|fact| fact.contradicts(&needed) && fact.still_holds_at(node))
    })
}

/// The knowledge that the boolean expression `test` has the given `value`.
struct Fact<'s> {
    test: Node<'s>,
    value: bool,
    /// Whether the fact follows from the whole condition being true. Otherwise it follows from its being false.
    holds_in_branch: bool,
}

/// The facts about a condition's clauses that follow if the condition has the value `whole`.
fn implied_by(condition: Node<'_>, whole: bool) -> Vec<Fact<'_>> {
    let (mut waiting, mut facts) = (vec![(condition, whole)], Vec::new());
    while let Some((test, value)) = waiting.pop() {
        let test = test.without_parentheses();
        let parts = |roles: &[Role]| roles.iter().filter_map(|&role| test.field(role)).collect::<Vec<_>>();
        match (operator(test), value) {
            ("!", _) => waiting.extend(parts(&[Role::Operand]).into_iter().map(|part| (part, !value))),
            ("&&", true) | ("||", false) => {
                waiting.extend(parts(&[Role::Left, Role::Right]).into_iter().map(|part| (part, value)));
            }
            _ if is_repeatable(test) => facts.push(Fact { test, value, holds_in_branch: whole }),
            _ => {}
        }
    }
    facts
}

/// The facts that hold at `node`. They come from enclosing conditions, and from early exits such as
/// `if (x == null) return;`.
fn facts_at(node: Node<'_>) -> Vec<Fact<'_>> {
    let mut facts = Vec::new();
    let is_same_code =
        |around: &Node| !around.is_callable() && !around.is(Kind::LambdaExpression) && !around.kind().is_body();
    for inner in node.and_ancestors().take_while(is_same_code) {
        let outer = inner.parent().and_then(|outer| outer.field(Role::Condition));
        match (outer, inner.role(), inner.parent_kind()) {
            (Some(condition), Role::Consequence, _) | (Some(condition), Role::Body, Kind::WhileStatement) => {
                facts.extend(implied_by(condition, true));
            }
            (Some(condition), Role::Alternative, _) => facts.extend(implied_by(condition, false)),
            (.., Kind::Block) => {
                let earlier = std::iter::successors(inner.previous_part(), |statement| statement.previous_part());
                let conditions = earlier.take(STATEMENTS_SEARCHED).filter_map(condition_of_early_exit);
                facts.extend(conditions.flat_map(|condition| implied_by(condition, false)));
            }
            _ => {}
        }
    }
    facts
}

fn condition_of_early_exit(statement: Node<'_>) -> Option<Node<'_>> {
    let branch = statement.field(Role::Consequence).filter(|_| statement.is(Kind::IfStatement))?;
    let last = if branch.is(Kind::Block) { branch.parts().last()? } else { branch };
    let leaves = matches!(last.kind(), Kind::ReturnStatement | Kind::ThrowStatement | Kind::ContinueStatement);
    statement.field(Role::Condition).filter(|_| leaves)
}

impl Fact<'_> {
    fn contradicts(&self, other: &Self) -> bool {
        if self.test.has_same_tokens(other.test) {
            return self.value != other.value;
        }
        let is_same =
            |role| self.test.field(role).zip(other.test.field(role)).is_some_and(|(a, b)| a.has_same_tokens(b));
        let are_opposites = |a, b| matches!((a, b), ("==", "!=") | ("<", ">=") | (">", "<="));
        let (own, others) = (operator(self.test), operator(other.test));
        // Opposite orderings such as `a < b` and `a >= b` are both false if an operand is NaN.
        let can_both_be_false = !self.value && own != "==" && own != "!=";
        is_same(Role::Left)
            && is_same(Role::Right)
            && (are_opposites(own, others) || are_opposites(others, own))
            && self.value == other.value
            && !can_both_be_false
    }

    /// Whether the fact is still valid at `node`: no code that can run after the test and before `node` may change it.
    fn still_holds_at(&self, node: Node) -> bool {
        let Some(shared) = node.ancestors().find(|around| around.contains(self.test)) else { return false };
        let loops = node.ancestors().take_while(|around| *around != shared).filter(|around| around.is_loop());
        let end = loops.last().map_or(node.range().start, |outermost| outermost.range().end);
        let is_between = |other: &Node| self.test.range().end <= other.range().start && other.range().start < end;

        let names: Vec<_> = self.test.subtree().filter(|part| part.is(Kind::Identifier)).map(Node::text).collect();
        let locals = crate::java::locals_at(node);
        let reads_only_locals = names.iter().all(|name| locals.iter().any(|local| local.name.text() == *name))
            && !self.test.subtree().any(|part| part.is(Kind::ArrayAccess));
        let may_change_it = |other: Node| match other.kind() {
            Kind::MethodInvocation | Kind::ObjectCreationExpression | Kind::SynchronizedStatement => !reads_only_locals,
            _ => other.is_assigned() && (!reads_only_locals || names.contains(&other.text())),
        };
        // A call such as `iterator.next()` gives a new value each time.
        let is_getter = |call: Node| {
            ["is", "has", "get", "equals", "contains", "size", "length", "startsWith", "endsWith"]
                .iter()
                .any(|start| call.field_text(Role::Name).starts_with(start))
        };
        self.test.subtree().filter(|part| part.is(Kind::MethodInvocation)).all(is_getter)
            && !shared.subtree().filter(is_between).any(may_change_it)
    }
}
