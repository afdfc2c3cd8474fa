//! Loads a project's Java files from a folder or zip, and names them by their paths in the repository.

use std::cell::RefCell;

use super::{BugFile, OpenFile};
use crate::InputFile;
use crate::case::{CaseFile, CaseSource};
use crate::error::{Error, Result};
use crate::java::package_of;
use crate::text::{counted, decode, file_name};
use crate::{archive, limits};

/// The project sources of a bug, as they were when the user loaded them.
#[derive(Debug)]
pub struct Sources {
    pub(super) label: String,
    /// Sorted by name.
    files: Vec<InputFile>,
    skipped: Vec<Error>,
}

pub(super) fn is_java(path: &str) -> bool {
    path.ends_with(".java")
}

pub(super) fn is_zip(path: &str) -> bool {
    [".zip", ".jar"].iter().any(|ending| path.to_lowercase().ends_with(ending))
}

impl Sources {
    /// Returns a filter for the picked paths that must be read: Java files and top-level zips, or all zips if there is
    /// no Java file.
    pub fn wanted(paths: &[String]) -> fn(&str) -> bool {
        if paths.iter().any(|path| is_java(path)) {
            |path| is_java(path) || (is_zip(path) && !path.contains('/'))
        } else {
            is_zip
        }
    }

    /// Builds the sources from what the user picked. `paths` lists every picked file, and `picked` holds the contents
    /// of the [wanted](Self::wanted) ones.
    pub fn new(mut paths: Vec<String>, picked: Vec<InputFile>) -> Result<Self> {
        let mut label = None;
        let (mut files, mut skipped, is_one_of_several) = (Vec::new(), Vec::new(), picked.len() > 1);
        for file in picked {
            if is_java(&file.name) {
                files.push(file);
                continue;
            }
            // Two zips may hold the same paths.
            let folder = if is_one_of_several { format!("{}/", file_name(&file.name)) } else { String::new() };
            let entries = RefCell::new(Vec::new());
            let is_wanted = |name: &str| {
                entries.borrow_mut().push(folder.clone() + &name.replace('\\', "/"));
                is_java(name)
            };
            match archive::unzip(&file.bytes, is_wanted, limits::PROJECT) {
                Ok(unpacked) => files.extend(
                    unpacked.into_iter().map(|entry| InputFile { name: folder.clone() + &entry.name, ..entry }),
                ),
                Err(error) => skipped.push(error.within(&file.name)),
            }
            limits::PROJECT.check(files.iter().map(|file| file.bytes.len() as u64).sum())?;
            paths.retain(|path| *path != file.name);
            paths.extend(entries.into_inner().into_iter().filter(|name| !name.starts_with("__MACOSX/")));
            label = (!is_one_of_several).then_some(file.name);
        }
        let top = top_folder(&paths);
        if let Some(top) = top.filter(|top| !is_part_of_paths(top, &paths, &files)) {
            files.iter_mut().for_each(|file| drop(file.name.drain(..=top.len())));
            label = None;
        }
        files.retain(|file| !file.name.split('/').any(|part| part.starts_with('.')));
        if files.is_empty() {
            let none = "there is no .java file among those sources. Choose a source folder, zip or -sources.jar.";
            return Err(skipped.into_iter().next().unwrap_or_else(|| Error::new(none)));
        }
        files.sort_by(|a, b| a.name.cmp(&b.name));
        let label = label.or(top.map(String::from)).unwrap_or_else(|| counted(files.len(), "file"));
        Ok(Self { label, files, skipped })
    }

    pub fn of_case(case: &CaseFile) -> Self {
        let file = |file: &CaseSource| InputFile { name: file.path.clone(), bytes: file.content.bytes().to_vec() };
        let mut files: Vec<_> = case.files.iter().map(file).collect();
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Self { label: case.findings.project.clone(), files, skipped: Vec::new() }
    }

    /// Rebuilds sources that were stored earlier, from their label and [`Self::files`].
    pub fn restored(label: String, files: Vec<InputFile>) -> Self {
        Self { label, files, skipped: Vec::new() }
    }

    /// An error for each zip that could not be read.
    pub fn skipped(&self) -> &[Error] {
        &self.skipped
    }

    pub fn files(&self) -> &[InputFile] {
        &self.files
    }

    pub(super) fn named(&self, name: &str) -> Option<&InputFile> {
        self.files.binary_search_by(|file| file.name.as_str().cmp(name)).ok().map(|index| &self.files[index])
    }

    /// The source file that corresponds to an open file: the one with the same path, or else the only one with the same
    /// file name and package.
    pub(super) fn version_of(&self, open: &BugFile) -> Option<OpenFile> {
        if let Some(file) = self.named(&open.open.name) {
            return OpenFile::from_disk(&file.name, &file.bytes).ok();
        }
        let namesakes = self.files.iter().filter(|file| file_name(&file.name) == file_name(&open.open.name));
        let mut versions: Vec<_> = namesakes
            .flat_map(|file| OpenFile::from_disk(&file.name, &file.bytes))
            .filter(|file| open.is_version_of(file))
            .collect();
        if versions.len() > 1 {
            versions.retain(|file| file.name.ends_with(&open.open.name) || open.open.name.ends_with(&file.name));
        }
        <[_; 1]>::try_from(versions).ok().map(|[only]| only)
    }
}

fn top_folder(paths: &[String]) -> Option<&str> {
    let (top, _) = paths.first()?.split_once('/')?;
    paths.iter().all(|path| path.split_once('/').is_some_and(|(first, _)| first == top)).then_some(top)
}

/// Whether the top folder must stay in the file paths. Paths in a patch omit the repository's own folder, but include
/// `src` and package folders.
fn is_part_of_paths(top: &str, paths: &[String], files: &[InputFile]) -> bool {
    let is_repository = paths.iter().any(|path| {
        let below = &path[top.len() + 1..];
        ["src/", ".git/", "pom.xml", "build.gradle", "build.xml"].iter().any(|sign| below.starts_with(sign))
    });
    let starts_package = |file: &InputFile| {
        file.name
            .rsplit_once('/')
            .is_some_and(|(folder, _)| folder.replace('/', ".") == package_of(&decode(&file.bytes)))
    };
    !is_repository && (["src", "main", "java"].contains(&top) || files.first().is_some_and(starts_package))
}
