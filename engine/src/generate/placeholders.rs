//! The values of the placeholders, such as `{file}`, in an external tool's command.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use fixpick_core::java::{SourceFile, package_of};
use fixpick_core::line_ranges;
use fixpick_core::rank::Formula;

use super::Job;
use crate::command::Values;
use crate::workspace::WorkingCopy;
use crate::{FaultyLines, TestName, files};

/// The names of all placeholders that tools.toml may use.
pub(super) const ALL: [&str; 21] = [
    "project",
    "tools",
    "patch",
    "bug",
    "file",
    "lines",
    "error",
    "sources",
    "tests",
    "classpath",
    "classes",
    "test_classes",
    "targets",
    "target_classes",
    "test_output",
    "report",
    "name",
    "seed",
    "patches",
    "cost",
    "prompt",
];
/// The placeholders that need a built project.
pub(super) const OF_A_BUILD: [&str; 3] = ["classpath", "classes", "test_classes"];

const LIST_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// The placeholders that describe the bug. The test command gets these too. `tools` is the folder of tools.toml.
pub(super) fn of_bug(faulty: &[FaultyLines], errors: &[String], tools: &Path) -> Values {
    let (mut paths, mut lines) = (Vec::new(), Vec::new());
    for FaultyLines { file, lines: numbers } in faulty {
        // A name that starts with a dash would be read as a flag.
        paths.push(if file.starts_with('-') { format!("./{file}") } else { file.clone() });
        lines.push(line_ranges::format(numbers));
    }
    let error = Formula::Paper.error(errors).or(errors.first().map(String::as_str));
    vec![
        ("tools", vec![files::name(tools)]),
        ("bug", paths.iter().zip(&lines).map(|(path, lines)| format!("{path}:{lines}")).collect()),
        ("file", vec![paths.first().cloned().unwrap_or_default()]),
        ("lines", vec![lines.first().cloned().unwrap_or_default()]),
        ("error", vec![error.unwrap_or_default().to_string()]),
    ]
}

/// The placeholders that describe the job, which are known before the tool's working copy exists.
pub(super) fn of_job(job: &Job) -> Values {
    let absolute = |path: Option<&Path>| {
        let absolute = path.and_then(|path| std::path::absolute(path).ok());
        vec![absolute.as_deref().map(files::name).unwrap_or_default()]
    };
    vec![
        ("name", vec![job.name.unwrap_or_default().into()]),
        ("seed", vec![job.seed.unwrap_or(0).to_string()]),
        ("report", absolute(job.bug_report_file)),
        ("test_output", absolute(job.project.unpatched_log().as_deref())),
    ]
}

/// The placeholders for the targets, and for paths in the tool's working copy.
pub(super) fn of_copy(copy: &WorkingCopy, class_path: &[PathBuf], job: &Job) -> Values {
    let listed = |paths: Vec<&PathBuf>| {
        let absolute = paths.into_iter().map(|path| files::name(&copy.folder().join(path)));
        vec![Vec::from_iter(absolute).join(LIST_SEPARATOR)]
    };
    let own_classes = class_path.iter().filter(|entry| entry.is_relative() && copy.folder().join(entry).is_dir());
    let (test_classes, classes) = own_classes
        .partition(|folder| folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with("test")));
    let snapshot = job.project.snapshot();
    let (sources, tests) = (package_roots(snapshot.main_sources()), package_roots(snapshot.test_sources()));
    let targets = &job.bug.targets;
    vec![
        ("sources", listed(sources.iter().collect())),
        ("tests", listed(tests.iter().collect())),
        ("classpath", listed(class_path.iter().collect())),
        ("classes", listed(classes)),
        ("test_classes", listed(test_classes)),
        ("targets", targets.iter().map(TestName::to_string).collect()),
        (
            "target_classes",
            Vec::from_iter(targets.iter().map(|test| test.class().to_string()).collect::<BTreeSet<_>>()),
        ),
        ("patches", vec![files::name(&copy.patches_folder())]),
        ("prompt", vec![files::name(&copy.prompt_file())]),
        ("cost", vec![files::name(&copy.cost_file())]),
    ]
}

/// The source roots of these files: the folders that their package paths start from.
fn package_roots(sources: &[SourceFile]) -> BTreeSet<PathBuf> {
    let root = |source: &SourceFile| {
        let depth = package_of(&source.text).split('.').filter(|part| !part.is_empty()).count();
        Path::new(&source.name).ancestors().nth(depth + 1).map(Path::to_path_buf)
    };
    sources.iter().filter_map(root).collect()
}
