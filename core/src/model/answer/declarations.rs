//! Reads the complete methods, fields, classes and imports in a code block. This is the form that the prompt asks for.

use super::alignment::Aligner;
use super::code::{is_same, likeness, located_tokens, runs_of, with_rest_of_line};
use super::markdown::Block;
use super::members::{MemberForm, WrittenMember, members};
use super::omissions::{LoneComment, has_dots, parts_of};
use super::prose::Prose;
use super::sources::Sources;
use super::suggestion::{Collected, FileEdit, Form, NewMember, NoChange};
use super::{additions, layout};
use crate::java::{Kind, Node, Role, tokens};
use crate::model::declarations::name_of;
use crate::model::focus::owner_of;

const MOST_MEMBERS: usize = 2_000;

/// Adds the block's declarations to `collected`. Returns the runs of lines that are not complete declarations.
pub(super) fn read<'a>(block: &'a Block, sources: &Sources, collected: &mut Collected<'a>) -> Vec<&'a str> {
    let all = members(&block.code);
    if all.len() > MOST_MEMBERS {
        collected.note(NoChange::TooManyChanges);
        return Vec::new();
    }
    let is_loose = |member: &WrittenMember| {
        member.kind == MemberForm::Other || (!member.is_whole && member.kind != MemberForm::Class && !block.is_cut_off)
    };
    let (mut loose_lines, mut new_classes) = (Vec::new(), Vec::new());
    for run in all.chunk_by(|a, b| is_loose(a) && is_loose(b) && a.owners == b.owners) {
        let (member, last) = (&run[0], &run[run.len() - 1]);
        let class_file = member.owners.first().map(|class| format!("{class}.java"));
        let is_test = ["@Test", "@org.junit"].iter().any(|mark| member.text.contains(mark));
        if is_test || class_file.iter().chain(&block.stated_file).any(|name| sources.is_outside_main(name)) {
            collected.note(NoChange::OutsideMainSources);
        } else if member.owners.iter().any(|owner| new_classes.contains(owner)) {
            // The members of a new class are added with that class.
        } else if !last.is_whole && block.is_cut_off {
            collected.note(NoChange::CutOff);
        } else if is_loose(member) {
            let is_all = run.len() == all.len();
            let end = with_rest_of_line(&block.code, last.start + last.text.len());
            loose_lines.push(if is_all { &block.code } else { &block.code[member.start..end] });
        } else if member.kind == MemberForm::Class && !is_new_class(member, &all, block, sources) {
            let variants = changed_header(member, block, sources).map(|edit| vec![vec![edit]]);
            collected.suggestions.extend(variants.map(|variants| block.suggestion(Form::Declaration, variants)));
        } else {
            new_classes.extend((member.kind == MemberForm::Class).then_some(member.name));
            read_member(member, &all, block, sources, collected);
        }
    }
    loose_lines
}

fn read_member<'a>(
    member: &WrittenMember<'a>,
    all: &[WrittenMember],
    block: &Block,
    sources: &Sources,
    collected: &mut Collected<'a>,
) {
    let stated = member.owners.first().map(|class| format!("{class}.java")).or(block.stated_file.clone());
    let stated_file = stated.and_then(|name| sources.main_files_called(&name).first().copied());
    let variants = match replaced_declaration(member, all, block, sources) {
        Some((file, old)) => variants_of(member, block, file, old),
        None if member.kind == MemberForm::Import => Ok(changed_import(member, block, sources).into_iter().collect()),
        None if is_change_by_itself(member, sources) => {
            let file = stated_file.or(sources.files_for(block, None).first().copied());
            Ok(file
                .and_then(|file| additions::of_member(member, file, None, sources))
                .map(|edit| vec![edit])
                .into_iter()
                .collect())
        }
        None => Err(NoChange::NoKnownMethod),
    };
    if variants == Err(NoChange::NoKnownMethod) || member.kind == MemberForm::Import {
        let mentioned_file = sources.files_mentioned_by(block).first().copied();
        collected.new_members.push(NewMember {
            member: member.clone(),
            block: block.number,
            stated_file,
            mentioned_file,
        });
    }
    match variants {
        Ok(variants) if variants.is_empty() => collected.note(NoChange::SameAsBefore),
        Ok(variants) => collected.suggestions.push(block.suggestion(Form::Declaration, variants)),
        Err(problem) => collected.note(problem),
    }
}

/// Whether a class in the answer is a new class to add. It is not if the project declares it, or if it only wraps a
/// suspicious method under an invented name.
fn is_new_class(class: &WrittenMember, all: &[WrittenMember], block: &Block, sources: &Sources) -> bool {
    let mut methods = all.iter().filter(|member| member.owners.last() == Some(&class.name));
    let is_suspicious =
        |(file, node): (usize, Node)| node.is_callable() && sources.suspicion(file, node.range().start) > 0;
    let is_declared = |file: &crate::java::SourceFile| file.text.contains(class.name) && file.declares(class.name);
    class.is_whole
        && !sources.files.iter().any(is_declared)
        && !methods.any(|method| replaced_declaration(method, all, block, sources).is_some_and(is_suspicious))
}

/// The edit that changes a class's header. Models often shorten headers, so it counts as a change only if it has a new
/// word, or has lost one of the annotations that it replaces.
fn changed_header(class: &WrittenMember, block: &Block, sources: &Sources) -> Option<FileEdit> {
    let file =
        *sources.files_for(block, Some(&format!("{}.java", class.owners.first().unwrap_or(&class.name)))).first()?;
    let old = sources
        .parsed(file)?
        .root()
        .subtree()
        .find(|node| node.is_type_declaration() && name_of(*node) == class.name)?;
    let range = start_of_replaced(old, class.text, block)..old.field(Role::Body)?.range().start + 1;
    let words = located_tokens(class.text);
    let name_at =
        words.windows(2).position(|pair| pair[1].text == class.name && pair[0].text.chars().all(char::is_lowercase))?;
    let header = &class.text[..words[name_at..].iter().find(|word| word.text == "{")?.end()];
    let old_words: Vec<_> = tokens(&sources.text(file)[range.clone()]).collect();
    let is_dropped = |word: &&str| old_words.contains(word) && tokens(header).all(|new| new != *word);
    if has_dots(header) || ["extends", "implements"].iter().any(is_dropped) {
        return None;
    }
    let has_new_word = tokens(header).any(|word| !["public", "."].contains(&word) && !old_words.contains(&word));
    let annotations = |words: &[&str]| words.iter().filter(|word| **word == "@").count();
    let has_lost_annotation = annotations(&tokens(header).collect::<Vec<_>>()) < annotations(&old_words);
    let edit = layout::replacement(sources.text(file), range, header, LoneComment::ExplainsDeletion)?;
    (has_new_word || has_lost_annotation).then_some((file, edit))
}

/// The edit that replaces an existing import with that of another class of the same simple name.
fn changed_import(import: &WrittenMember, block: &Block, sources: &Sources) -> Option<Vec<FileEdit>> {
    let file =
        *sources.files_for(block, None).first().filter(|_| import.name != "*" && !import.text.contains("static "))?;
    let mut imports = sources.parsed(file)?.root().parts().filter(|node| node.is(Kind::ImportDeclaration));
    let old = imports.find(|old| old.text().ends_with(&format!(".{};", import.name)))?;
    Some(vec![(
        file,
        layout::replacement(sources.text(file), old.range(), import.text, LoneComment::ExplainsDeletion)?,
    )])
}

/// Whether a new method changes behaviour even if the answer never calls it. Existing code may call an override, an
/// overload or a constructor.
fn is_change_by_itself(member: &WrittenMember, sources: &Sources) -> bool {
    let is_visible_method =
        matches!(member.kind, MemberForm::Method(_)) && !member.text.trim_start().starts_with("private");
    let is_named_by_project =
        || member.name != "main" && !sources.files_with(&[&format!("{}(", member.name)]).is_empty();
    is_visible_method && (member.text.contains("@Override") || is_named_by_project())
}

/// The existing declaration that `member` is a new version of, with its file's index. `all` are the members of its
/// block.
fn replaced_declaration<'s>(
    member: &WrittenMember,
    all: &[WrittenMember],
    block: &Block,
    sources: &'s Sources,
) -> Option<(usize, Node<'s>)> {
    let class_file = member.owners.first().map(|class| format!("{class}.java"));
    let best_in = |files: Vec<usize>, least_likeness: f64| {
        let nodes = files.into_iter().filter_map(|file| Some((file, sources.parsed(file)?)));
        let nodes = nodes.flat_map(|(file, source)| source.root().subtree().map(move |node| (file, node)));
        let rated = nodes.filter_map(|(file, node)| Some((merit(member, all, (file, node), sources)?, (file, node))));
        let alike = rated.filter(|((_, likeness), _)| *likeness >= least_likeness);
        alike.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, found)| found)
    };
    // The model may have seen a method of another file in the breaking edit.
    let elsewhere = || sources.files_with(&[member.name]).into_iter().filter(|&file| sources.is_main(file)).collect();
    let is_stated = block.stated_file.is_some() || class_file.is_some();
    best_in(sources.files_for(block, class_file.as_deref()), 0.0)
        .or_else(|| best_in(elsewhere(), 0.7).filter(|_| !is_stated))
}

/// Rates `old` as the declaration that `member` replaces: whether the signatures match, and how alike the code is.
/// `None` if it cannot be that declaration.
fn merit(
    member: &WrittenMember,
    all: &[WrittenMember],
    (file, old): (usize, Node),
    sources: &Sources,
) -> Option<(bool, f64)> {
    /// The bonus to the likeness if the model was shown the old declaration.
    const SHOWN: f64 = 0.15;
    let is_of_kind = match member.kind {
        MemberForm::Field => old.is_field_declaration(),
        MemberForm::Method(_) => old.is_callable(),
        _ => false,
    };
    let is_of_another_class =
        |owner: &&str| *owner != owner_of(old) && (member.owners.len() > 1 || sources.files[file].declares(owner));
    if !is_of_kind || name_of(old) != member.name || member.owners.last().is_some_and(is_of_another_class) {
        return None;
    }
    let old_kind = members(old.text()).into_iter().next()?.kind;
    let has_signature = member.kind == MemberForm::Field || old_kind == member.kind;
    let (is_shown, likeness) = (sources.suspicion(file, old.range().start) > 0, likeness(old.text(), member.text));
    let is_overload = all.iter().any(|other| other.name == member.name && other.kind == old_kind);
    let has_new_parameters = !is_overload && (is_shown || likeness > 0.5 || has_dots(member.text));
    let bonus = if is_same(old.text(), member.text) { 1.0 } else { SHOWN * f64::from(is_shown) };
    (has_signature || has_new_parameters).then_some((has_signature, likeness + bonus))
}

/// The possible sets of edits by which `member` replaces the declaration `old`. Empty if it changes nothing.
fn variants_of(member: &WrittenMember, block: &Block, file: usize, old: Node) -> Result<Vec<Vec<FileEdit>>, NoChange> {
    let text = old.source().text();
    let range = start_of_replaced(old, member.text, block)..old.range().end;
    let body = member.text.split_once('{').and_then(|(_, rest)| rest.rsplit_once('}')).map_or("", |(body, _)| body);
    let is_stub = !body.trim().is_empty() && tokens(body).all(|token| [".", "…"].contains(&token));
    let lacks_value = member.kind == MemberForm::Field && !member.text.contains('=') && old.text().contains('=');
    let parts = parts_of(member.text, old.text());
    // A stub, or a field without its initialiser, is only context and not a change.
    if (is_stub && parts.len() > 1) || lacks_value {
        return Ok(Vec::new());
    }
    let meanings = LoneComment::meanings_in(member.text, old.text());
    let as_written = meanings.map(|meaning| layout::replacement(text, range.clone(), member.text, meaning));
    let mut variants: Vec<_> = as_written.into_iter().flatten().map(|edit| vec![(file, edit)]).collect();
    if parts.len() == 1 {
        return Ok(variants);
    }
    // A comment such as "keep the existing order" may only sound like an omission.
    let may_be_whole = tokens(member.text).count() * 10 >= tokens(&text[range.clone()]).count() * 9;
    variants.retain(|_| may_be_whole);
    let aligner = Aligner { old: (text, range), parts: &parts, only_adds: false, weight: &|_| 1.0 };
    // A part that shares no whole statement with the method could belong anywhere in it.
    let old_words: Vec<_> = located_tokens(old.text());
    let is_old = |line: &str| {
        tokens(line).count() > 2 && runs_of(&tokens(line).collect::<Vec<_>>(), &old_words).next().is_some()
    };
    let is_anchored = |part: &&str| tokens(part).next().is_none() || part.lines().any(is_old) || !block.lead_in.adds();
    let placed = aligner.alignments(true).first().and_then(|alignment| alignment.placed(&parts));
    let Some(placed) = placed.filter(|_| parts[1..parts.len() - 1].iter().all(is_anchored)) else {
        return if variants.is_empty() { Err(NoChange::UnclearOmission) } else { Ok(variants) };
    };
    let edits = placed.into_iter().filter_map(|(range, part)| layout::replacement(text, range, part, meanings[0]));
    let place = if has_dots(member.text) { 0 } else { variants.len() };
    variants.insert(place, edits.map(|edit| (file, edit)).collect());
    variants.retain(|edits| !edits.is_empty());
    Ok(variants)
}

/// The offset from which `new` replaces the declaration `old`. Models often omit annotations, so the old ones are kept,
/// unless the new code has its own or the prose says to remove one.
fn start_of_replaced(old: Node, new: &str, block: &Block) -> usize {
    let is_annotation = |modifier: &Node| matches!(modifier.kind(), Kind::Annotation | Kind::MarkerAnnotation);
    let annotations: Vec<_> =
        old.child(Kind::Modifiers).into_iter().flat_map(Node::children).take_while(is_annotation).collect();
    let is_named = |annotation: &Node| block.introduction.contains(&format!("@{}", annotation.field_text(Role::Name)));
    let is_removed =
        annotations.iter().any(is_named) && Prose::of(&block.introduction).says("remove|removing|drop|delete|go");
    let last_kept = annotations.last().filter(|_| !new.trim_start().starts_with('@') && !is_removed);
    let next = last_kept.and_then(|last| old.tokens().find(|token| token.range().start >= last.range().end));
    next.unwrap_or(old).range().start
}
