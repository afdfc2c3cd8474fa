//! Finds the places to patch (spots) on the faulty lines: statements, the gaps beside them, `case` labels and method
//! headers.

use crate::java::{Kind, Node, Role, Source};

const MOST_STATEMENTS_PER_LINE: usize = 4;
const MOST_TOKENS_PER_LINE: usize = 1_000;
const FURTHEST_FROM_CODE: usize = 4;
/// The most syntax nodes in a statement that is patched. A small change rarely fixes a larger one, and the limit keeps
/// type inference shallow.
const LARGEST_STATEMENT: usize = 600;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spot<'a> {
    Statement(Node<'a>),
    Gap(Gap<'a>),
    Label(Node<'a>),
    Header(Node<'a>),
}

/// A position where a new statement can be inserted.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Gap<'a> {
    /// The enclosing block or `case`. If the gap is beside a body without braces, it is that body's `if` or loop.
    pub holder: Node<'a>,
    pub previous: Option<Node<'a>>,
    pub next: Option<Node<'a>>,
}

impl<'a> Gap<'a> {
    pub fn before(statement: Node<'a>) -> Option<Self> {
        let holder = statement.parent()?;
        let previous =
            statement.previous_part().filter(|part| holder.holds_statements() && !part.is(Kind::SwitchLabel));
        let is_fixed_in_place =
            statement.is(Kind::ExplicitConstructorInvocation) || statement.role() == Role::Alternative;
        (can_have_neighbours(statement) && !is_fixed_in_place).then_some(Self {
            holder,
            previous,
            next: Some(statement),
        })
    }

    pub fn after(statement: Node<'a>) -> Option<Self> {
        let holder = statement.parent()?;
        let next = if holder.holds_statements() { statement.next_part() } else { None };
        let is_else_if = statement.role() == Role::Alternative && statement.is(Kind::IfStatement);
        (can_have_neighbours(statement) && !is_else_if).then_some(Self { holder, previous: Some(statement), next })
    }

    fn at_start(holder: Node<'a>) -> Option<Self> {
        match holder.parts().find(|part| !part.is(Kind::SwitchLabel)) {
            Some(first) => Self::before(first),
            None => holder.is_written().then_some(Self { holder, previous: None, next: None }),
        }
    }

    fn at_end(holder: Node<'a>) -> Option<Self> {
        holder.parts().last().map_or_else(|| Self::at_start(holder), Self::after)
    }

    /// The node that has the same variables in scope as the gap.
    pub fn anchor(&self) -> Node<'a> {
        let closing = self.holder.children().last().filter(|last| last.is(Kind::CloseBrace));
        self.next.or(closing).or(self.previous).unwrap_or(self.holder)
    }
}

fn can_have_neighbours(statement: Node) -> bool {
    let is_code = statement.is_statement() || statement.is(Kind::Block);
    let is_member = statement.is_field_declaration() || statement.is(Kind::EnumConstant);
    let is_in_code = statement.parent().is_some_and(|parent| parent.holds_statements() || parent.is_statement());
    is_code && !is_member && is_in_code && statement.is_written() && statement.parent_kind() != Kind::LabeledStatement
}

/// The spots on the given lines. Statements come first; otherwise the spots follow the order of `lines`.
pub(super) fn spots_on<'a>(source: &'a Source, lines: &[usize]) -> Vec<Spot<'a>> {
    let mut spots = Vec::new();
    for &line in lines {
        let mut own = on_line(source, line);
        // For a line without code, use the nearest line that has some.
        let mut nearby = (1..=FURTHEST_FROM_CODE).flat_map(|gap| [line + gap, line.saturating_sub(gap).max(1)]);
        while let (true, Some(other)) = (own.is_empty(), nearby.next()) {
            own = on_line(source, other);
        }
        for spot in own {
            if !spots.contains(&spot) && is_small(spot) {
                spots.push(spot);
            }
        }
    }
    spots.sort_by_key(|spot| !matches!(spot, Spot::Statement(_)));
    spots
}

fn is_small(spot: Spot) -> bool {
    let nodes = match spot {
        Spot::Gap(gap) => [gap.previous, gap.next],
        Spot::Statement(node) | Spot::Label(node) | Spot::Header(node) => [Some(node), None],
    };
    nodes.into_iter().flatten().all(|node| node.header().nth(LARGEST_STATEMENT).is_none())
}

fn on_line(source: &Source, line: usize) -> Vec<Spot<'_>> {
    let (mut spots, mut gaps) = (Vec::new(), Vec::new());
    let mut statements = 0;
    for token in source.nodes_on(line).filter(|node| node.is_token()).take(MOST_TOKENS_PER_LINE) {
        let Some(parent) = token.parent() else { continue };
        let spot = match token.kind() {
            Kind::OpenBrace | Kind::Colon if parent.holds_statements() => {
                gaps.push(Gap::at_start(parent));
                None
            }
            Kind::CloseBrace if parent.holds_statements() => {
                let whole = parent.ancestors().take_while(|around| around.range().end == parent.range().end);
                gaps.push(Gap::at_end(parent));
                gaps.push(whole.filter(|around| around.is_statement()).last().and_then(Gap::after));
                None
            }
            Kind::CloseBrace if parent.is(Kind::SwitchBlock) => {
                gaps.push(parent.parent().and_then(Gap::after));
                None
            }
            Kind::OpenBrace | Kind::CloseBrace => None,
            _ => token.statement().and_then(spot_of),
        };
        if let Some(spot) = spot.filter(|spot| !spots.contains(spot)) {
            statements += 1;
            if statements > MOST_STATEMENTS_PER_LINE {
                break;
            }
            spots.push(spot);
            gaps.extend(gaps_beside(spot));
        }
    }
    gaps.truncate(2 * MOST_STATEMENTS_PER_LINE);
    spots.extend(gaps.into_iter().flatten().map(Spot::Gap));
    spots
}

fn spot_of(node: Node<'_>) -> Option<Spot<'_>> {
    match node.kind() {
        _ if !node.is_written() => None,
        Kind::SwitchLabel => Some(Spot::Label(node)),
        _ if node.is_callable() => Some(Spot::Header(node)),
        _ if node.is_statement() => Some(Spot::Statement(node)),
        _ => None,
    }
}

fn gaps_beside(spot: Spot<'_>) -> [Option<Gap<'_>>; 2] {
    match spot {
        Spot::Statement(node) if node.parts().any(Node::is_nested_code) => [Gap::before(node), None],
        Spot::Statement(node) => [Gap::before(node), Gap::after(node)],
        Spot::Header(method) => [method.field(Role::Body).and_then(Gap::at_start), None],
        Spot::Gap(_) | Spot::Label(_) => [None, None],
    }
}
