//! Changes a call's arguments: adds, removes, replaces or reorders them.

use super::change_call::Call;
use super::editor::{EditTraits, Editor};
use super::operands;
use crate::java::typing::{Fit, Member, Type};
use crate::java::{Node, Role};
use crate::suggest::moves::{Move, Tag};
use crate::suggest::syntax::rewritten;

const MOST_NEW_ARGUMENTS: usize = 25;
const MOST_REORDERED: usize = 8;

pub(super) fn propose(editor: &mut Editor, _: Node) {
    let site = editor.site;
    for call in Call::all(editor) {
        let mut overloads = site.overloads(call.node);
        overloads.retain(|callee| callee.throws.is_empty() || site.may_propose(callee));
        reorder_and_drop(editor, &call, &overloads);
        add(editor, &call, &overloads);
        use_unused(editor, &call);
        for &argument in call.arguments.iter().filter(|argument| site.nodes.contains(argument)) {
            operands::replace_whole(editor, argument);
            operands::replace_inside(editor, argument);
        }
    }
}

fn reorder_and_drop(editor: &mut Editor, call: &Call, overloads: &[Member]) {
    let count = call.arguments.len();
    let (Some(first), Some(last), true) = (call.arguments.first(), call.arguments.last(), count <= MOST_REORDERED)
    else {
        return;
    };
    let mut orders = Vec::new();
    for from in 0..count {
        let without: Vec<_> = (0..count).filter(|&index| index != from).collect();
        for to in (0..count).filter(|&to| to != from) {
            let (mut moved, mut swapped) = (without.clone(), Vec::from_iter(0..count));
            moved.insert(to, from);
            swapped.swap(from, to);
            orders.extend([moved, swapped]);
        }
        orders.push(without);
    }
    let text = editor.site.source.text();
    // The separators between the arguments stay in place, with their spacing and line breaks.
    let gap = |place: usize| match place {
        0 => "",
        _ => &text[call.arguments[place - 1].range().end..call.arguments[place].range().start],
    };
    for order in orders {
        let types: Vec<_> = order.iter().map(|&index| call.types[index].clone()).collect();
        let fit = overloads.iter().map(|callee| call.fit(editor, callee, &types)).max();
        let keeps_types = types == call.types && !types.iter().any(Type::is_unknown);
        let fit = fit.unwrap_or(if keeps_types { Fit::Exact } else { Fit::Unknown });
        if fit != Fit::No {
            let list = order
                .iter()
                .enumerate()
                .flat_map(|(place, &index)| [gap(place), call.arguments[index].text()])
                .collect();
            let step = if order.len() < count { Move::DropArgument } else { Move::Reorder };
            let change = EditTraits { changes_type: !keeps_types, ..EditTraits::default() }.fitting(fit);
            editor.propose(step, first.range().start..last.range().end, list, change);
        }
    }
}

fn add(editor: &mut Editor, call: &Call, overloads: &[Member]) {
    let Some(list) = call.node.field(Role::Arguments) else { return };
    let count = call.arguments.len();
    for callee in overloads.iter().filter(|callee| callee.parameters.len() == count + 1) {
        for place in 0..=count {
            let mut types = call.types.clone();
            types.insert(place, callee.parameters[place].clone());
            let others = call.fit(editor, callee, &types);
            if others == Fit::No {
                continue;
            }
            for (new, fit) in editor.fitting(&types[place..=place], MOST_NEW_ARGUMENTS) {
                let (at, code) = match (call.arguments.get(place), call.arguments.last()) {
                    (Some(next), _) => (next.range().start, format!("{}, ", new.code)),
                    (None, Some(last)) => (last.range().end, format!(", {}", new.code)),
                    (None, None) => (list.range().start + 1, new.code.clone()),
                };
                let purpose = callee.parameter_names.get(place).map_or("", String::as_str);
                // With `null`, more than one overload may fit.
                let is_doubtful = new.is_doubtful || new.code == "null" && overloads.len() > 2;
                let change = EditTraits { purpose, is_doubtful, ..EditTraits::using(new) }.fitting(fit.min(others));
                editor.propose(Move::AddArgument, at..at, code, change.tagged(Tag::InFront, place < count));
            }
        }
    }
}

/// Replaces repeated arguments with unused variables of the same type, if at least two can be replaced.
fn use_unused(editor: &mut Editor, call: &Call) {
    let mut unused: Vec<_> = editor
        .ingredients
        .values
        .iter()
        .filter(|value| value.is(Tag::Variable) && value.relevance.unused > 0.0)
        .collect();
    let mut replaced = Vec::new();
    for (index, &argument) in call.arguments.iter().enumerate() {
        let is_repeated = call.arguments[..index].iter().any(|earlier| earlier.text() == argument.text());
        if let (true, Some(found)) = (is_repeated, unused.iter().position(|value| value.ty == call.types[index])) {
            replaced.push((argument, unused.remove(found)));
        }
    }
    if let [(old, first), _, ..] = replaced[..] {
        let code = rewritten(call.node, replaced.iter().map(|(argument, value)| (*argument, value.code.as_str())));
        editor.replace(
            Move::UseUnused,
            call.node,
            code,
            EditTraits { old: old.text(), ..EditTraits::using(first) }.tagged(Tag::OldRepeated, true),
        );
    }
}
