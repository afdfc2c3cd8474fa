//! Adds an answer's new imports, fields, methods and classes to the sources, if the changed code uses them. Unused ones
//! are treated as examples, and ignored.

use super::code::{is_same, margin_at, with_rest_of_line};
use super::layout;
use super::members::{MemberForm, WrittenMember};
use super::sources::Sources;
use super::suggestion::{FileEdit, NewMember};
use crate::java::{Kind, Node, tokens};

/// Extends `edits` with insertions of the `offered` members that they use, directly or through each other. `offered`
/// must have the likeliest version of each member first.
pub(super) fn with_needed(mut edits: Vec<FileEdit>, offered: &[&NewMember], sources: &Sources) -> Vec<FileEdit> {
    let (mut added, mut next): (Vec<(usize, &WrittenMember)>, _) = (Vec::new(), 0);
    while let Some((user, edit)) = edits.get(next).cloned() {
        let words: Vec<_> = tokens(&edit.replacement).collect();
        for NewMember { member, stated_file, mentioned_file, .. } in offered {
            let is_import = member.kind == MemberForm::Import;
            let Some(at) = words.iter().position(|word| *word == member.name).or((member.name == "*").then_some(0))
            else {
                continue;
            };
            let is_of_another_object = at > 1 && words[at - 1] == "." && words[at - 2] != "this";
            let file =
                stated_file.or(mentioned_file.filter(|_| is_of_another_object)).filter(|_| !is_import).unwrap_or(user);
            let is_added = |(other_file, other): &(usize, &WrittenMember)| match is_import {
                true => *other_file == file && is_same(other.text, member.text),
                false => (&other.kind, other.name) == (&member.kind, member.name),
            };
            if !added.iter().any(is_added) {
                added.push((file, member));
                let near = (file == user).then_some(edit.range.end);
                edits.extend(if is_import {
                    of_import(member, file, sources)
                } else {
                    of_member(member, file, near, sources)
                });
            }
        }
        next += 1;
    }
    edits
}

/// The edit that adds an import to a file. `None` if the file imports that name already.
fn of_import(import: &WrittenMember, file: usize, sources: &Sources) -> Option<FileEdit> {
    let (text, root) = (sources.text(file), sources.parsed(file)?.root());
    let heads: Vec<_> =
        root.parts().filter(|node| node.is(Kind::ImportDeclaration) || node.is(Kind::PackageDeclaration)).collect();
    let is_known = |head: &Node| {
        is_same(head.text(), import.text)
            || (import.name != "*" && head.text().ends_with(&format!(".{};", import.name)))
    };
    let offset = heads.last().map_or(0, |last| with_rest_of_line(text, last.range().end));
    let gap = if heads.last().is_some_and(|last| last.is(Kind::PackageDeclaration)) { "\n" } else { "" };
    (!heads.iter().any(is_known)).then(|| (file, layout::insertion(text, offset, &format!("{gap}{}", import.text), "")))
}

/// The edit that adds a member to a file. It goes beside the first member that ends at or after the offset `near`.
/// Without `near`, it goes beside the suspicious member, or else the last one.
pub(super) fn of_member(
    member: &WrittenMember,
    file: usize,
    near: Option<usize>,
    sources: &Sources,
) -> Option<FileEdit> {
    let (text, root) = (sources.text(file), sources.parsed(file)?.root());
    let is_member = |node: &Node| node.is_written() && (node.is_callable() || node.is_field_declaration());
    let all: Vec<_> =
        root.subtree_without(|node| node.parent().is_some_and(|parent| is_member(&parent))).filter(is_member).collect();
    let suspicious = || sources.pieces.iter().find(|piece| piece.file == file).map(|piece| piece.node.range().end);
    let near = near.or_else(suspicious).unwrap_or(usize::MAX);
    // A new method does not go between two fields.
    let is_fitting = |node: &Node| node.is_callable() || member.kind == MemberForm::Field;
    let mut fitting = all.iter().filter(|node| is_fitting(node));
    let neighbour = *fitting.find(|node| with_rest_of_line(text, node.range().end) >= near).or(all.last())?;

    let mut code = format!("{}{}", member.comment, member.text);
    let is_top_level_class = member.kind == MemberForm::Class && member.owners.is_empty();
    if is_top_level_class && !tokens(member.text).take_while(|token| *token != "{").any(|token| token == "static") {
        code = format!("{}{}", member.comment, member.text.replacen("class ", "static class ", 1));
    }
    // A new field must be declared before any field whose initialiser uses it.
    let is_field = member.kind == MemberForm::Field;
    let mut earlier_fields = all.iter().filter(|node| {
        node.is_field_declaration() && node.parent() == neighbour.parent() && node.id() < neighbour.id()
    });
    let (after, gap) = match earlier_fields.next_back() {
        Some(field) if is_field => (field.range().end, ""),
        None if is_field => {
            (neighbour.previous_part().map_or(neighbour.parent()?.range().start + 1, |part| part.range().end), "")
        }
        _ => (neighbour.range().end, "\n"),
    };
    let margin = margin_at(text, neighbour.range().start);
    Some((file, layout::insertion(text, with_rest_of_line(text, after), &format!("{gap}{code}"), margin)))
}
