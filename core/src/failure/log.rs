//! Splits a log into lines, and strips the colours and prefixes that terminals, build tools and CI servers add.

use std::borrow::Cow;

use super::{Frame, pattern};
use crate::text::lines;

/// Lines and messages are truncated to about this many bytes, which is enough to recognise them and search with them.
pub(super) const LONGEST_LINE: usize = 1_000;
const LONGEST_PREFIX: usize = 200;
const LEVELS: [&str; 5] = ["[ERROR]", "[WARNING]", "[INFO]", "Error:", "Warning:"];
/// The escapes that JSON and syslog use for the line breaks and tabs in a trace, with their replacements.
const ESCAPES: [(&str, &str); 5] = [("\\r", ""), ("\\n", "\n"), ("\\t", "\t"), ("#012", "\n"), ("#011", "\t")];

pattern!(COLOUR = r"\x1b\[[0-9;?]*[A-Za-z]");
pattern!(
    PREFIX = r"(?x) ^(?: \s* (?:
        (?:[^\t]+\t[^\t]+\t\x{feff}?)?                                    # GitHub's job and step
        \[? (?:\d{4}[-/]\d\d[-/]\d\d[T\ ])? \d\d:\d\d:\d\d [\d.,:Z+-]*      # a time
        (?:\][\w\ ]?:?)? (?:\ \d\d[OE]\+?)?                                # TeamCity's level, GitLab's stream
      | \[[^\]\s]+\] | \[Step\ [\d/]+\]                                    # a level, task, module or pod
      | Error: | Warning:                                                 # a level as GitHub Actions shows it
      | \w+\t\d\d-\w+-\d{4}\ \d\d:\d\d:\d\d                                # Bamboo
      | [\w.-]+\ +\|                                                      # a container
      | \#\d+\ \d+\.\d+                                                   # a step of docker build
      | >+                                                                # a quotation
    ) (?:\s|$) | \#\#\[\w+\] )+"
);

pub(super) struct LogLine {
    /// The line without its prefix and surrounding whitespace.
    pub text: String,
    /// Whether the line had a log level such as Maven's `[ERROR]`, and so does not continue the previous line's
    /// message.
    pub has_level: bool,
}

pub(super) fn lines_of(output: &str) -> Vec<LogLine> {
    let output = unescaped(output);
    let plain: Vec<_> = lines(&output).map(without_colours).collect();
    let learned_prefix = prefix_of_frames(&plain).unwrap_or_default();
    let mut cleaned = Vec::new();
    for line in &plain {
        let own_start = if starts_like(line, learned_prefix) { learned_prefix.len() } else { 0 };
        let (prefix, rest) = line.split_at(own_start + prefix_length(&line[own_start..]));
        let has_level = LEVELS.iter().any(|level| prefix.contains(level));
        for part in parts_of_trace(rest) {
            let text = part[..part.floor_char_boundary(LONGEST_LINE)].trim().to_string();
            cleaned.push(LogLine { text, has_level });
        }
    }
    cleaned
}

fn unescaped(output: &str) -> Cow<'_, str> {
    let has_escaped_frame = |line: &str| line.contains("\\n\\tat ") || line.contains("#012#011at ");
    if !has_escaped_frame(output) {
        return output.into();
    }
    let unescape = |line: &str| ESCAPES.iter().fold(line.to_string(), |line, (code, real)| line.replace(code, real));
    lines(output)
        .map(|line| if has_escaped_frame(line) { unescape(line) } else { line.into() })
        .collect::<Vec<_>>()
        .join("\n")
        .into()
}

fn without_colours(line: &str) -> String {
    let line = if line.contains('\x1b') { COLOUR.replace_all(line, "") } else { line.into() };
    line.replace('\u{a0}', " ")
}

fn prefix_length(line: &str) -> usize {
    let start = &line[..line.floor_char_boundary(LONGEST_PREFIX)];
    let may_have_prefix = start.trim_start().starts_with(|c: char| c.is_ascii_digit() || "[#>".contains(c))
        || start.trim_start().contains(['|', '\t'])
        || LEVELS.iter().any(|level| start.trim_start().starts_with(level));
    if may_have_prefix { PREFIX.find(start).map_or(0, |prefix| prefix.end()) } else { 0 }
}

/// Detects a prefix that `PREFIX` does not know: the text before the first stack frame, if most lines start with it.
fn prefix_of_frames(lines: &[String]) -> Option<&str> {
    let prefix = lines.iter().find_map(|line| Some(line[..frame_spans(line).next()?.0].trim_end()))?;
    let is_unknown = prefix_length(prefix) < prefix.len() && prefix.len() <= LONGEST_PREFIX;
    let count = lines.iter().filter(|line| starts_like(line, prefix)).count();
    (is_unknown && count > 1 && 2 * count > lines.len()).then_some(prefix)
}

/// Whether a line starts with `prefix`. Any digit matches any other, because times and counters vary between lines.
fn starts_like(line: &str, prefix: &str) -> bool {
    let is_alike = |(a, b): (u8, u8)| a == b || (a.is_ascii_digit() && b.is_ascii_digit());
    line.len() >= prefix.len() && line.bytes().zip(prefix.bytes()).all(is_alike)
}

/// Where each `at pkg.Class.method(File.java:1)` of a line starts and ends.
fn frame_spans(line: &str) -> impl Iterator<Item = (usize, usize)> {
    line.match_indices("at ").filter_map(|(start, _)| {
        let before = &line[..start];
        // Mockito's messages point to calls with an arrow.
        if before.ends_with(|c: char| !c.is_whitespace()) || before.ends_with("-> ") {
            return None;
        }
        let rest = &line[start + 3..line.floor_char_boundary(start + LONGEST_LINE)];
        let open = rest.find(['(', ' ']).filter(|&open| rest[open..].starts_with('('))?;
        let end = start + 3 + open + rest[open..].find(')')? + 1;
        Frame::parse(&line[start..end]).map(|_| (start, end))
    })
}

/// Splits a trace that was joined into one line back into separate lines. Any other line is returned whole.
fn parts_of_trace(line: &str) -> Vec<&str> {
    let (mut parts, mut done) = (Vec::new(), 0);
    for (start, end) in frame_spans(line) {
        if start >= done {
            let between = &line[done..start];
            let cause = between.find("Caused by:").or(between.find("Suppressed:")).unwrap_or(0);
            parts.extend([&between[..cause], &between[cause..], &line[start..end]]);
            done = end;
        }
    }
    if parts.is_empty() {
        return vec![line];
    }
    parts.push(&line[done..]);
    parts.retain(|part| !part.trim().is_empty());
    parts
}
