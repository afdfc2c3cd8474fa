//! Extracts the code from an answer's Markdown, together with what the prose says about it.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex_lite::Regex;

use super::code::file_in;
use super::hunks::is_diff;
use super::prose::Prose;
use super::suggestion::{FileEdit, Form, Suggestion};
use crate::java::tokens;
use crate::text::lines;

/// The most code blocks that are read. Only an answer that repeats itself endlessly has more.
pub(super) const MOST_BLOCKS: usize = 40;
const THOUGHTS: [(&str, &str); 4] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("<reasoning>", "</reasoning>"), ("[THINK]", "[/THINK]")];
const JAVA_LABELS: [&str; 5] = ["", "java", "diff", "patch", "text"];
/// Prefixes that mark a line as code even if it does not end like code.
const CODE_STARTS: [&str; 8] = ["public ", "private ", "protected ", "static ", "class ", "@", "//", "/*"];

/// A fence that shares its line with prose or code. Chat windows show it as a fence, but CommonMark does not.
static FENCE_AFTER_TEXT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^([^`\n]*[^`\s>]) *(```\w*) *$").expect("the pattern is valid"));

/// A piece of code from the answer, with the prose that introduces it.
#[derive(Default)]
pub(super) struct Block {
    /// The block's index among the answer's blocks.
    pub number: usize,
    pub code: String,
    /// The Java file named by the fence's label, or by a comment on the block's first line.
    pub stated_file: Option<String>,
    /// The last Java file that the answer named before this block.
    pub mentioned_file: Option<String>,
    /// The last heading and the last paragraph since the previous block, as Markdown.
    pub introduction: String,
    /// The sentence just before the block.
    pub lead_in: Prose,
    /// How the prose rates the block. See [`Prose::standing`].
    pub prose_rating: i32,
    /// Whether the answer ends before the closing fence.
    pub is_cut_off: bool,
}

impl Block {
    fn new(answer: &str, prose: Range<usize>, code: &str, sequel: &str) -> Self {
        let before = answer[prose.clone()].trim_end();
        let paragraph = before.rsplit("\n\n").next().unwrap_or_default();
        let heading = before.lines().rfind(|line| line.starts_with('#') || line.starts_with("**")).unwrap_or_default();
        let heading = heading.strip_prefix("**").map_or(heading, |bold| bold.split("**").next().unwrap_or_default());
        let sentence = paragraph.trim_end_matches(['.', ' ']).rsplit(". ").next().unwrap_or_default();
        let (first_line, rest) = code.split_once('\n').unwrap_or((code, ""));
        let stated_file = file_in(first_line).filter(|_| first_line.trim_start().starts_with("//"));
        Self {
            code: if stated_file.is_some() { rest } else { code }.into(),
            stated_file,
            mentioned_file: answer[..prose.end].lines().rev().find_map(file_in),
            introduction: format!("{heading}\n{paragraph}"),
            lead_in: Prose::of(sentence),
            prose_rating: Prose::of(&format!("{heading}\n{sentence}"))
                .prose_rating(&Prose::of(&sequel[..sequel.floor_char_boundary(40)])),
            ..Self::default()
        }
    }

    /// The inline code spans in the block's introduction, the nearest first.
    pub fn spans(&self) -> impl Iterator<Item = &str> {
        self.introduction.rsplit('`').skip(1).step_by(2)
    }

    pub fn suggestion(&self, form: Form, variants: Vec<Vec<FileEdit>>) -> Suggestion {
        // In the format that the prompt asks for, the prose before the block explains the bug, and does not rate the
        // code.
        let is_as_asked = self.number == 0 && self.stated_file.is_some();
        let mut sentences = self.introduction.split(['.', '\n']).map(Prose::of);
        let is_conditional =
            self.number > 0 && sentences.any(|sentence| sentence.starts_with("if") && sentence.says("you|instead"));
        let is_example = form == Form::LooseLines && self.number > 0 && Prose::of(&self.introduction).only_describes();
        let only_shows_code = self.lead_in.shows_old_code() || is_example;
        let is_doubtful = is_conditional || (form != Form::Declaration && only_shows_code);
        let prose_rating = if is_as_asked {
            self.prose_rating.max(0)
        } else {
            self.prose_rating.min(if is_doubtful { -1 } else { 1 })
        };
        Suggestion { form, block: self.number, prose_rating, variants }
    }
}

/// Returns the answer without the model's reasoning, such as a `<think>` section. `None` if the answer is cut off
/// inside its reasoning.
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

/// The fenced blocks that may hold Java. In an answer without any fence, all lines that look like code are one block.
pub(super) fn blocks(answer: &str) -> Vec<Block> {
    let answer = answer.replace("\r\n", "\n");
    let answer = &*FENCE_AFTER_TEXT.replace_all(&answer, "$1\n$2");
    let (mut blocks, mut open, mut prose_start) = (Vec::new(), None, 0);
    for (event, range) in Parser::new(answer).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))), _) => open = Some((label, String::new())),
            (Event::Text(text), Some((_, code))) => *code += &text,
            (Event::End(TagEnd::CodeBlock), Some((label, code))) => {
                let language = label.split([' ', ':']).next().unwrap_or_default().to_lowercase();
                if JAVA_LABELS.contains(&language.as_str()) || language.ends_with(".java") {
                    let block = Block::new(answer, prose_start..range.start, code, &answer[range.end..]);
                    let is_cut_off = !answer[range.clone()].trim_end().ends_with(['`', '~']);
                    let stated_file = block.stated_file.clone().or(file_in(label));
                    blocks.push(Block { number: blocks.len(), is_cut_off, stated_file, ..block });
                }
                (open, prose_start) = (None, range.end);
            }
            _ => {}
        }
        if blocks.len() >= MOST_BLOCKS {
            break;
        }
    }
    if prose_start == 0 {
        let mentioned_file = answer.lines().rev().find_map(file_in);
        blocks.push(Block { code: without_prose(answer), mentioned_file, ..Block::default() });
    }
    blocks.retain(|block| !block.code.trim().is_empty());
    // An import is often given within a sentence.
    let imports = inline_blocks(answer).into_iter().filter(|span| span.code.starts_with("import "));
    blocks.into_iter().chain(imports).collect()
}

/// The pieces of code within sentences, as in "Change `a < b` to `a <= b`".
pub(super) fn inline_blocks(answer: &str) -> Vec<Block> {
    const MOST: usize = 400;
    let (mut blocks, mut prose_start) = (Vec::new(), 0);
    for (event, range) in Parser::new(answer).into_offset_iter() {
        if let Event::Code(code) = event
            && blocks.len() < MOST
        {
            let block = Block::new(answer, prose_start..range.start, &code, "");
            blocks.push(Block { number: blocks.len(), introduction: String::new(), ..block });
            prose_start = range.end;
        }
    }
    // A span such as a single name is only a mention, unless the sentence says that it replaces another or is replaced.
    let is_replaced = |index: usize| {
        let link = blocks.get(index + 1).map(|next: &Block| &next.lead_in).filter(|link| link.replaces());
        link.is_some_and(|link| {
            link.says("→|should") || blocks[index].lead_in.says("change|changing|replace|replacing|swap|from")
        })
    };
    let is_wanted = |index: usize| {
        blocks[index].code.ends_with([';', '{', '}']) || is_replaced(index) || (index > 0 && is_replaced(index - 1))
    };
    let wanted: Vec<_> = (0..blocks.len()).map(is_wanted).collect();
    blocks.into_iter().zip(wanted).filter_map(|(block, is_wanted)| is_wanted.then_some(block)).collect()
}

/// Removes the prose from an answer without fences. Outside braces, a line is kept only if it looks like code or
/// continues an unfinished line of code.
fn without_prose(answer: &str) -> String {
    if is_diff(answer) {
        return answer.into();
    }
    let (mut depth, mut is_unfinished, mut code) = (0_usize, false, Vec::new());
    for line in lines(answer) {
        let words: Vec<_> = tokens(line).collect();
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
