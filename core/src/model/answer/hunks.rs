//! Parses diffs and search-and-replace blocks into hunks. It ignores the line counts in headers, which models rarely
//! get right.

use super::code::file_in;

const SEARCH: &str = "<<<<<<<";

/// One run of removed and added lines, with the context lines before and after it.
#[derive(Default)]
pub(super) struct LooseHunk<'a> {
    pub file: Option<String>,
    /// The start line given in the hunk's header.
    pub line: Option<usize>,
    /// The code in an `@@ heading` header, which says what the hunk comes after.
    pub heading: &'a str,
    pub before: Vec<&'a str>,
    pub removed: Vec<&'a str>,
    pub added: Vec<&'a str>,
    pub after: Vec<&'a str>,
}

pub(super) fn is_diff(code: &str) -> bool {
    let is_edit = |line: &str| line.starts_with(['+', '-']) && !line.starts_with("++") && !line.starts_with("--");
    // A line of a long sum, or of a list in prose, may start with a sign too.
    let is_edited_code =
        |line: &str| is_edit(line) && line.trim_end().ends_with([';', '{', '}']) && !line.starts_with("+ \"");
    code.lines().any(|line| line.starts_with("@@") || line.starts_with(SEARCH) || is_edited_code(line))
}

/// Parses a diff or search-and-replace blocks. A hunk has a file only if a header in `code` names one.
pub(super) fn hunks(code: &str) -> Vec<LooseHunk<'_>> {
    if code.contains(SEARCH) { searches(code) } else { edits(code) }
}

fn searches(code: &str) -> Vec<LooseHunk<'_>> {
    let (mut hunks, mut file, mut lines) = (Vec::new(), None, code.lines());
    while let Some(line) = lines.next() {
        file = file_in(line).or(file);
        if line.starts_with(SEARCH) {
            let removed = lines.by_ref().take_while(|line| !line.starts_with("=======")).collect();
            let added = lines.by_ref().take_while(|line| !line.starts_with(">>>>>>>")).collect();
            hunks.push(LooseHunk { file: file.clone(), removed, added, ..LooseHunk::default() });
        }
    }
    hunks
}

/// One hunk for each run of changed lines, with the unchanged lines on both sides.
fn edits(code: &str) -> Vec<LooseHunk<'_>> {
    let mut hunks = Vec::new();
    let mut open = LooseHunk::default();
    for line in code.lines().filter(|line| !line.starts_with('\\')) {
        let is_header = ["--- ", "+++ ", "diff ", "index ", "@@", "*** "].iter().any(|start| line.starts_with(start));
        if is_header {
            let names_file = line.starts_with("+++ ") || line.starts_with("*** Update");
            let named = line.rsplit([' ', '\t']).find(|word| word.contains('.')).map(String::from);
            let file = if names_file { file_in(line).or(named) } else { open.file.clone() };
            let number = line.strip_prefix("@@ -").and_then(|rest| rest.split([',', ' ']).next()?.parse().ok());
            let heading =
                if line.starts_with("@@ -") || !line.starts_with("@@") { "" } else { line.trim_matches(['@', ' ']) };
            hunks.push(std::mem::replace(&mut open, LooseHunk { file, line: number, heading, ..LooseHunk::default() }));
            continue;
        }
        if line.starts_with(['+', '-']) && !open.after.is_empty() {
            let before = [&open.before[..], &open.removed, &open.after].concat();
            let next = LooseHunk {
                file: open.file.clone(),
                line: open.line,
                heading: open.heading,
                before,
                ..LooseHunk::default()
            };
            hunks.push(std::mem::replace(&mut open, next));
        }
        match line.split_at_checked(1) {
            Some(("+", code)) => open.added.push(code),
            Some(("-", code)) => open.removed.push(code),
            _ if open.added.is_empty() && open.removed.is_empty() => {
                open.before.push(line.strip_prefix(' ').unwrap_or(line))
            }
            _ => open.after.push(line.strip_prefix(' ').unwrap_or(line)),
        }
    }
    hunks.push(open);
    hunks.retain(|hunk| !hunk.added.is_empty() || !hunk.removed.is_empty());
    hunks
}
