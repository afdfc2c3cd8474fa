//! The structure of the candidate lines: their statements, methods and files, the names that they use, and their calls.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::calls::{CallGraph, calls_in};
use super::candidates::{CandidateLine, is_unit};
use super::groups::Groups;
use crate::java::{Kind, Node, Role};

/// The names that a statement defines, uses and calls, excluding its nested statements.
#[derive(Default)]
pub(super) struct Shape<'s> {
    /// The node id of the enclosing statement in the same method.
    pub parent: Option<u32>,
    pub defines: BTreeSet<&'s str>,
    pub uses: BTreeSet<&'s str>,
    pub calls: BTreeSet<&'s str>,
    pub has_number: bool,
}

impl<'s> Shape<'s> {
    fn of(candidate: &CandidateLine<'s>) -> Self {
        let parent = candidate.statement.and_then(|statement| {
            statement.ancestors().take_while(|node| !node.is_callable()).find(|&node| is_unit(node))
        });
        let mut shape = Self { parent: parent.map(Node::id), ..Self::default() };
        for token in candidate.tokens() {
            let target = token
                .and_ancestors()
                .take(4)
                .find(|node| !matches!(node.role(), Role::Array | Role::Field))
                .unwrap_or(token);
            match (token.kind(), token.parent_kind(), token.role()) {
                (Kind::Identifier, Kind::MethodInvocation, Role::Name)
                | (Kind::TypeIdentifier, Kind::ObjectCreationExpression, _) => _ = shape.calls.insert(token.text()),
                (Kind::Identifier, _, role) if target.is_assigned() || role == Role::Name => {
                    _ = shape.defines.insert(token.text())
                }
                (Kind::Identifier, ..) if !token.text().starts_with(char::is_uppercase) => {
                    _ = shape.uses.insert(token.text())
                }
                (kind, ..) => shape.has_number |= kind.is_number(),
            }
        }
        shape.uses.retain(|name| !shape.defines.contains(name));
        shape
    }
}

pub(super) struct Program<'s> {
    pub candidates: Vec<CandidateLine<'s>>,
    pub statements: Groups<'s>,
    /// The candidates grouped by method. A file's lines outside any method also form one group.
    pub methods: Groups<'s>,
    pub files: Groups<'s>,
    /// The call graph. Its method indices are the group indices of `methods`.
    pub calls: CallGraph<'s>,
    /// The shape of each statement.
    shapes: Vec<Shape<'s>>,
    /// For each statement, the index of the enclosing statement, if that is a candidate.
    parents: Vec<Option<usize>>,
    /// For each method, the names of its parameters and local variables.
    locals: Vec<HashSet<&'s str>>,
}

impl<'s> Program<'s> {
    pub fn new(candidates: Vec<CandidateLine<'s>>) -> Self {
        let statements = Groups::by(&candidates, CandidateLine::statement_key);
        let methods = Groups::by(&candidates, CandidateLine::method_key);
        let files = Groups::by(&candidates, |candidate| (candidate.file, None));
        let shapes: Vec<_> = statements.firsts.iter().map(Shape::of).collect();
        let numbers: HashMap<_, _> = statements.firsts.iter().map(CandidateLine::statement_key).zip(0..).collect();
        let parent_of =
            |(first, shape): (&CandidateLine, &Shape)| numbers.get(&(first.file, Some(shape.parent?))).copied();
        let parents = statements.firsts.iter().zip(&shapes).map(parent_of).collect();
        let mut made = vec![Vec::new(); methods.firsts.len()];
        for (first, &index) in statements.firsts.iter().zip(&statements.starts) {
            made[methods.of[index]].extend(first.statement.into_iter().flat_map(calls_in));
        }
        let calls = CallGraph::new(methods.firsts.iter().map(|first| first.method), made);
        let locals = methods.firsts.iter().map(|first| first.method.map(locals_of).unwrap_or_default()).collect();
        Self { candidates, statements, methods, files, calls, shapes, parents, locals }
    }

    pub fn shape(&self, index: usize) -> &Shape<'s> {
        &self.shapes[self.statements.of[index]]
    }

    /// The index of the first candidate in the statement that encloses this candidate's statement.
    pub fn parent(&self, index: usize) -> Option<usize> {
        self.parents[self.statements.of[index]].map(|parent| self.statements.starts[parent])
    }

    /// Whether `name` is taken to be a field, because the candidate's method has no parameter or local variable of that
    /// name.
    pub fn is_field(&self, index: usize, name: &str) -> bool {
        !self.locals[self.methods.of[index]].contains(name)
    }

    /// Computes `value` for each candidate index.
    pub fn each_line(&self, value: &dyn Fn(usize) -> f64) -> Vec<f64> {
        (0..self.candidates.len()).map(value).collect()
    }

    /// Computes `value` once per statement, from the index of its first candidate. Returns one value per candidate.
    pub fn each_statement(&self, value: &dyn Fn(usize) -> f64) -> Vec<f64> {
        self.statements.spread(&self.statements.starts.iter().copied().map(value).collect::<Vec<_>>())
    }

    /// For each candidate, the highest of `values` in the methods that call its method. `values` has one entry per
    /// candidate.
    pub fn of_callers(&self, values: &[f64]) -> Vec<f64> {
        self.methods.spread(&self.calls.of_callers(&self.methods.highest(values)))
    }
}

fn locals_of(method: Node<'_>) -> HashSet<&str> {
    const DECLARATIONS: [Kind; 4] =
        [Kind::VariableDeclarator, Kind::FormalParameter, Kind::EnhancedForStatement, Kind::CatchFormalParameter];
    let names = method.subtree().filter(|node| node.role() == Role::Name && DECLARATIONS.contains(&node.parent_kind()));
    names.map(Node::text).collect()
}
