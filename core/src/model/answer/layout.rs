//! Formats an answer's code for a file. It keeps the answer's nesting, but uses the file's indentation, tabs and line
//! ends.

use std::ops::Range;

use super::code::{indentation, is_same, line_start, margin_at, with_indentation, with_rest_of_line};
use super::omissions::LoneComment;
use crate::java::tokens;
use crate::suggest::Edit;
use crate::text::lines;

const TAB_WIDTH: usize = 4;
const TEXT_BLOCK: &str = "\"\"\"";

/// The edit that replaces the tokens in `range` with `code`. `None` if that changes no token.
pub(super) fn replacement(text: &str, range: Range<usize>, code: &str, lone_comment: LoneComment) -> Option<Edit> {
    let whole = with_indentation(text, range.start)..with_rest_of_line(text, range.end);
    let ends_its_line = text[whole.end..].starts_with(['\r', '\n']) || whole.end == text.len();
    if tokens(code).next().is_none() {
        let end = [line_end(text), ""][usize::from(!ends_its_line || whole.start != line_start(text, whole.start))];
        return Some(Edit { range: whole.start..text.len().min(whole.end + end.len()), replacement: String::new() });
    }
    // Drop a trailing comment if the file's line continues, because it would comment out the rest.
    let code = if ends_its_line { code } else { &code[..super::code::located_tokens(code).last()?.end()] };
    let margin = margin_at(text, range.start);
    let old = format!("{margin}{}", &text[range.start..whole.end]);
    let new = in_the_style_of(&old, reindented(code, margin, text), lone_comment).join(line_end(text));
    (!is_same(&old, &new)).then(|| Edit { range: range.start..whole.end, replacement: new.trim_start().into() })
}

/// The edit that inserts `code` after the line that ends at `offset`, or at the start of the file if `offset` is 0.
/// Blank lines at the start of `code` are kept.
pub(super) fn insertion(text: &str, offset: usize, code: &str, margin: &str) -> Edit {
    let (end, blank_lines) = (line_end(text), code.len() - code.trim_start_matches('\n').len());
    let added = end.repeat(blank_lines) + &reindented(code, margin, text).join(end);
    Edit { range: offset..offset, replacement: if offset == 0 { added + end } else { format!("{end}{added}") } }
}

/// The edit that inserts `code` above the line at `offset`, with that line's indentation.
pub(super) fn insertion_above(text: &str, offset: usize, code: &str) -> Edit {
    let above = &text[..line_start(text, offset)];
    insertion(text, above.strip_suffix(line_end(text)).unwrap_or(above).len(), code, margin_at(text, offset))
}

/// The edit that inserts `code` below the line at `offset`. It is indented like the next line, or like this one if the
/// next closes a block.
pub(super) fn insertion_below(text: &str, offset: usize, code: &str) -> Edit {
    let end = text[offset..].find(['\r', '\n']).map_or(text.len(), |end| offset + end);
    let (own, next) = (margin_at(text, offset), margin_at(text, text.len() - text[end..].trim_start().len()));
    let is_before_closing = text[end..].trim_start().starts_with('}');
    insertion(text, end, code, if is_before_closing { own } else { next })
}

fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

fn width(line: &str) -> usize {
    indentation(line).chars().map(|c| if c == '\t' { TAB_WIDTH } else { 1 }).sum()
}

/// The usual width of one level of indentation.
fn level_width(code: &str) -> Option<usize> {
    let written: Vec<_> = lines(code).filter(|line| !line.trim().is_empty()).collect();
    let openings = written.windows(2).filter(|pair| pair[0].trim_end().ends_with('{'));
    let mut steps: Vec<_> =
        openings.map(|pair| width(pair[1]).saturating_sub(width(pair[0]))).filter(|&step| step > 0).collect();
    steps.sort_unstable();
    steps.get(steps.len().saturating_sub(1) / 2).copied()
}

/// The lines of `code`, moved so that the first starts at `margin`.
fn reindented(code: &str, margin: &str, file: &str) -> Vec<String> {
    let all: Vec<_> = lines(code.trim_end()).skip_while(|line| line.trim().is_empty()).collect();
    let (Some(first), Some(last)) = (all.first(), all.last()) else { return Vec::new() };
    // If the answer was trimmed, only its first line has lost its indentation. Use the closing brace's instead.
    let is_trimmed = all[1..].iter().all(|line| width(line) > 0 || line.trim().is_empty()) && last.trim() == "}";
    let own = if is_trimmed && width(first) == 0 && brace_depths(&all).1 == 0 { width(last) } else { width(first) };
    let levels = level_width(code).zip(level_width(file)).filter(|_| !code.contains(TEXT_BLOCK));
    let (from, to) = levels.map_or((1, 1), |(from, to)| (from as isize, to as isize));
    let uses_tabs = margin.contains('\t') || (margin.is_empty() && file.contains("\n\t"));
    let moved = |(index, line): (usize, &&str)| {
        let depth = if index == 0 { 0 } else { width(line) as isize - own as isize };
        let columns = width(margin).saturating_add_signed(depth / from * to + depth % from);
        let tabs = if uses_tabs { columns / TAB_WIDTH } else { 0 };
        match (line.trim(), depth) {
            ("", _) => String::new(),
            (code, 0) => format!("{margin}{code}"),
            (code, _) => "\t".repeat(tabs) + &" ".repeat(columns - tabs * TAB_WIDTH) + code,
        }
    };
    all.iter().enumerate().map(moved).collect()
}

/// The nesting depth of each line, and the number of braces that are open at the end. The body of an `if` without
/// braces also counts as nested.
fn brace_depths(lines: &[impl AsRef<str>]) -> (Vec<isize>, isize) {
    let (mut depths, mut depth, mut is_bare_body) = (Vec::new(), 0, false);
    for line in lines {
        let words: Vec<_> = tokens(line.as_ref()).collect();
        depths.push(depth + isize::from(is_bare_body));
        depth += words.iter().map(|word| isize::from(*word == "{") - isize::from(*word == "}")).sum::<isize>();
        is_bare_body = words.last().map_or(is_bare_body, |last| [")", "else"].contains(last) && words[0] != "@");
    }
    (depths, depth)
}

/// Merges the old formatting into the new lines. An unchanged line keeps its old spacing and comments, which models
/// often drop. It also keeps its indentation, unless its nesting depth has changed.
fn in_the_style_of(old: &str, new: Vec<String>, lone_comment: LoneComment) -> Vec<String> {
    let (old, code) = (lines(old).collect::<Vec<_>>(), new.join("\n"));
    let (old_depths, new_depths) = (brace_depths(&old).0, brace_depths(&new).0);
    let (mut merged, mut has_kept_code) = (Vec::new(), false);
    for (before, after) in matching_runs(&old, &new) {
        let (old_text, new_text) = (old[before.clone()].join("\n"), new[after.clone()].join("\n"));
        let is_only_comment = tokens(&new_text).next().is_none() && !new_text.trim().is_empty();
        let is_omitted =
            is_only_comment && lone_comment == LoneComment::StandsForCode && tokens(&old_text).next().is_some();
        has_kept_code |= is_omitted;
        if is_omitted || is_same(&old_text, &new_text) {
            let is_nested_alike = old_depths.get(before.start) == new_depths.get(after.start);
            match is_nested_alike || new_text.trim().is_empty() {
                true => merged.extend(old[before].iter().map(ToString::to_string)),
                false => merged.extend(shifted(&old[before], &new[after.start])),
            }
        } else {
            let is_remark = |line: &&&str| line.trim_start().starts_with("//");
            let above = old[before.clone()].iter().take_while(is_remark).count();
            let below = old[before.clone()].iter().rev().take_while(is_remark).count();
            // The comments at the end of the old run belong to the next line, which is unchanged.
            let (above, below) =
                (if code.contains("//") { 0 } else { above }, if new_text.contains("//") { 0 } else { below });
            merged.extend(old[before.start..][..above].iter().map(ToString::to_string));
            merged.extend(new[after].iter().cloned());
            merged.extend(
                old[(before.end - below).max(before.start + above)..before.end].iter().map(ToString::to_string),
            );
        }
    }
    // Lines were matched one by one, which can go wrong inside a comment or a text block. If the merge changed the
    // tokens, use the new lines as they are.
    if has_kept_code || is_same(&merged.join("\n"), &code) { merged } else { new }
}

/// Reindents the `old` lines so that the first has the indentation of `model`.
fn shifted(old: &[&str], model: &str) -> Vec<String> {
    let margin = old.first().map_or("", |first| indentation(first));
    let moved = |line: &&str| match line.trim() {
        "" => String::new(),
        code => format!("{}{}", indentation(model), line.strip_prefix(margin).unwrap_or(code)),
    };
    old.iter().map(moved).collect()
}

/// Splits both texts into corresponding ranges of lines: single lines with the same tokens, and the runs between those.
fn matching_runs(old: &[&str], new: &[String]) -> Vec<(Range<usize>, Range<usize>)> {
    let key = |line: &str| match tokens(line).collect::<Vec<_>>().join(" ") {
        words if words.is_empty() => format!("{}\n", line.trim()),
        words => words + "\n",
    };
    let old_keys: String = old.iter().map(|line| key(line)).collect();
    let new_keys: String = new.iter().map(|line| key(line)).collect();
    let patch = diffy::DiffOptions::new().set_context_len(old.len() + new.len()).create_patch(&old_keys, &new_keys);
    let is_shared = |line: &diffy::Line<str>| matches!(line, diffy::Line::Context(_));
    let (mut runs, mut old_at, mut new_at) = (Vec::new(), 0, 0);
    for run in patch.hunks().iter().flat_map(|hunk| hunk.lines().chunk_by(|a, b| !is_shared(a) && !is_shared(b))) {
        let old_end = old_at + run.iter().filter(|line| !matches!(line, diffy::Line::Insert(_))).count();
        let new_end = new_at + run.iter().filter(|line| !matches!(line, diffy::Line::Delete(_))).count();
        runs.push((old_at..old_end, new_at..new_end));
        (old_at, new_at) = (old_end, new_end);
    }
    runs
}
