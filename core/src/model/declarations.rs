//! Selects the method and field declarations that the prompt lists, because a fix is likely to need them.

use std::collections::HashSet;

use super::focus::{Focus, SuspectMember, owner_of};
use super::question::shortened;
use crate::java::{Detail, Kind, Node, Parser, Role, Source, SourceFile};
use crate::text::java_file_stem;

const MOST_OTHER_CLASSES: usize = 12;
const LONGEST_DECLARATION: usize = 240;

pub(super) struct Declaration {
    pub class: String,
    /// The declaration on one line, without a body.
    pub text: String,
}

/// The declarations to show with the suspicious members in `pieces`. Those that the pieces use come first, then the
/// other members of their files, then the members of the classes that they use.
pub(super) fn around(pieces: &[&SuspectMember], focus: &Focus, files: &[SourceFile]) -> Vec<Declaration> {
    let mut names: HashSet<&str> = pieces.iter().flat_map(|piece| piece.node.tokens()).map(Node::text).collect();
    let mut own: Vec<&Source> = Vec::new();
    for source in pieces.iter().map(|piece| &focus.sources[&piece.file]) {
        if !own.iter().any(|other| std::ptr::eq(*other, source)) {
            own.push(source);
        }
    }
    let own_members: Vec<_> = own.iter().flat_map(|source| members(source)).collect();
    let used_fields =
        own_members.iter().filter(|member| member.is_field_declaration() && names.contains(name_of(**member)));
    let supertypes =
        own.iter().flat_map(|source| source.root().parts()).filter_map(|class| class.child(Kind::Superclass));
    let types: Vec<_> = used_fields.copied().chain(supertypes).flat_map(Node::tokens).map(Node::text).collect();
    names.extend(types);

    let is_used_class = |(index, file): &(usize, &SourceFile)| {
        let is_own = pieces.iter().any(|piece| piece.file == *index);
        !is_own && names.contains(java_file_stem(&file.name)) && !file.is_test()
    };
    let others = files.iter().enumerate().filter(is_used_class).take(MOST_OTHER_CLASSES);
    let others: Vec<_> =
        others.filter_map(|(_, file)| Parser::default().parse(&file.text, Detail::Around(&[])).ok()).collect();
    let visible = others.iter().flat_map(members).filter(|member| !member.has_modifier("private"));

    let mut all: Vec<_> = own_members.iter().copied().chain(visible).collect();
    all.retain(|member| pieces.iter().all(|piece| piece.node != *member));
    all.sort_by_key(|member| !names.contains(name_of(*member)));
    all.into_iter().map(|member| Declaration { class: owner_of(member).into(), text: without_body(member) }).collect()
}

fn members(source: &Source) -> impl Iterator<Item = Node<'_>> {
    let outside_bodies = source.root().subtree_without(|node| node.parent().is_some_and(Node::is_callable));
    outside_bodies.filter(|node| {
        node.is_written() && (node.is_callable() || node.is_field_declaration() || node.is(Kind::EnumConstant))
    })
}

pub(super) fn name_of(member: Node<'_>) -> &str {
    member.field(Role::Declarator).unwrap_or(member).field_text(Role::Name)
}

fn without_body(member: Node) -> String {
    let end = member.field(Role::Body).map_or(member.range().end, |body| body.range().start);
    let words: Vec<_> = member.text()[..end - member.range().start].split_whitespace().collect();
    shortened(words.join(" ").trim_end_matches(';'), LONGEST_DECLARATION) + ";"
}
