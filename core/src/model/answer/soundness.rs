//! Whether a file is still Java after some edits, as far as that shows without a compiler.

use std::collections::HashSet;

use super::sources::Sources;
use super::suggestion::{FileEdit, NoChange};
use crate::java::legality::{Field, compile_errors};
use crate::java::{Detail, Kind, Node, Parser, Role, Source, declared_by, tokens};

/// Every class has these methods.
const OF_OBJECT: [&str; 8] = ["clone", "equals", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait"];

/// The names in `guessed` must be declared where they now stand. Those are the edits whose place the answer did not give.
pub(super) fn check(edits: &[FileEdit], guessed: &[&FileEdit], sources: &Sources) -> Result<(), NoChange> {
    for (file, edit) in sources.joined(edits).ok_or(NoChange::NoPlace)? {
        let old = sources.parsed(file).ok_or(NoChange::DoesNotParse)?;
        let new = Parser::default()
            .parse(&edit.applied_to(old.text()), Detail::Everything)
            .map_err(|_| NoChange::DoesNotParse)?;
        if new.problems().len() > old.problems().len() || stray_statements(&new) > stray_statements(old) {
            return Err(NoChange::DoesNotParse);
        }
        let own = guessed.iter().filter(|(other, _)| *other == file);
        // An edit may also remove a declaration that other lines need.
        let names: HashSet<_> = own
            .flat_map(|(_, edit)| tokens(&edit.replacement).chain(tokens(&old.text()[edit.range.clone()])))
            .collect();
        if !names.is_empty() && !declares_what_it_uses(old, &new, &names, (file, sources)) {
            return Err(NoChange::WouldNotCompile);
        }
    }
    Ok(())
}

/// The grammar takes statements outside any class, so that it can parse snippets.
fn stray_statements(source: &Source) -> usize {
    let is_declaration = |node: &Node| {
        node.is_type_declaration() || node.is(Kind::ImportDeclaration) || node.is(Kind::PackageDeclaration)
    };
    let has_class = source.root().parts().any(|node| node.is_type_declaration() && node.is_written());
    source.root().parts().filter(|node| has_class && !is_declaration(node)).count()
}

fn declares_what_it_uses(
    old: &Source,
    new: &Source,
    names: &HashSet<&str>,
    (file, sources): (usize, &Sources),
) -> bool {
    let nodes = || new.root().subtree();
    let is_member = |node: &Node| {
        node.is_field_declaration() || node.ancestors().nth(1).is_some_and(|owner| owner.is(Kind::RecordDeclaration))
    };
    let (fields, locals): (Vec<_>, Vec<_>) = nodes().filter(|node| !declared_by(*node).is_empty()).partition(is_member);
    let names_of = |nodes: Vec<Node<'_>>| -> HashSet<String> {
        nodes.into_iter().flat_map(declared_by).map(|variable| variable.name.text().into()).collect()
    };
    let (fields, locals) = (names_of(fields), names_of(locals));
    let imported: HashSet<_> =
        nodes().filter(|node| node.is(Kind::ImportDeclaration)).flat_map(Node::tokens).map(Node::text).collect();
    // Fixpick does not see a library's class, or what Lombok generates. Only a file that was pasted in part lacks a class.
    let is_whole_class = new.root().parts().any(|node| node.is_type_declaration() && node.is_written());
    let has_unseen_members = !is_whole_class
        || imported.contains("lombok")
        || (imported.contains("static") && imported.contains("*"))
        || tokens(new.text()).any(|word| ["extends", "implements", "enum", "record"].contains(&word));

    let is_in_project = |name: &str| {
        sources.files_with(&[name]).iter().any(|&other| other != file) || tokens(old.text()).any(|word| word == name)
    };
    let may_be_field = |name: &&&str| {
        fields.contains(**name)
            || imported.contains(**name)
            || name.starts_with(char::is_uppercase)
            || ["java", "javax", "org", "com"].contains(name)
            || (has_unseen_members && !locals.contains(**name) && is_in_project(name))
    };
    let field = |name: &&str| Field { name: name.to_string(), is_final: false, is_blank: false };
    let fields: Vec<_> = names.iter().filter(may_be_field).map(field).collect();

    let methods: HashSet<_> =
        nodes().filter(|node| node.is(Kind::MethodDeclaration)).map(|node| node.field_text(Role::Name)).collect();
    let own_calls = nodes().filter(|node| node.is(Kind::MethodInvocation) && node.field(Role::Object).is_none());
    let is_declared = |name: &str| methods.contains(name) || imported.contains(name) || OF_OBJECT.contains(&name);
    let calls_known_methods = has_unseen_members
        || own_calls.map(|call| call.field_text(Role::Name)).all(|name| !names.contains(name) || is_declared(name));
    calls_known_methods && compile_errors(new, names, &fields).is_subset(&compile_errors(old, names, &fields))
}
