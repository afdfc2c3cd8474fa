//! Finds the code among an answer's reasoning and prose.

use super::hunks::SEARCH;
use crate::java::tokens;
use crate::text::lines;

const THOUGHTS: [(&str, &str); 4] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("<reasoning>", "</reasoning>"), ("[THINK]", "[/THINK]")];
const JAVA_LABELS: [&str; 5] = ["", "java", "diff", "patch", "text"];
/// How a line of code starts, if it does not end as one.
const CODE_STARTS: [&str; 8] = ["public ", "private ", "protected ", "static ", "class ", "@", "//", "/*"];

pub(super) struct Block {
    pub code: String,
    /// The last Java file that was named before it, or in its first line.
    pub file: Option<String>,
    /// The line of prose before it, in lower case.
    lead_in: String,
}

impl Block {
    /// Whether it is offered in place of an earlier one.
    pub fn is_alternative(&self) -> bool {
        ["alternative", "option 2", "option b", "not recommended"].iter().any(|words| self.lead_in.contains(words))
    }

    /// Whether its lines are said to be new.
    pub fn is_addition(&self) -> bool {
        let says = |verbs: &[&str]| self.lead_in.split(|c: char| !c.is_alphabetic()).any(|word| verbs.contains(&word));
        says(&["add", "insert"]) && !says(&["replace", "change", "with"])
    }
}

/// `None` if the answer ends before its reasoning does.
pub fn after_reasoning(mut answer: &str) -> Option<&str> {
    for (opening, closing) in THOUGHTS {
        // Some servers put the opening tag into the prompt.
        answer = answer.rsplit_once(closing).map_or(answer, |(_, rest)| rest);
        if answer.trim_start().starts_with(opening) {
            return None;
        }
    }
    Some(answer)
}

pub(super) fn blocks(answer: &str) -> Vec<Block> {
    let (mut blocks, mut inline, mut named) = (Vec::new(), Vec::new(), None);
    let (mut rest, mut has_fence, mut lead_in) = (lines(answer), false, "");
    while let Some(line) = rest.next() {
        named = file_in(line).or(named);
        let Some(label) = opened_by(line) else {
            let spans = line.split('`').skip(1).step_by(2).filter(|span| span.ends_with([';', '{']));
            inline.extend(spans.map(|span| Block { code: span.into(), file: named.clone(), lead_in: String::new() }));
            if !line.trim().is_empty() {
                lead_in = line;
            }
            continue;
        };
        has_fence = true;
        let code = until_fence(&mut rest);
        if JAVA_LABELS.contains(&label.to_lowercase().as_str()) || label.ends_with(".java") {
            let comment = code.lines().next().filter(|first| first.trim_start().starts_with("//"));
            let file = comment.and_then(file_in).or(named.clone());
            blocks.push(Block { code, file, lead_in: std::mem::take(&mut lead_in).to_lowercase() });
        }
    }
    if !has_fence {
        blocks.push(Block { code: without_prose(answer), file: named, lead_in: String::new() });
    }
    blocks.retain(|block| !block.code.trim().is_empty());
    // Beside a block, code within a sentence only explains it, unless it is an import.
    inline.retain(|span| blocks.is_empty() || span.code.starts_with("import "));
    blocks.extend(inline);
    blocks
}

/// Takes the closing fence too, if there is one.
fn until_fence<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut code = Vec::new();
    for line in lines {
        let before_fence = ["```", "~~~"].iter().find_map(|fence| line.trim_end().strip_suffix(fence));
        code.push(before_fence.map_or(line, |code| code.trim_end_matches(['`', '~'])));
        if before_fence.is_some() {
            break;
        }
    }
    code.join("\n")
}

/// The label of the fence that a line opens.
fn opened_by(line: &str) -> Option<&str> {
    let (_, label) = line.split_once("```").or_else(|| line.trim_start().strip_prefix("~~~").map(|rest| ("", rest)))?;
    let label = label.trim_start_matches(['`', '~']).trim();
    let is_within_prose =
        label.contains("```") || (label.split_whitespace().count() > 2 && !line.trim_start().starts_with('`'));
    (!is_within_prose).then(|| label.split([' ', ':']).next().unwrap_or_default())
}

pub(super) fn file_in(line: &str) -> Option<String> {
    let mut words = line.split(|c: char| c.is_whitespace() || "`*\"'(),:".contains(c));
    words
        .rfind(|word| word.trim_end_matches('.').ends_with(".java"))
        .map(|name| name.trim_end_matches('.').replace('\\', "/"))
}

/// Outside braces, a line stays only if it looks like code, or goes on with a declaration.
fn without_prose(answer: &str) -> String {
    if is_diff(answer) {
        return answer.into();
    }
    let (mut depth, mut is_unfinished, mut code) = (0_usize, false, Vec::new());
    for line in lines(answer) {
        let words = Vec::from_iter(tokens(line));
        let goes_on = is_unfinished && !line.trim().is_empty();
        is_unfinished = false;
        if depth > 0 || goes_on || is_code(line, &words) {
            let count = |brace: &str| words.iter().filter(|word| **word == brace).count();
            depth = (depth + count("{")).saturating_sub(count("}"));
            is_unfinished = words.last().is_some_and(|last| !["/", ";", "{", "}"].contains(last));
            code.push(line);
        }
    }
    code.join("\n")
}

fn is_code(line: &str, words: &[&str]) -> bool {
    let ends_with = |endings: &[&str]| words.last().is_some_and(|last| endings.contains(last));
    let has_sentence = words.windows(4).any(|run| run.iter().all(|word| word.chars().all(char::is_alphabetic)));
    let is_open_code = ends_with(&[")", ",", "(", "&", "|"]) && words.contains(&"(") && !has_sentence;
    CODE_STARTS.iter().any(|start| line.trim_start().starts_with(start))
        || line.trim_end().ends_with("*/")
        || (!line.contains('`') && (ends_with(&[";", "{", "}"]) || is_open_code))
}

pub(super) fn is_diff(code: &str) -> bool {
    let is_edit = |line: &str| line.starts_with(['+', '-']) && !line.starts_with("++") && !line.starts_with("--");
    // A line of a long sum, or of a list in prose, may start with a sign too.
    let is_edited_code =
        |line: &str| is_edit(line) && line.trim_end().ends_with([';', '{', '}']) && !line.starts_with("+ \"");
    code.lines().any(|line| line.starts_with("@@") || line.starts_with(SEARCH) || is_edited_code(line))
}
