//! Parses a unified diff into files and hunks. Diff libraries are not used, because they reject hunks with wrong line
//! counts, which repair tools often write.

use crate::error::{Result, bail};
use crate::text::{decode, is_utf16};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Sign {
    Kept,
    Removed,
    Added,
}

#[derive(Debug)]
pub(super) struct DiffLine {
    pub sign: Sign,
    /// The line's text, including its line ending unless the diff says that it has none.
    pub text: Vec<u8>,
}

#[derive(Debug)]
pub(super) struct Hunk {
    /// The hunk's start line and line count in the old file, according to its header.
    pub old_range: Option<(usize, usize)>,
    pub lines: Vec<DiffLine>,
}

/// The part of a diff that changes one file. A name is `None` if the file does not exist on that side.
#[derive(Debug, Default)]
pub(super) struct Section {
    pub old_name: Option<String>,
    pub new_name: Option<String>,
    pub is_rename: bool,
    pub hunks: Vec<Hunk>,
}

impl Section {
    pub fn name(&self) -> &str {
        self.new_name.as_deref().or(self.old_name.as_deref()).unwrap_or_default()
    }

    /// Whether the only hunk starts from an empty file, which is how `diff -N` writes a new file.
    pub fn starts_empty(&self) -> bool {
        matches!(self.hunks[..], [Hunk { old_range: Some((0, 0)), .. }])
    }
}

pub(super) fn sections(diff: &[u8]) -> Result<Vec<Section>> {
    // PowerShell writes redirected output as UTF-16.
    let as_utf8 = is_utf16(diff).then(|| decode(diff).into_owned());
    let diff = as_utf8.as_ref().map_or(diff, |text| text.as_bytes());
    let diff = diff.strip_prefix("\u{feff}".as_bytes()).unwrap_or(diff);
    if diff.contains(&b'\r') && !diff.contains(&b'\n') {
        bail!("the diff's lines end in a carriage return alone. Save it with LF or CRLF line ends.");
    }
    let plain = without_colours(diff);
    let lines: Vec<_> = plain.split_inclusive(|&byte| byte == b'\n').collect();
    let mut sections: Vec<Section> = Vec::new();
    let mut awaits_renamed_hunks = false;
    let (mut is_in_message, mut has_nameless_hunk) = (false, false);
    let mut at = 0;
    while let Some(&line) = lines.get(at) {
        at += 1;
        if starts_file(&lines[at - 1..]) {
            is_in_message = false;
            if !std::mem::take(&mut awaits_renamed_hunks) {
                sections.push(Section {
                    old_name: name(&line[4..]),
                    new_name: name(&lines[at][4..]),
                    ..Section::default()
                });
            }
            at += 1;
        } else if starts_mail(line) {
            is_in_message = true;
        } else if line.starts_with(b"@@") && !is_in_message {
            let length = (at..lines.len()).take_while(|&next| !ends_hunk(&lines[next..])).count();
            let Some(section) = sections.last_mut() else {
                has_nameless_hunk |= range(line, '-').is_some() || line.trim_ascii() == b"@@";
                continue;
            };
            section.hunks.push(hunk(line, &lines[at..at + length]));
            at += length;
        } else if let (Some(from), Some(to)) =
            (line.strip_prefix(b"rename from "), lines.get(at).and_then(|line| line.strip_prefix(b"rename to ")))
        {
            let (old_name, new_name) =
                (name(from).map(|name| format!("a/{name}")), name(to).map(|name| format!("b/{name}")));
            sections.push(Section { old_name, new_name, is_rename: true, hunks: Vec::new() });
            awaits_renamed_hunks = true;
        } else if line.starts_with(b"diff ") {
            awaits_renamed_hunks = false;
        } else if line.starts_with(b"GIT binary patch") || line.starts_with(b"copy from ") {
            bail!("it changes a binary file, or copies a file. Only edits to text can be applied.");
        }
    }
    if has_nameless_hunk {
        bail!("the first hunk has no --- and +++ lines that name a file.");
    }
    Ok(sections)
}

/// Whether this is the line with which `git format-patch` starts each commit.
fn starts_mail(line: &[u8]) -> bool {
    line.starts_with(b"From ") && line.trim_ascii_end().ends_with(b" Mon Sep 17 00:00:00 2001")
}

/// Removes the escape codes of `git diff --color`. If no line starts with one, the diff is returned unchanged, because
/// any escape characters are then part of the content.
fn without_colours(diff: &[u8]) -> Vec<u8> {
    const ESCAPE: u8 = 0x1b;
    if !diff.split(|&byte| byte == b'\n').any(|line| line.starts_with(&[ESCAPE, b'['])) {
        return diff.to_vec();
    }
    let mut parts = diff.split(|&byte| byte == ESCAPE);
    let start = parts.next().unwrap_or_default();
    let after_codes = parts.flat_map(|part| part.iter().skip_while(|&&byte| byte != b'm').skip(1));
    start.iter().chain(after_codes).copied().collect()
}

fn starts_file(lines: &[&[u8]]) -> bool {
    matches!(lines, [old, new, hunk, ..] if old.starts_with(b"--- ") && new.starts_with(b"+++ ") && hunk.starts_with(b"@@"))
}

fn ends_hunk(lines: &[&[u8]]) -> bool {
    let openings = ["@@", "diff ", "Index: ", "Only in ", "```"];
    openings.iter().any(|opening| lines[0].starts_with(opening.as_bytes()))
        || starts_file(lines)
        || starts_mail(lines[0])
}

/// The file name in a `---` or `+++` line, without the timestamp. `None` for `/dev/null`.
fn name(header: &[u8]) -> Option<String> {
    let header = header.trim_ascii();
    let name = match header.strip_prefix(b"\"") {
        Some(quoted) => unquoted(quoted),
        None => header.split(|&byte| byte == b'\t').next().unwrap_or(header).to_vec(),
    };
    let name = String::from_utf8_lossy(&name).replace('\\', "/");
    // In a diff copied from a terminal, the tab before the timestamp has become spaces.
    let name = name.split("  ").next().unwrap_or(&name).trim();
    (name != "/dev/null" && !name.eq_ignore_ascii_case("nul")).then(|| name.to_string())
}

/// Decodes a file name that git has quoted in C style, with octal escapes.
fn unquoted(mut quoted: &[u8]) -> Vec<u8> {
    let mut name = Vec::new();
    loop {
        let (byte, rest) = match quoted {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', rest @ ..] => {
                ((a - b'0') * 64 + (b - b'0') * 8 + (c - b'0'), rest)
            }
            [b'\\', b't', rest @ ..] => (b'\t', rest),
            [b'\\', b'n', rest @ ..] => (b'\n', rest),
            [b'\\', escaped, rest @ ..] => (*escaped, rest),
            [] | [b'"', ..] => return name,
            [byte, rest @ ..] => (*byte, rest),
        };
        name.push(byte);
        quoted = rest;
    }
}

/// Reads a start and a length from a header such as `@@ -12,7 +12,8 @@`. `sign` selects the old or the new range.
fn range(header: &[u8], sign: char) -> Option<(usize, usize)> {
    let header = String::from_utf8_lossy(header);
    let numbers = header.split_whitespace().take(3).find_map(|word| word.strip_prefix(sign))?;
    let (start, length) = numbers.split_once(',').unwrap_or((numbers, "1"));
    Some((start.parse().ok()?, length.parse().ok()?))
}

/// How many of the lines before the next header belong to the hunk. The rest may be prose or an email signature.
fn length_of(body: &[&[u8]], counts: Option<(usize, usize)>) -> usize {
    let is_edit = |line: &&[u8]| line.starts_with(b"+") || line.starts_with(b"-");
    let is_marked = |line: &[u8]| is_edit(&line) || line.starts_with(b" ") || line.starts_with(b"\\");
    let mut seen = (0, 0);
    for (index, line) in body.iter().enumerate() {
        let goes_on = match body[index..].iter().find(|line| !line.trim_ascii().is_empty()) {
            _ if Some(seen) != counts => true,
            Some(next) => is_marked(next) && next.trim_ascii() != b"--",
            None => false,
        };
        if !goes_on {
            return index;
        }
        seen.0 += usize::from(!line.starts_with(b"+") && !line.starts_with(b"\\"));
        seen.1 += usize::from(!line.starts_with(b"-") && !line.starts_with(b"\\"));
    }
    let edits = body.iter().rposition(is_edit).map_or(0, |last| last + 1);
    let context = body[edits..].iter().take_while(|line| is_marked(line) || line.trim_ascii().is_empty()).count();
    let last = body[edits..edits + context].iter().rposition(|line| !line.trim_ascii().is_empty());
    edits + last.map_or(0, |last| last + 1)
}

fn hunk(header: &[u8], body: &[&[u8]]) -> Hunk {
    let old_range = range(header, '-');
    let counts = old_range.zip(range(header, '+')).map(|(old, new)| (old.1, new.1));
    let mut lines: Vec<DiffLine> = Vec::new();
    for &line in &body[..length_of(body, counts)] {
        let (sign, text) = match line {
            [b'\\', ..] => {
                if let Some(last) = lines.last_mut() {
                    last.text.truncate(without_line_end(&last.text).len());
                }
                continue;
            }
            [b'+', text @ ..] => (Sign::Added, text),
            [b'-', text @ ..] => (Sign::Removed, text),
            // Editors strip the leading space from an empty context line, and language models often omit it.
            [b' ', text @ ..] | text => (Sign::Kept, text),
        };
        let mut text = text.to_vec();
        if !text.ends_with(b"\n") {
            text.push(b'\n');
        }
        lines.push(DiffLine { sign, text });
    }
    Hunk { old_range, lines }
}

pub(super) fn without_line_end(line: &[u8]) -> &[u8] {
    let mut line = line.strip_suffix(b"\n").unwrap_or(line);
    while let Some(shorter) = line.strip_suffix(b"\r") {
        line = shorter;
    }
    line
}
