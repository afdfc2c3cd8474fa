//! Writes the prompt within a token limit. The most important sections get their space first.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::declarations::{self, Declaration, name_of};
use super::feedback::{about_failures, varied};
use super::focus::{Focus, SuspectMember, owner_of, piece_at};
use super::question::{BYTES_PER_TOKEN, Question, Recipient, shortened};
use crate::error::{Result, bail};
use crate::failure::{Failure, outer_class, simple_name, split_test_name, without_parameters};
use crate::java::{Detail, Node, Parser, Role, Source, SourceFile};
use crate::text::file_name;

const OPENING: &str = "Fix a bug in this Java project.\n";
const BREAKING_EDIT: &str = "\n# The edit that broke the tests\nThe failing tests pass if this edit is undone. Keep what it was \
                             meant to do, and mend its mistake. The code further down already has this edit.\n";
const TASK: &str = "\n# Your task\nMend the cause with the smallest change. Do not change the tests, or treat their values \
                    as special cases.\n";
const FORM_OF_ANSWER: &str = "Say in a sentence or two what is wrong. Then give one ```java block for each file that you change, \
                              and no other code. Start it with the file's name in a // comment. Then give any new imports and \
                              fields, and each new or changed method in full, with nothing left out. If you have not seen \
                              all of a method, give a ```diff block for it instead.\n";
const WORK_IN_PLACE: &str =
    "The project is in the current folder. Edit its main sources in place, and do not commit.\n";
const MOST_METHODS: usize = 8;
const MOST_CUT_METHODS: usize = 4;
const MOST_TESTS: usize = 2;
const LINES_NAMED: usize = 3;
const LONGEST_LINE: usize = 200;
/// The bytes reserved for a section's title and the fence around its code.
const FRAME_BYTES: usize = 40;

/// The number of bytes that are left for the prompt.
struct Room(usize);

impl Room {
    /// Reserves space for `text` and returns it. `None` if it does not fit.
    fn take(&mut self, text: String) -> Option<String> {
        self.0 = self.0.checked_sub(text.len())?;
        Some(text)
    }

    /// A titled section, with `text` shortened to `1 / parts` of the remaining space. Empty if there is no text or no
    /// space.
    fn prose(&mut self, title: &str, text: &str, parts: usize) -> String {
        let section = format!("\n# {title}\n{}\n", shortened(text.trim(), self.0 / parts));
        if text.trim().is_empty() { String::new() } else { self.take(section).unwrap_or_default() }
    }
}

impl Question<'_> {
    pub fn prompt(&self) -> Result<String> {
        write(self)
    }
}

fn write(question: &Question) -> Result<String> {
    if question.most_tokens < Question::FEWEST_TOKENS {
        bail!("a prompt needs at least {} tokens, not {}.", Question::FEWEST_TOKENS, question.most_tokens);
    }
    let focus = Focus::of(question)?;
    let pieces = focus.pieces();
    let Some((first, others)) = pieces.split_first() else {
        bail!("none of the faulty lines contains code. Pick a line with Java code on it.")
    };
    let whole = question.most_tokens.saturating_mul(BYTES_PER_TOKEN);
    let form = if question.recipient == Recipient::ChatModel { FORM_OF_ANSWER } else { WORK_IN_PLACE };
    let mut room = Room(whole - OPENING.len() - TASK.len() - form.len() - 3 * FRAME_BYTES);

    let edit = shortened(&compact(question.breaking_edit), room.0 / 3);
    let purpose = match question.commit_title.trim() {
        "" => String::new(),
        title => format!("Its commit says: {}\n", shortened(title, LONGEST_LINE)),
    };
    let edit =
        if edit.is_empty() { None } else { room.take(format!("{BREAKING_EDIT}{purpose}```diff\n{edit}\n```\n")) };
    let failures = room.prose("The failure", &about_failures(question.failures), 5);
    let mut methods = piece_within(first, question, room.0 / 2).and_then(|text| room.take(text)).unwrap_or_default();
    let tests = failing_tests(question, &mut room);
    let report = room.prose("The bug report", question.report, 3);
    let mut shown = vec![first];
    for (piece, place) in others.iter().take(MOST_METHODS - 1).zip(1..) {
        // An eighth of the prompt is reserved for declarations. The first few methods are shortened to fit, and later
        // ones are skipped if they are too long.
        let bytes = room.0.saturating_sub(whole / 8);
        let text = match place < MOST_CUT_METHODS {
            true => piece_within(piece, question, bytes / 2),
            false => Some(piece_text(piece, question, lines_of(piece.node))).filter(|text| text.len() <= bytes),
        };
        if let Some(text) = text.and_then(|text| room.take(text)) {
            methods += &text;
            shown.push(piece);
        }
    }
    let declarations = listed(declarations::around(&shown, &focus, question.files), &mut room);

    let titled = |title: &str, text: String| if text.is_empty() { text } else { format!("\n# {title}\n{text}") };
    let code =
        [titled("The failing test", tests), titled("Declarations", declarations), titled("Suspicious code", methods)];
    Ok([OPENING, &edit.unwrap_or_default(), &report, &failures, &code.concat(), TASK, form].concat())
}

/// A diff without repeated file headers, and without blank lines and unchanged imports and Javadoc.
fn compact(diff: &str) -> String {
    let (mut kept, mut file) = (Vec::new(), "");
    for line in diff.lines().filter(|line| !line.starts_with("--- ")) {
        let code = line.get(1..).unwrap_or_default().trim_start();
        let is_repeated = line.starts_with("+++ ") && std::mem::replace(&mut file, line) == line;
        if !is_repeated
            && !code.is_empty()
            && !["import ", "/**", "* ", "*/"].iter().any(|start| code.starts_with(start) && line.starts_with(' '))
        {
            kept.push(line);
        }
    }
    kept.join("\n")
}

/// The lines of `node`, including the comment above it, which often says what the code should do.
fn lines_of(node: Node) -> RangeInclusive<usize> {
    let comment = node.previous_sibling().filter(|before| before.is_comment() && before.end_line() + 1 == node.line());
    comment.unwrap_or(node).line()..=node.end_line()
}

fn fenced(source: &Source, lines: RangeInclusive<usize>) -> String {
    let lines: Vec<_> = lines.map(|line| source.line_text(line)).collect();
    format!("```java\n{}\n```\n", lines.join("\n"))
}

fn quoted(source: &Source, line: usize) -> String {
    format!("`{}`", shortened(source.line_text(line).trim(), LONGEST_LINE))
}

/// Calls `text` on ever smaller ranges of lines around `centre`, and returns the first result that fits in `bytes`.
fn narrowed(
    all: RangeInclusive<usize>,
    centre: usize,
    bytes: usize,
    text: impl Fn(RangeInclusive<usize>) -> String,
) -> Option<String> {
    let reaches = std::iter::successors(Some(all.end() - all.start()), |&reach| (reach > 0).then_some(reach * 3 / 4));
    let centre = centre.clamp(*all.start(), *all.end());
    let around = |reach: usize| centre.saturating_sub(reach).max(*all.start())..=(centre + reach).min(*all.end());
    reaches.map(|reach| text(around(reach))).find(|text| text.len() <= bytes)
}

fn piece_within(piece: &SuspectMember, question: &Question, bytes: usize) -> Option<String> {
    narrowed(lines_of(piece.node), piece.lines[0], bytes, |lines| piece_text(piece, question, lines))
}

/// Formats a suspicious member for the prompt. The suspicious lines are quoted below the code, because a model would
/// copy a marker inside the code into its patch.
fn piece_text(piece: &SuspectMember, question: &Question, lines: RangeInclusive<usize>) -> String {
    let (source, owner) = (piece.node.source(), owner_of(piece.node));
    let mut text = format!("In {}", question.files[piece.file].name);
    if !owner.is_empty() {
        text += &format!(", class {owner}");
    }
    if !lines.contains(&piece.node.line()) || !lines.contains(&piece.node.end_line()) {
        text += " (only a part is shown)";
    }
    let has_code = |line: &&usize| lines.contains(line) && !source.line_text(**line).trim().is_empty();
    let named: Vec<_> =
        piece.lines.iter().filter(has_code).take(LINES_NAMED).map(|&line| quoted(source, line)).collect();
    text += &format!(":\n{}", fenced(source, lines));
    if named.is_empty() { text } else { format!("{text}Look at {} first.\n", named.join(", ")) }
}

fn failing_tests(question: &Question, room: &mut Room) -> String {
    let mut texts: Vec<String> = Vec::new();
    for failure in varied(question.failures).take(MOST_TESTS) {
        if let Some(text) = test_text(failure, question.files, room.0 / 2).filter(|text| !texts.contains(text)) {
            texts.extend(room.take(text));
        }
    }
    texts.concat()
}

fn test_text(failure: &Failure, files: &[SourceFile], bytes: usize) -> Option<String> {
    let (class, method) = split_test_name(failure.test.as_deref()?);
    let name = format!("{}.java", simple_name(outer_class(class)));
    let namesakes = files.iter().filter(|file| file_name(&file.name) == name);
    let file = namesakes.max_by_key(|file| class.starts_with(crate::java::package_of(&file.text)))?;
    let source = Parser::default().parse(&file.text, Detail::Everything).ok()?;
    let stop = failure.frames.iter().rfind(|frame| frame.file == name && frame.line > 0).map(|frame| frame.line);
    let is_named = |node: &Node| node.is_callable() && node.field_text(Role::Name) == without_parameters(method);
    let test = source.root().subtree().find(is_named).or_else(|| piece_at(&source, stop?))?;
    let stop = stop.filter(|line| lines_of(test).contains(line));
    let remark = stop.map(|line| format!("It fails at {}.\n", quoted(&source, line))).unwrap_or_default();
    let text = |lines| format!("In {}:\n{}{remark}", file.name, fenced(&source, lines));
    let own = narrowed(lines_of(test), stop.unwrap_or(test.line()), bytes, text)?;
    let mut room = Room(bytes - own.len());
    Some(
        own + &used_by(test)
            .filter_map(|member| room.take(fenced(&source, member.line()..=member.end_line())))
            .collect::<String>(),
    )
}

/// The fields and helper methods of a test's class that the test names, including in an annotation's string.
fn used_by(test: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let names: HashSet<&str> = test.tokens().map(|token| token.text().trim_matches('"')).collect();
    let siblings = test.parent().into_iter().flat_map(Node::parts);
    siblings.filter(move |member| {
        *member != test && (member.is_callable() || member.is_field_declaration()) && names.contains(name_of(*member))
    })
}

/// Formats as many declarations as fit, grouped by class.
fn listed(declarations: Vec<Declaration>, room: &mut Room) -> String {
    /// A long list of members that the code does not use only distracts.
    const MOST: usize = 50;
    let mut classes: Vec<(String, String)> = Vec::new();
    for Declaration { class, text } in declarations.into_iter().take(MOST) {
        let known = classes.iter().position(|other| other.0 == class);
        let heading = if known.is_some() { String::new() } else { format!("// {class}\n") };
        match (room.take(format!("{heading}{text}\n")), known) {
            (Some(text), Some(place)) => classes[place].1 += &text,
            (Some(text), None) => classes.push((class, text)),
            (None, _) => break,
        }
    }
    let members: String = classes.into_iter().map(|class| class.1).collect();
    if members.is_empty() { members } else { format!("```java\n{members}```\n") }
}
