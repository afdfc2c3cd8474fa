//! Reachability and definite-assignment analysis, following section 14.22 and chapter 16 of the Java Language
//! Specification. As a simplification, `&&`, `||` and `?:` are assumed to evaluate all their operands.

use super::compile_error::CompileError;
use super::{Kind, Node, Role};

/// Code nested deeper than this is assumed to be correct, so that the recursive walk cannot overflow the stack.
const DEEPEST_NESTING: usize = 100;

/// A variable that is declared without a value. The Java Language Specification calls such a final variable "blank".
pub(super) struct UnassignedVariable<'s> {
    pub name: &'s str,
    pub is_final: bool,
    pub is_field: bool,
}

/// What is known at one point in the code. The bit sets have one bit for each variable in `Walk::blanks`.
#[derive(Clone, Copy)]
struct FlowState {
    is_reached: bool,
    surely_set: u64,
    maybe_set: u64,
}

const START: FlowState = FlowState { is_reached: true, surely_set: 0, maybe_set: 0 };
const UNREACHED: FlowState = FlowState { is_reached: false, surely_set: u64::MAX, maybe_set: 0 };

impl FlowState {
    fn or(self, other: Self) -> Self {
        Self {
            is_reached: self.is_reached || other.is_reached,
            surely_set: self.surely_set & other.surely_set,
            maybe_set: self.maybe_set | other.maybe_set,
        }
    }
}

#[derive(Default)]
struct Walk<'w, 's> {
    blanks: &'w [UnassignedVariable<'s>],
    compile_errors: Vec<CompileError>,
    /// Each pending `break` or `yield`: the statement that it exits, and the state at the jump.
    exits: Vec<(Node<'s>, FlowState)>,
    depth: usize,
}

/// Whether a statement can complete normally, so that the code after it is reachable.
pub(crate) fn can_complete(statement: Node) -> bool {
    Walk::default().statement(statement, START).is_reached
}

/// The control-flow and assignment errors in the body of a method, constructor or lambda. Only the first 64 variables
/// in `blanks` are tracked.
pub(super) fn faults_in<'s>(body: Node<'s>, blanks: &[UnassignedVariable<'s>]) -> Vec<CompileError> {
    let mut walk = Walk { blanks: &blanks[..blanks.len().min(64)], ..Walk::default() };
    let end = walk.statement(body, START);
    walk.leave(end);
    let has_result = body.parent().and_then(|method| method.field(Role::Type)).is_some_and(|ty| ty.text() != "void");
    let returns_value = |node: Node| node.is(Kind::ReturnStatement) && node.parts().next().is_some();
    let own_code = || body.subtree_without(|node| node.is(Kind::LambdaExpression) || node.is(Kind::ClassBody));
    if end.is_reached && (has_result || own_code().any(returns_value)) {
        walk.compile_errors.push(CompileError::MissingResult);
    }
    walk.compile_errors
}

impl<'s> Walk<'_, 's> {
    fn statement(&mut self, node: Node<'s>, state: FlowState) -> FlowState {
        if self.depth >= DEEPEST_NESTING {
            return state;
        }
        self.depth += 1;
        let end = match node.kind() {
            _ if node.holds_statements() => self.sequence(node, state),
            _ if node.is_loop() => self.repetition(node, state),
            Kind::IfStatement => {
                let state = self.part(node, Role::Condition, state);
                self.part(node, Role::Consequence, state).or(self.part(node, Role::Alternative, state))
            }
            Kind::SwitchExpression => self.switch(node, state),
            Kind::TryStatement | Kind::TryWithResourcesStatement => self.attempt(node, state),
            Kind::LabeledStatement | Kind::SynchronizedStatement => {
                node.parts().fold(state, |state, part| self.statement(part, state))
            }
            Kind::ReturnStatement
            | Kind::ThrowStatement
            | Kind::BreakStatement
            | Kind::ContinueStatement
            | Kind::YieldStatement => {
                let state = self.expression(node, state);
                self.jump(node, state);
                UNREACHED
            }
            _ => self.expression(node, state),
        };
        self.depth -= 1;
        self.exits.extract_if(.., |exit| exit.0 == node).fold(end, |end, exit| end.or(exit.1))
    }

    fn part(&mut self, node: Node<'s>, role: Role, state: FlowState) -> FlowState {
        node.children().filter(|part| part.role() == role).fold(state, |state, part| self.statement(part, state))
    }

    fn sequence(&mut self, node: Node<'s>, mut state: FlowState) -> FlowState {
        for statement in node.parts().filter(|part| !part.is(Kind::SwitchLabel)) {
            if !state.is_reached {
                self.compile_errors.push(CompileError::Unreachable);
            }
            state = self.statement(statement, FlowState { is_reached: true, ..state });
        }
        state
    }

    fn repetition(&mut self, node: Node<'s>, state: FlowState) -> FlowState {
        let condition = node.field(Role::Condition).map(|condition| condition.without_parentheses().text());
        let is_endless = condition == Some("true") || (condition.is_none() && node.is(Kind::ForStatement));
        if condition == Some("false") && !node.is(Kind::DoStatement) {
            self.compile_errors.push(CompileError::Unreachable);
        }
        if node.is(Kind::DoStatement) {
            let after = self.part(node, Role::Body, state);
            let after = self.part(node, Role::Condition, after);
            let may_continue = node.subtree().any(|inner| inner.is(Kind::ContinueStatement));
            return if is_endless {
                UNREACHED
            } else {
                FlowState { is_reached: after.is_reached || may_continue, ..after }
            };
        }
        let entry = [Role::Init, Role::Value, Role::Condition]
            .into_iter()
            .fold(state, |state, role| self.part(node, role, state));
        let after = self.part(node, Role::Body, entry);
        self.part(node, Role::Update, after);
        for (bit, blank) in self.blanks.iter().enumerate() {
            if blank.is_final && blank.is_field && (after.maybe_set & !entry.maybe_set) >> bit & 1 == 1 {
                self.compile_errors.push(CompileError::SetsFinal(blank.name.into()));
            }
        }
        if is_endless { UNREACHED } else { entry.or(after) }
    }

    fn switch(&mut self, node: Node<'s>, state: FlowState) -> FlowState {
        let entry = self.part(node, Role::Condition, state);
        let has_value = !node.is_statement();
        let (mut end, mut fallen, mut is_exhaustive) = (UNREACHED, UNREACHED, has_value);
        for arm in node.field(Role::Body).into_iter().flat_map(Node::parts) {
            let mut labels = arm.parts().filter(|part| part.is(Kind::SwitchLabel));
            is_exhaustive |=
                labels.any(|label| label.text().contains("default") || label.child(Kind::Pattern).is_some());
            if let (Kind::SwitchRule, Some(body)) = (arm.kind(), arm.parts().last()) {
                let after = self.statement(body, entry);
                if has_value && after.is_reached && body.is(Kind::Block) {
                    self.compile_errors.push(CompileError::MissingResult);
                }
                end = end.or(after);
            } else {
                fallen = self.statement(arm, entry.or(fallen));
            }
        }
        if has_value && fallen.is_reached {
            self.compile_errors.push(CompileError::MissingResult);
        }
        end.or(fallen).or(if is_exhaustive { UNREACHED } else { entry })
    }

    /// Walks a `try` statement.
    fn attempt(&mut self, node: Node<'s>, state: FlowState) -> FlowState {
        let entry = self.part(node, Role::Resources, state);
        let mut end = self.part(node, Role::Body, entry);
        let interrupted = FlowState { maybe_set: entry.maybe_set | end.maybe_set, ..entry };
        for clause in node.parts().filter(|part| part.is(Kind::CatchClause)) {
            end = end.or(self.part(clause, Role::Body, interrupted));
        }
        let Some(block) = node.child(Kind::FinallyClause).and_then(|clause| clause.child(Kind::Block)) else {
            return end;
        };
        let last = self.statement(block, interrupted);
        FlowState {
            is_reached: end.is_reached && last.is_reached,
            surely_set: end.surely_set | last.surely_set,
            maybe_set: end.maybe_set | last.maybe_set,
        }
    }

    fn jump(&mut self, node: Node<'s>, state: FlowState) {
        let is_value = |around: Node| around.is(Kind::SwitchExpression) && !around.is_statement();
        let is_border = |around: Node| around.is_callable() || around.is(Kind::LambdaExpression) || is_value(around);
        let label = node.child(Kind::Identifier).map(Node::text);
        let is_target = |around: Node| match (node.kind(), label) {
            (Kind::ReturnStatement, _) => around.is_callable() || around.is(Kind::LambdaExpression),
            (Kind::YieldStatement, _) => is_value(around),
            (_, Some(_)) => {
                around.is(Kind::LabeledStatement) && around.child(Kind::Identifier).map(Node::text) == label
            }
            (Kind::BreakStatement, _) => {
                around.is_loop() || (around.is(Kind::SwitchExpression) && around.is_statement())
            }
            _ => around.is_loop(),
        };
        match (node.kind(), node.ancestors().find(|&around| is_target(around) || is_border(around))) {
            (Kind::ThrowStatement, _) | (_, None) => {}
            (_, Some(around)) if !is_target(around) => self.compile_errors.push(CompileError::StrayJump),
            (Kind::ReturnStatement, _) => self.leave(state),
            (Kind::BreakStatement | Kind::YieldStatement, Some(target)) => self.exits.push((target, state)),
            _ => {}
        }
    }

    /// Reports each final field that may still be unassigned when a constructor exits in this state.
    fn leave(&mut self, state: FlowState) {
        for (bit, blank) in self.blanks.iter().enumerate() {
            if blank.is_field && state.surely_set >> bit & 1 == 0 {
                self.compile_errors.push(CompileError::Unset(blank.name.into()));
            }
        }
    }

    fn expression(&mut self, node: Node<'s>, mut state: FlowState) -> FlowState {
        let is_apart = |inner: Node| {
            matches!(inner.kind(), Kind::LambdaExpression | Kind::ClassBody)
                || inner.parent_kind() == Kind::SwitchExpression
        };
        // An assignment takes effect only after its right-hand side has been evaluated.
        let mut pending: Vec<(Node, usize)> = Vec::new();
        for inner in node.subtree_without(is_apart) {
            while let Some((_, bit)) = pending.pop_if(|(assignment, _)| !assignment.contains(inner)) {
                state = self.set(bit, state);
            }
            if inner.is(Kind::SwitchExpression) {
                state = self.statement(inner, state);
            }
            let Some(bit) = self.blanks.iter().position(|blank| blank.is_meant_by(inner)) else { continue };
            match inner.parent() {
                Some(parent) if inner.role() == Role::Name && parent.field(Role::Value).is_none() => {
                    state = FlowState {
                        surely_set: state.surely_set & !(1 << bit),
                        maybe_set: state.maybe_set & !(1 << bit),
                        ..state
                    };
                }
                Some(_) if inner.role() == Role::Name => state.surely_set |= 1 << bit,
                Some(parent) if inner.is_assigned() && parent.field_text(Role::Operator) == "=" => {
                    pending.push((parent, bit))
                }
                _ if state.surely_set >> bit & 1 == 0 => {
                    self.compile_errors.push(CompileError::Unset(self.blanks[bit].name.into()))
                }
                _ if inner.is_assigned() => state = self.set(bit, state),
                _ => {}
            }
        }
        pending.into_iter().fold(state, |state, (_, bit)| self.set(bit, state))
    }

    fn set(&mut self, bit: usize, state: FlowState) -> FlowState {
        if self.blanks[bit].is_final && state.maybe_set >> bit & 1 == 1 {
            self.compile_errors.push(CompileError::SetsFinal(self.blanks[bit].name.into()));
        }
        FlowState { surely_set: state.surely_set | 1 << bit, maybe_set: state.maybe_set | 1 << bit, ..state }
    }
}

impl UnassignedVariable<'_> {
    fn is_meant_by(&self, node: Node) -> bool {
        let is_declared = node.role() == Role::Name
            && matches!(node.parent_kind(), Kind::VariableDeclarator | Kind::EnhancedForStatement);
        match node.kind() {
            Kind::FieldAccess => {
                self.is_field && node.field_text(Role::Object) == "this" && node.field_text(Role::Field) == self.name
            }
            Kind::Identifier if node.text() != self.name => false,
            Kind::Identifier if self.is_field => {
                node.is_name_in_expression() && super::scope::local_named(node).is_none()
            }
            _ => node.is_name_in_expression() || (is_declared && node.is(Kind::Identifier)),
        }
    }
}
