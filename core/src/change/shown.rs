//! Prepares a change for display as a list of lines, with the differing tokens highlighted.

use std::ops::Range;

use crate::text::lines;

/// A run of changed lines with more tokens than this is treated as a rewrite, and gets no highlighting.
const MOST_TOKENS: usize = 1_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineRole {
    /// A heading with a file's path and a line number, as in `src/Cart.java:12`.
    Place,
    Kept,
    Removed,
    Added,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ShownLine {
    pub role: LineRole,
    /// The line's text in pieces. The flag is true for a piece that differs between the old and the new code.
    pub pieces: Vec<(String, bool)>,
}

/// A change ready for display. The indentation that all its lines share has been removed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ShownChange {
    pub lines: Vec<ShownLine>,
    /// A key for grouping similar changes. It is equal for changes that replace the same tokens with code that differs
    /// only in names, numbers and operators.
    pub shape: String,
    /// The file and line of the first change. Only [`Self::of_diff`] sets it.
    pub first_place: Option<(String, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
enum CharClass {
    Word,
    Operator,
    Space,
    Other,
}

fn class_of(c: char) -> CharClass {
    match c {
        _ if c.is_alphanumeric() || c == '_' || c == '$' => CharClass::Word,
        _ if c.is_whitespace() => CharClass::Space,
        _ if "<>=!&|+-*/%^~".contains(c) => CharClass::Operator,
        _ => CharClass::Other,
    }
}

struct ShownToken<'a> {
    line: usize,
    bytes: Range<usize>,
    text: &'a str,
    class: CharClass,
    differs: bool,
}

fn tokens<'a>(lines: &[&'a str]) -> Vec<ShownToken<'a>> {
    let mut tokens = Vec::new();
    for (line, text) in lines.iter().enumerate() {
        let characters: Vec<_> = text.char_indices().map(|(at, c)| (at..at + c.len_utf8(), class_of(c))).collect();
        for run in characters.chunk_by(|a, b| a.1 == b.1 && a.1 != CharClass::Other) {
            let (bytes, class) = (run[0].0.start..run[run.len() - 1].0.end, run[0].1);
            if class != CharClass::Space {
                tokens.push(ShownToken { line, text: &text[bytes.clone()], bytes, class, differs: false });
            }
        }
    }
    tokens
}

fn mark_differences<'a>(old: &mut [ShownToken<'a>], new: &mut [ShownToken<'a>]) {
    let one_a_line = |tokens: &[ShownToken]| tokens.iter().flat_map(|token| [token.text, "\n"]).collect::<String>();
    let (old_text, new_text) = (one_a_line(old), one_a_line(new));
    let patch = diffy::DiffOptions::new().set_context_len(MOST_TOKENS).create_patch(&old_text, &new_text);
    let (mut old, mut new) = (old.iter_mut(), new.iter_mut());
    for line in patch.hunks().iter().flat_map(|hunk| hunk.lines()) {
        let (own, other) = match line {
            diffy::Line::Delete(_) => (old.next(), None),
            diffy::Line::Insert(_) => (new.next(), None),
            diffy::Line::Context(_) => (old.next(), new.next()),
        };
        if let (Some(token), None) = (own, other) {
            token.differs = true;
        }
    }
}

/// Splits a line into plain and highlighted pieces. The space between two highlighted tokens is highlighted too.
fn pieces(text: &str, tokens: &[ShownToken]) -> Vec<(String, bool)> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for run in tokens.chunk_by(|a, b| a.differs == b.differs).filter(|run| run[0].differs) {
        let bytes = run[0].bytes.start..run[run.len() - 1].bytes.end;
        pieces.extend([(text[done..bytes.start].to_string(), false), (text[bytes.clone()].to_string(), true)]);
        done = bytes.end;
    }
    pieces.push((text[done..].to_string(), false));
    pieces.retain(|(text, _)| !text.is_empty());
    pieces
}

impl ShownChange {
    /// Shows the change between two versions of some whole lines.
    pub fn between(before: &str, after: &str) -> Self {
        let mut shown = Self::default();
        let (old, new) = (lines(before).collect::<Vec<_>>(), lines(after).collect::<Vec<_>>());
        let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(old, new)| old == new).count();
        old[..start].iter().for_each(|line| shown.add(LineRole::Kept, line));
        shown.add_replaced(&old[start..old.len() - end], &new[start..new.len() - end]);
        old[old.len() - end..].iter().for_each(|line| shown.add(LineRole::Kept, line));
        shown.unindented()
    }

    /// Shows a unified diff that Fixpick wrote, keeping one line of context around each change.
    pub fn of_diff(diff: &str) -> Self {
        let all: Vec<_> = diff.lines().filter(|line| !line.starts_with('\\')).collect();
        let is_heading = |at: usize| match all.get(at..at + 3) {
            Some([old, new, hunk]) => old.starts_with("--- ") && new.starts_with("+++ ") && hunk.starts_with("@@"),
            _ => false,
        };
        let is_change = |at: usize| all.get(at).is_some_and(|line| line.starts_with(['+', '-'])) && !is_heading(at);
        let (mut shown, mut at) = (Self::default(), 0);
        let (mut path, mut number, mut last_shown) = ("", 0, None);
        while let Some(line) = all.get(at) {
            let mut taken = 1;
            if is_heading(at) {
                let name = if all[at + 1] == "+++ /dev/null" { line } else { all[at + 1] }[4..].trim_end();
                path = name.strip_prefix("a/").or(name.strip_prefix("b/")).unwrap_or(name);
                taken = 2;
            } else if let Some(range) = line.strip_prefix("@@ -") {
                number = range.split([',', ' ']).next().and_then(|start| start.parse().ok()).unwrap_or(0_usize);
            } else if is_change(at) {
                taken = (at..).take_while(|&at| is_change(at)).count();
                if last_shown.is_none_or(|last| last + 2 < at) {
                    shown.add(LineRole::Place, &format!("{path}:{number}"));
                    shown.first_place.get_or_insert_with(|| (path.into(), number));
                    shown.shape += &format!("{path}:{number} ");
                }
                if last_shown.is_none_or(|last| last + 1 < at) {
                    shown.add_context(all[..at].last());
                }
                let side =
                    |sign| all[at..at + taken].iter().filter_map(|line| line.strip_prefix(sign)).collect::<Vec<_>>();
                shown.add_replaced(&side('-'), &side('+'));
                shown.add_context(all.get(at + taken));
                number = number.saturating_add(side('-').len());
                last_shown = Some(at + taken);
            } else {
                number = number.saturating_add(1);
            }
            at += taken;
        }
        shown.unindented()
    }

    fn add(&mut self, role: LineRole, text: &str) {
        self.lines.push(ShownLine { role, pieces: vec![(text.to_string(), false)] });
    }

    fn add_context(&mut self, line: Option<&&str>) {
        if let Some(text) = line.and_then(|line| line.strip_prefix(' ')).filter(|text| !text.trim().is_empty()) {
            self.add(LineRole::Kept, text);
        }
    }

    fn add_replaced(&mut self, removed: &[&str], added: &[&str]) {
        let (mut old, mut new) = (tokens(removed), tokens(added));
        self.shape += &shape(&old, &new);
        if old.len().max(new.len()) <= MOST_TOKENS {
            mark_differences(&mut old, &mut new);
        }
        for (role, lines, tokens) in [(LineRole::Removed, removed, old), (LineRole::Added, added, new)] {
            for (line, text) in lines.iter().enumerate() {
                let own = tokens.partition_point(|token| token.line < line)
                    ..tokens.partition_point(|token| token.line <= line);
                self.lines.push(ShownLine { role, pieces: pieces(text, &tokens[own]) });
            }
        }
    }

    fn unindented(mut self) -> Self {
        let indentation = |line: &ShownLine| {
            let (text, _) = line.pieces.first()?;
            let is_code = line.role != LineRole::Place && (line.pieces.len() > 1 || !text.trim().is_empty());
            is_code.then(|| text.len() - text.trim_start_matches([' ', '\t']).len())
        };
        let shared = self.lines.iter().filter_map(indentation).min().unwrap_or(0);
        for line in self.lines.iter_mut().filter(|line| indentation(line).is_some()) {
            line.pieces[0].0.drain(..shared);
        }
        self
    }
}

fn shape(old: &[ShownToken], new: &[ShownToken]) -> String {
    let is_same = |(old, new): &(&ShownToken, &ShownToken)| old.text == new.text;
    let start = old.iter().zip(new).take_while(is_same).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count();
    let blurred = new[start..new.len() - end].iter().map(|token| match token.class {
        CharClass::Word => "w",
        CharClass::Operator => "o",
        _ => token.text,
    });
    format!("{start}-{end} {} ", String::from_iter(blurred))
}

/// Groups items by key. The groups are in order of their first items, and the items in a group keep their order.
pub fn grouped_by<T>(items: Vec<T>, key: impl Fn(&T) -> String) -> Vec<Vec<T>> {
    let (mut keys, mut groups) = (Vec::new(), Vec::<Vec<T>>::new());
    for item in items {
        let own = key(&item);
        match keys.iter().position(|other| *other == own) {
            Some(group) => groups[group].push(item),
            None => {
                keys.push(own);
                groups.push(vec![item]);
            }
        }
    }
    groups
}
