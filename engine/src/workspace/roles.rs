//! Classifies the snapshot's files as main sources, tests and so on, and decides which of them a change may touch.

use std::collections::BTreeSet;

use fixpick_core::change::{Change, FileChange, Tree};
use fixpick_core::java::{
    FileRole, SourceFile, decode_source, is_in_test_folder, package_of, role_of, shadows_test_framework,
};
use fixpick_core::text::file_name;

use super::{Snapshot, support_modules};
use crate::error::refuse;
use crate::{Result, TestName};

/// The main sources and then the tests' sources, each sorted by name.
pub(super) struct JavaFiles {
    all: Vec<SourceFile>,
    main_count: usize,
}

/// Why a change may not touch a file. It displays as the end of a sentence about that file.
#[derive(Debug, Clone, Copy, PartialEq, strum::Display)]
pub(crate) enum Objection {
    #[strum(to_string = "belongs to the tests")]
    BelongsToTests,
    #[strum(to_string = "is not a main source")]
    NotMainSource,
    #[strum(to_string = "would replace a class of the test framework")]
    ShadowsTestFramework,
    #[strum(to_string = "is a copy of a class")]
    CopyOfClass,
}

impl Snapshot {
    fn role(&self, path: &str, text: &str) -> FileRole {
        let is_named_faulty = self.named_faulty.iter().any(|faulty| faulty == path) && !is_in_test_folder(path, text);
        let support_modules = self.support_modules.get_or_init(|| support_modules::find(self));
        let is_test_support = support_modules.iter().any(|module| path.starts_with(&format!("{module}src/main/")));
        if is_named_faulty {
            FileRole::MainSource
        } else if is_test_support {
            FileRole::TestSupport
        } else {
            role_of(path, text)
        }
    }

    fn java_files(&self) -> &JavaFiles {
        self.java_files.get_or_init(|| {
            let (mut all, mut tests) = (Vec::new(), Vec::new());
            let is_java = |path: &&String| path.ends_with(".java") && file_name(path) != "module-info.java";
            for path in self.paths().iter().filter(is_java) {
                let source = SourceFile::from_bytes(path, &self.read(path).unwrap_or_default());
                match self.role(path, &source.text) {
                    FileRole::MainSource => all.push(source),
                    FileRole::Test | FileRole::TestSupport => tests.push(source),
                    FileRole::Resource | FileRole::BuildFile | FileRole::Output => {}
                }
            }
            let main_count = all.len();
            all.extend(tests);
            JavaFiles { all, main_count }
        })
    }

    /// The main sources, followed by the tests and their support code. Each is named by its path relative to the
    /// project.
    pub fn sources(&self) -> &[SourceFile] {
        &self.java_files().all
    }

    pub fn main_sources(&self) -> &[SourceFile] {
        &self.sources()[..self.java_files().main_count]
    }

    pub fn test_sources(&self) -> &[SourceFile] {
        &self.sources()[self.java_files().main_count..]
    }

    pub fn belongs_to_tests(&self, path: &str) -> bool {
        let has_source =
            |sources: &[SourceFile]| sources.binary_search_by(|source| source.name.as_str().cmp(path)).is_ok();
        has_source(self.test_sources()) || !has_source(self.main_sources()) && self.role(path, "").belongs_to_tests()
    }

    /// The files that hold these tests.
    pub fn sources_of<'a>(&self, tests: impl IntoIterator<Item = &'a TestName>) -> Vec<&SourceFile> {
        let classes: BTreeSet<_> = tests.into_iter().map(TestName::whole_class).collect();
        self.test_sources().iter().filter(|source| classes.iter().any(|class| class.is_in_file(&source.name))).collect()
    }

    /// Fails if the user named faulty files, but none of them is a file that a patch may change.
    pub fn check_faulty_may_be_patched(&self) -> Result<()> {
        let may_be_patched =
            |path: &String| self.role(path, &decode_source(&self.read(path).unwrap_or_default())).may_be_patched();
        match self.named_faulty.first() {
            Some(path) if !self.named_faulty.iter().any(may_be_patched) => refuse!(
                "{path} belongs to the tests, and a patch may change main sources only. Name the faulty lines in \
                 the code under test instead."
            ),
            _ => Ok(()),
        }
    }

    /// The files that a change touches although it may not, each with the reason.
    pub fn objections(&self, change: &Change) -> Vec<(String, Objection)> {
        change
            .files()
            .filter_map(|(path, file)| Some((path.to_string(), self.objection(path, file, change)?)))
            .collect()
    }

    fn objection(&self, path: &str, file: &FileChange, change: &Change) -> Option<Objection> {
        // The old text decides, so that a patch cannot turn a test into a main source.
        let text = decode_source(file.old.as_deref().or(file.new.as_deref()).unwrap_or_default());
        let (real_path, is_new) = (self.real_path(path), file.old.is_none());
        match self.role(&real_path, &text) {
            role if role.belongs_to_tests() => Some(Objection::BelongsToTests),
            role if !role.may_be_patched() => Some(Objection::NotMainSource),
            _ if is_new && shadows_test_framework(&real_path) => Some(Objection::ShadowsTestFramework),
            _ if is_new && self.is_copy_of_class(path, &text, change) => Some(Objection::CopyOfClass),
            _ => None,
        }
    }

    /// Whether a file that the change adds declares a class of the project again, outside its package's folder.
    fn is_copy_of_class(&self, path: &str, text: &str, change: &Change) -> bool {
        let package = package_of(text);
        let place = format!("{}/{}", package.replace('.', "/"), file_name(path));
        let is_deleted = |wanted: &str| change.files().any(|(path, file)| path == wanted && file.new.is_none());
        let is_original = |other: &String| other.ends_with(&place) && !is_deleted(other);
        !package.is_empty() && !path.ends_with(&place) && self.paths().iter().any(is_original)
    }
}
