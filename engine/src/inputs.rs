//! Reads test output and Java sources from the files, folders and zips that the user names.

use std::path::{Path, PathBuf};

use fixpick_core::failure::{Failure, Reading, reports_among};
use fixpick_core::java::SourceFile;
use fixpick_core::{archive, limits, text};

use crate::error::{InFile, refuse};
use crate::{Monitor, Result, Warning, files};

/// Fails if a path does not exist. That is probably a typo, so it is not skipped like an unreadable file.
pub fn check_exist(paths: &[PathBuf]) -> Result<()> {
    match paths.iter().find(|path| *path != "-" && !path.exists()) {
        Some(path) => refuse!("{}: there is no such file. Check the path.", files::name(path)),
        None => Ok(()),
    }
}

/// Calls `read` on each path. Unreadable paths are skipped with a warning; if none is readable, the first error is
/// returned.
fn each_readable<T>(paths: &[PathBuf], monitor: &Monitor, read: impl Fn(&Path) -> Result<T>) -> Result<Vec<T>> {
    check_exist(paths)?;
    let (mut values, mut errors) = (Vec::new(), Vec::new());
    for path in paths {
        match read(path) {
            Ok(value) => values.push(value),
            Err(error) => errors.push(error),
        }
    }
    if values.is_empty() && !errors.is_empty() {
        return Err(errors.remove(0));
    }
    errors.into_iter().for_each(|error| monitor.warn(Warning::SkippedInput(error)));
    Ok(values)
}

/// Reads the test failures from files of test output, and from folders and zips of test reports.
pub fn read_failures(paths: &[PathBuf], monitor: &Monitor) -> Result<Vec<Failure>> {
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let paths = each_readable(paths, monitor, reports_in)?.concat();
    let reading = Reading::of_files(each_readable(&paths, monitor, outputs_in)?.concat())?;
    monitor.warn_about_evidence(&reading.warnings);
    Ok(reading.failures)
}

/// Returns the name and text of a file, or of each test report in a zip.
fn outputs_in(path: &Path) -> Result<Vec<(String, String)>> {
    let name = files::name(path);
    if !files::is_archive(path) {
        return Ok(vec![(name, files::read_text(path, limits::TEXT)?)]);
    }
    let bytes = files::read(path, limits::PROJECT)?;
    let mut entries = archive::unzip(&bytes, reports_among(&[]), limits::PROJECT).in_file(path)?;
    let is_report = reports_among(&entries.iter().map(|entry| entry.name.clone()).collect::<Vec<_>>());
    entries.retain(|entry| is_report(&entry.name));
    if entries.is_empty() {
        refuse!("{name}: there is no test report or log in it. Pack target/surefire-reports or build/test-results.");
    }
    Ok(entries
        .iter()
        .map(|entry| (format!("{name}/{}", entry.name), text::decode(&entry.bytes).into_owned()))
        .collect())
}

fn reports_in(path: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files::expand(path, |_| true)?;
    if path.is_dir() {
        let is_report = reports_among(&paths.iter().map(|path| files::name(path)).collect::<Vec<_>>());
        paths.retain(|path| is_report(&files::name(path)));
    }
    if paths.is_empty() {
        refuse!(
            "{}: there is no test report in it. Name target/surefire-reports or build/test-results.",
            files::name(path)
        );
    }
    Ok(paths)
}

/// Reads the Java files in folders and zips. With one root, file names are relative to it. With several, each name
/// starts with its root's path.
pub fn read_sources(roots: &[PathBuf], monitor: &Monitor) -> Result<Vec<SourceFile>> {
    let read = |root: &Path| {
        let mut sources = files::read_sources(root)?;
        let base = if root.is_dir() || files::is_archive(root) { root } else { root.parent().unwrap_or(root) };
        if roots.len() > 1 {
            for source in &mut sources {
                let path = base.join(&source.name);
                source.name =
                    files::name(&PathBuf::from_iter(path.components().filter(|part| part.as_os_str() != ".")));
            }
        }
        Ok(sources)
    };
    let mut sources = each_readable(roots, monitor, read)?.concat();
    // One folder may lie inside another.
    let mut seen = std::collections::HashSet::new();
    sources.retain(|source| seen.insert(source.name.clone()));
    limits::PROJECT.check(sources.iter().map(|source| source.text.len() as u64).sum())?;
    Ok(sources)
}
