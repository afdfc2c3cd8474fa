//! A Java source file as a name and text, before parsing.

use serde::{Deserialize, Serialize};

use super::{FileRole, decode_source, role_of};

/// The name and the decoded text of a Java file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

impl SourceFile {
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Self {
        Self { name: name.into(), text: decode_source(bytes).into_owned() }
    }

    pub fn role(&self) -> FileRole {
        role_of(&self.name, &self.text)
    }

    /// Whether the file is a test, or support code for tests.
    pub fn is_test(&self) -> bool {
        self.role().belongs_to_tests()
    }

    /// The types that the text seems to declare, judged without parsing.
    pub(crate) fn declared_types(&self) -> impl Iterator<Item = &str> {
        let after = |keyword: &'static str| self.text.split(keyword).skip(1);
        let rests = ["class ", "enum ", "record ", "interface "].into_iter().flat_map(after);
        rests.filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').next())
    }

    pub(crate) fn declares(&self, class: &str) -> bool {
        self.declared_types().any(|declared| declared == class)
    }
}

/// The number of lines in a text.
pub fn line_count(text: &str) -> usize {
    crate::text::LineIndex::new(text).count()
}
