//! Puts an answer's methods and fields in the place of their namesakes, and adds what the new code needs.

use std::collections::HashSet;

use super::Reader;
use super::code::{indentation, is_same, likeness, with_indentation, with_rest_of_line};
use super::members::{MemberForm, WrittenMember, members};
use super::places::{brace_balance, lines_like};
use crate::error::{Result, bail};
use crate::java::{Kind, Node, Source, tokens};
use crate::model::declarations::name_of;
use crate::model::focus::owner_of;

/// What models write in place of code that they leave as it is.
const ELISIONS: [&str; 9] = [
    "...",
    "…",
    "existing code",
    "rest of",
    "unchanged",
    "remains the same",
    "remain the same",
    "omitted",
    "as before",
];

fn is_elision(line: &str, original: &str) -> bool {
    let (line, lower) = (line.trim(), line.to_lowercase());
    let is_remark = line.starts_with("//") || line.starts_with("/*") || line.chars().all(|c| ".…".contains(c));
    is_remark && ELISIONS.iter().any(|words| lower.contains(words)) && !original.contains(line)
}

fn has_gaps(member: &WrittenMember, old: Node) -> bool {
    member.text.lines().any(|line| is_elision(line, old.text())) && tokens(member.text).count() < old.tokens().count()
}

/// Whether its body is only a remark or dots, as in `{ /* unchanged */ }`.
fn is_stub(member: &WrittenMember) -> bool {
    let inside =
        member.text.split_once('{').and_then(|(_, rest)| rest.rsplit_once('}')).map_or("", |(inside, _)| inside);
    !inside.trim().is_empty() && tokens(inside).all(|token| [".", "…"].contains(&token))
}

/// Without the braces at its end that close what an earlier part opened.
fn without_last_braces(mut part: &str) -> &str {
    while let (Some(shorter), ..0) = (part.trim_end().strip_suffix('}'), brace_balance(part).0) {
        part = shorter;
    }
    part.trim_end()
}

/// Where a declaration goes on after its annotations.
fn after_annotations(node: Node) -> usize {
    let annotations = node.child(Kind::Modifiers).into_iter().flat_map(Node::children);
    let last =
        annotations.take_while(|modifier| matches!(modifier.kind(), Kind::Annotation | Kind::MarkerAnnotation)).last();
    let next = last.and_then(|last| node.tokens().find(|token| token.range().start >= last.range().end));
    next.unwrap_or(node).range().start
}

impl Reader<'_> {
    /// The declaration that a member of the answer is a new version of. `siblings` are the others of its block.
    pub(super) fn namesake<'s>(
        &self,
        member: &WrittenMember,
        siblings: &[WrittenMember],
        sources: &[(usize, &'s Source)],
    ) -> Option<(usize, Node<'s>)> {
        let mut best = None;
        for &(file, source) in sources {
            let is_of_kind = |node: &Node| {
                if member.kind == MemberForm::Field { node.is_field_declaration() } else { node.is_callable() }
            };
            for node in source.root().subtree().filter(is_of_kind).filter(|node| name_of(*node) == member.name) {
                let kind = members(node.text()).first().map(|own| own.kind.clone());
                let is_alike = member.kind == MemberForm::Field || kind.as_ref() == Some(&member.kind);
                let is_suspicious = self.is_suspicious(file, node.range().start);
                let has_other_version =
                    siblings.iter().any(|other| other.name == member.name && Some(&other.kind) == kind.as_ref());
                let owner = member.owners.last().copied();
                let is_of_another_class = owner.is_some_and(|owner| {
                    owner != owner_of(node) && (member.owners.len() > 1 || self.question.files[file].declares(owner))
                });
                let likeness = likeness(node.text(), member.text);
                let merit = (is_alike, is_same(node.text(), member.text), is_alike && is_suspicious, likeness);
                let has_new_parameters =
                    !has_other_version && (is_suspicious || likeness > 0.5 || has_gaps(member, node));
                let is_candidate = !is_of_another_class && (is_alike || has_new_parameters);
                if is_candidate && best.as_ref().is_none_or(|(most, _)| merit > *most) {
                    best = Some((merit, (file, node)));
                }
            }
        }
        best.map(|(_, found)| found)
    }

    pub(super) fn replace_member(&mut self, member: &WrittenMember, file: usize, old: Node) -> Result<()> {
        let text = old.source().text();
        let keeps_annotations = !member.text.trim_start().starts_with('@');
        let start = if keeps_annotations { after_annotations(old) } else { old.range().start };
        if is_stub(member) {
            return Ok(());
        }
        if has_gaps(member, old) {
            return self.replace_parts(member, file, old);
        }
        // A field without its value is only there to show the class.
        if member.kind != MemberForm::Field || member.text.contains('=') || !old.text().contains('=') {
            self.draft.replace(file, with_indentation(text, start)..old.range().end, member.text);
        }
        Ok(())
    }

    /// For a method with gaps, each part replaces the lines that are like it.
    fn replace_parts(&mut self, member: &WrittenMember, file: usize, old: Node) -> Result<()> {
        let lines = Vec::from_iter(member.text.lines());
        let suspicious = self.pieces.iter().find(|piece| piece.file == file && piece.node.range() == old.range());
        let centre = suspicious.map_or(old.line(), |piece| piece.lines[0]);
        for part in lines.split(|line| is_elision(line, old.text())).map(|part| part.join("\n")) {
            let part = without_last_braces(part.trim_start_matches('\n'));
            if tokens(part).next().is_some() {
                let Some((_, range)) = lines_like(part, old, centre) else {
                    bail!("parts of {} are left out, so ask for the whole method", member.name)
                };
                self.draft.replace(file, range, part);
            }
        }
        Ok(())
    }

    /// Adds the new members and imports that a file's changed code names. The others are examples.
    pub(super) fn add_needed(&mut self, file: usize, source: &Source, mut new: Vec<&WrittenMember>) {
        let Some(changed) = self.draft.written(file).map(|edit| edit.range.end).next() else { return };
        let around = source
            .root()
            .subtree()
            .find(|node| (node.is_callable() || node.is_field_declaration()) && node.range().end >= changed);
        let written = self.draft.written(file).flat_map(|edit| tokens(&edit.replacement));
        let mut names: HashSet<String> = written.map(String::from).collect();
        let is_version_of =
            |a: &WrittenMember, b: &WrittenMember| a.kind == b.kind && a.name == b.name && a.kind != MemberForm::Import;
        while let Some(at) = new.iter().position(|member| names.contains(member.name) || member.name == "*") {
            let member = new.remove(at);
            if new.iter().any(|later| is_version_of(later, member) || is_same(later.text, member.text)) {
                continue;
            }
            match (&member.kind, around) {
                (MemberForm::Import, _) => self.add_import(file, source, member.text),
                (_, Some(around)) => {
                    names.extend(tokens(member.text).map(String::from));
                    self.add_beside(file, around, member);
                }
                (_, None) => {}
            }
        }
    }

    fn add_import(&mut self, file: usize, source: &Source, import: &str) {
        let heads = Vec::from_iter(
            source.root().parts().filter(|node| node.is(Kind::ImportDeclaration) || node.is(Kind::PackageDeclaration)),
        );
        if !heads.iter().any(|head| is_same(head.text(), import)) {
            let offset = heads.last().map_or(0, |last| with_rest_of_line(source.text(), last.range().end));
            self.draft.insert(file, offset, import, "");
        }
    }

    fn add_beside(&mut self, file: usize, neighbour: Node, member: &WrittenMember) {
        let margin = indentation(neighbour.source().line_text(neighbour.line()));
        let is_top_level_class = member.kind == MemberForm::Class && member.owners.is_empty();
        let mut text = member.text.to_string();
        if is_top_level_class && !tokens(&text).take_while(|token| *token != "{").any(|token| token == "static") {
            text = text.replacen("class ", "static class ", 1);
        }
        let last_field =
            neighbour.parent().and_then(|body| body.parts().filter(|node| node.is_field_declaration()).last());
        let (after, gap) = match last_field {
            Some(field) if member.kind == MemberForm::Field => (field, ""),
            _ => (neighbour, "\n"),
        };
        let offset = with_rest_of_line(neighbour.source().text(), after.range().end);
        self.draft.insert(file, offset, &format!("{gap}{text}"), margin);
    }
}
