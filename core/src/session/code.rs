//! A bug's code and failure details, and the conversion between a file's bytes and the editor's text.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Result, bail};
use crate::java::{SourceEncoding, decode_source, line_count};
use crate::line_map::LineMap;
use crate::text::{decode, lines};
use crate::{limits, line_ranges};

const UNTITLED: &str = "Untitled.java";

/// The files and failure details of a bug, as examples and shared links hold them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Code {
    pub files: Vec<OpenFile>,
    /// The test error field, as typed.
    pub errors: String,
    pub test_output: String,
    pub report: String,
}

/// A file in the editor.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OpenFile {
    pub name: String,
    /// With LF line ends, as the editor holds it. It is shared, so that a copy of a bug copies no text.
    pub text: Arc<str>,
    /// The numbers of the lines that are marked as faulty.
    pub lines: Vec<usize>,
    /// The file's format on disk. `None` for pasted code.
    pub saved_as: Option<SavedAs>,
}

/// A file's format on disk: what is needed to turn the editor's text back into the file's bytes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedAs {
    line_end: String,
    /// Whether the file starts with a UTF-8 byte order mark.
    has_mark: bool,
    /// The original bytes. They are kept only if the text and the fields above cannot reproduce them, as with mixed
    /// line endings or another encoding.
    original: Option<Arc<[u8]>>,
}

fn with_line_feeds(bytes: &[u8]) -> String {
    decode_source(bytes).replace("\r\n", "\n").replace('\r', "\n")
}

impl SavedAs {
    /// Restores the line endings of an edited text. Existing lines get their original ending, and new lines get the
    /// file's usual one.
    fn with_own_line_ends(&self, original: &[u8], text: &str) -> String {
        let is_same_line = |&first: &u8, &second: &u8| first != b'\n' && (first != b'\r' || second == b'\n');
        let old_lines: Vec<_> = original.chunk_by(is_same_line).collect();
        let map = LineMap::new(text, &with_line_feeds(original));
        let with_own_end = |(line, number): (&str, usize)| {
            let old = map.line(number).and_then(|old| old_lines.get(old - 1).copied()).unwrap_or_default();
            let own_end = ["\r\n", "\n", "\r"].into_iter().find(|end| old.ends_with(end.as_bytes()));
            line.replace('\n', own_end.unwrap_or(&self.line_end))
        };
        text.split_inclusive('\n').zip(1..).map(with_own_end).collect()
    }

    /// Migrates text in the older stored format, which has U+FFFD in place of each character that was not valid UTF-8.
    pub(super) fn restore_letters(&self, text: &mut Arc<str>) {
        let Some(original) = self.original.as_ref().filter(|_| text.contains(char::REPLACEMENT_CHARACTER)) else {
            return;
        };
        let (lossy, exact) = (decode(original), decode_source(original));
        let (lossy, exact): (Vec<_>, Vec<_>) = (lines(&lossy).collect(), lines(&exact).collect());
        let map = LineMap::new(text, &lossy.join("\n"));
        let restored = |(line, number): (&str, usize)| match map.line(number).filter(|old| *old <= lossy.len()) {
            Some(old) => with_exact_letters(line, lossy[old - 1], exact[old - 1]),
            None => line.into(),
        };
        *text = text.split('\n').zip(1..).map(restored).collect::<Vec<_>>().join("\n").into();
    }
}

/// Restores the characters that lossy decoding replaced in one line. `lossy` is the unedited line as it was stored, and
/// `exact` is its correct decoding. If `line` was edited, only the parts before and after the edit are restored.
fn with_exact_letters(line: &str, lossy: &str, exact: &str) -> String {
    let [mut line, lossy, exact] = [line, lossy, exact].map(|text| text.chars().collect::<Vec<_>>());
    if line == lossy {
        line = exact;
    } else if lossy.len() == exact.len() {
        let restore =
            |(letter, (lossy, exact)): (&mut char, (&char, &char))| (letter == lossy).then(|| *letter = *exact);
        line.iter_mut().zip(lossy.iter().zip(&exact)).try_for_each(restore);
        line.iter_mut().rev().zip(lossy.iter().zip(&exact).rev()).try_for_each(restore);
    }
    line.into_iter().collect()
}

impl OpenFile {
    /// An empty, untitled file to paste code into.
    pub fn blank() -> Self {
        Self { name: UNTITLED.into(), ..Self::default() }
    }

    pub(super) fn package(&self) -> &str {
        crate::java::package_of(&self.text)
    }

    pub fn from_disk(name: &str, bytes: &[u8]) -> Result<Self> {
        limits::SOURCE.check(bytes.len() as u64).map_err(|error| error.within(name))?;
        let decoded = decode_source(bytes);
        if bytes.starts_with(&[0xca, 0xfe, 0xba, 0xbe]) {
            bail!("{name}: this is a compiled class, not source. Open the .java file that it was made from.");
        }
        if decoded.contains("\0\0") {
            bail!("{name}: this is not a text file. Open a .java file.");
        }
        let line_end = ["\r\n", "\r"].into_iter().find(|end| decoded.contains(end)).unwrap_or("\n").to_string();
        let saved_as = SavedAs { line_end, has_mark: bytes.starts_with("\u{feff}".as_bytes()), original: None };
        let mut file = Self {
            name: name.into(),
            text: with_line_feeds(bytes).into(),
            lines: Vec::new(),
            saved_as: Some(saved_as.clone()),
        };
        if file.bytes() != bytes {
            file.saved_as = Some(SavedAs { original: Some(bytes.into()), ..saved_as });
        }
        Ok(file)
    }

    /// The file's content in its format on disk. Lines that were not edited keep their original bytes.
    pub fn bytes(&self) -> Vec<u8> {
        match &self.saved_as {
            Some(SavedAs { original: Some(original), .. }) if with_line_feeds(original) == *self.text => {
                original.to_vec()
            }
            Some(saved @ SavedAs { original: Some(original), .. })
                if let Ok(encoding) = SourceEncoding::for_patching(original) =>
            {
                encoding.encode(&saved.with_own_line_ends(original, &self.text))
            }
            Some(saved) => [if saved.has_mark { "\u{feff}" } else { "" }, &self.text.replace('\n', &saved.line_end)]
                .concat()
                .into_bytes(),
            None => self.text.as_bytes().to_vec(),
        }
    }

    /// Sets the text. Pasted code is also renamed after its first class, or to `Untitled.java` if it has none.
    pub fn set_text(&mut self, text: Arc<str>) {
        if self.saved_as.is_none() {
            self.name = Self::class_in(&text).map_or(UNTITLED.into(), |class| format!("{class}.java"));
        }
        self.text = text;
    }

    /// The name of the first class that is not indented.
    pub(super) fn class_in(text: &str) -> Option<&str> {
        text.lines().take(500).find_map(|line| {
            let mut words = line
                .split([' ', '<', '{', '('])
                .skip_while(|word| matches!(*word, "public" | "final" | "abstract" | "sealed"));
            words.next().filter(|word| matches!(*word, "class" | "interface" | "enum" | "record"))?;
            words.next().filter(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'))
        })
    }

    /// Sets the marked lines from line numbers and ranges that the user typed.
    pub fn set_typed_lines(&mut self, typed: &str) -> Result<()> {
        self.lines = line_ranges::parse(typed, line_count(&self.text))?;
        Ok(())
    }
}
