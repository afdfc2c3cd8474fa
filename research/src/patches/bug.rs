//! A buggy file with its faulty lines and the developer's fix, and what Fixpick proposes for it.

use std::collections::BTreeMap;

use anyhow::Result;
use fixpick_core::failure::{self, Failure};
use fixpick_core::java::SourceFile;
use fixpick_core::line_ranges;
use fixpick_core::suggest::{Edit, MOST_LINES, PatchSearch, canonical_code};

use crate::data::{Folders, read_table, read_text, read_tree};

#[derive(Default)]
pub struct Bug {
    /// The buggy file first, then the project's other files and the failing tests.
    pub files: Vec<SourceFile>,
    pub lines: Vec<usize>,
    pub fixed: String,
    pub failures: Vec<Failure>,
    pub report: String,
}

/// A Defects4J bug whose fix changes one file.
pub struct Entry(BTreeMap<String, String>);

impl Entry {
    pub fn all(folders: &Folders) -> Result<Vec<Self>> {
        Ok(read_table(&folders.sources.join("fixes/fixes.csv"))?.into_iter().map(Self).collect())
    }

    pub fn name(&self) -> &str {
        &self.0["bug"]
    }

    pub fn project(&self) -> &str {
        &self.0["project"]
    }

    pub fn has_one_hunk(&self) -> bool {
        self.0["hunks"] == "1"
    }

    pub fn read(&self, folders: &Folders) -> Result<Bug> {
        let folder = |kind: &str| folders.sources.join(kind).join(self.name());
        let buggy = SourceFile { name: self.0["file"].clone(), text: read_text(&folder("fixes").join("buggy.java"))? };
        let mut files = read_tree(&folder("trees"))?;
        files.retain(|file| file.name != buggy.name);
        files.insert(0, buggy);
        for test in read_tree(&folder("tests"))? {
            files.push(SourceFile { name: format!("src/test/java/{}", test.name), ..test });
        }
        let mut lines = line_ranges::parse(&self.0["lines"], usize::MAX)?;
        lines.truncate(MOST_LINES);
        Ok(Bug {
            files,
            lines,
            fixed: read_text(&folder("fixes").join("fixed.java"))?,
            failures: failure::parse(&read_text(&folder("fixes").join("failure.txt"))?)?,
            report: read_text(&folder("fixes").join("report.txt")).unwrap_or_default(),
        })
    }
}

impl Bug {
    pub fn search<T>(&self, work: impl FnOnce(&PatchSearch) -> fixpick_core::Result<T>) -> Result<T> {
        let search = PatchSearch {
            files: &self.files,
            faulty: &[(0, self.lines.clone())],
            report: &self.report,
            failures: &self.failures,
            ..PatchSearch::default()
        };
        Ok(work(&search)?)
    }

    /// Returns a function that checks whether an edit produces the developer's fix, ignoring redundant syntax.
    pub fn judge(&self) -> Result<impl Fn(&Edit) -> bool> {
        let (buggy, fixed) = (&self.files[0].text, &self.fixed);
        let wanted = match self.changed_line() {
            Some((old, new)) => gain(old, new),
            None => checksum(&canonical_code(fixed)?) - checksum(&canonical_code(buggy)?),
        };
        let code = std::cell::LazyCell::new(|| canonical_code(fixed).ok());
        Ok(move |edit: &Edit| {
            gain(&buggy[edit.range.clone()], &edit.replacement) == wanted && {
                let patched = edit.applied_to(buggy);
                patched == *fixed || canonical_code(&patched).ok() == *code
            }
        })
    }

    /// The old and new line, if the fix changes exactly one line. Using them avoids parsing the file.
    fn changed_line(&self) -> Option<(&str, &str)> {
        let (old, new) = (self.files[0].text.lines(), self.fixed.lines());
        let changed: Vec<_> = old.clone().zip(new.clone()).filter(|(old, new)| old != new).collect();
        (old.count() == new.count() && changed.len() == 1).then(|| changed[0])
    }
}

fn gain(old: &str, new: &str) -> i64 {
    checksum(&without_comments(new)) - checksum(&without_comments(old))
}

fn without_comments(code: &str) -> String {
    if code.contains("//") || code.contains("/*") { COMMENT.replace_all(code, "$1").into_owned() } else { code.into() }
}

/// Matches a comment, or a string or character literal, which may contain comment markers.
static COMMENT: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
    regex_lite::Regex::new(r#"("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|//.*|/\*(?s:.*?)\*/"#).expect("a fixed pattern")
});

/// A checksum that ignores order, whitespace, brackets and `this.`. It is a cheap filter for the few candidates worth
/// parsing.
fn checksum(code: &str) -> i64 {
    let counts = |byte: &u8| byte.is_ascii_graphic() && !b"(){}".contains(byte);
    code.replace("this.", "").bytes().filter(counts).map(|byte| i64::from(byte).pow(3)).sum()
}
