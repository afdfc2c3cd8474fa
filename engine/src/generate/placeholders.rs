//! What an outside tool's command is told of the project and the job.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use fixpick_core::change::Tree;
use fixpick_core::java::{SourceFile, package_of};
use fixpick_core::text::decode;

use super::Job;
use crate::command::Values;
use crate::workspace::{Snapshot, Workspace, objection_to};
use crate::{TestName, Validator, files};

/// Those that depend on the job or on the tool's copy.
pub(super) const OF_A_JOB: [&str; 13] = [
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
];
/// Those that need a built project.
pub(super) const OF_A_BUILD: [&str; 3] = ["classpath", "classes", "test_classes"];

const LIST_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };

/// Those that are known before the tool has a copy.
pub(super) fn of_job(job: &Job) -> Values {
    let absolute = |path: &Option<PathBuf>| {
        let absolute = path.as_deref().and_then(|path| std::path::absolute(path).ok());
        vec![absolute.as_deref().map(files::name).unwrap_or_default()]
    };
    vec![
        ("name", vec![job.name.clone()]),
        ("seed", vec![job.seed.unwrap_or(0).to_string()]),
        ("report", absolute(&job.report)),
        ("test_output", absolute(&job.test_output)),
    ]
}

pub(super) fn of_copy(workspace: &Workspace, class_path: &[PathBuf], validator: &Validator) -> Values {
    let listed = |paths: Vec<&PathBuf>| {
        let absolute = paths.into_iter().map(|path| files::name(&workspace.folder().join(path)));
        vec![Vec::from_iter(absolute).join(LIST_SEPARATOR)]
    };
    let own_classes = class_path.iter().filter(|entry| entry.is_relative() && workspace.folder().join(entry).is_dir());
    let (test_classes, classes) = own_classes
        .partition(|folder| folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with("test")));
    let (sources, tests) = source_folders(&validator.snapshot);
    let targets = &validator.baseline().targets;
    vec![
        ("sources", listed(sources.iter().collect())),
        ("tests", listed(tests.iter().collect())),
        ("classpath", listed(class_path.iter().collect())),
        ("classes", listed(classes)),
        ("test_classes", listed(test_classes)),
        ("targets", targets.iter().map(TestName::to_string).collect()),
        ("target_classes", Vec::from_iter(BTreeSet::from_iter(targets.iter().map(|test| test.class().to_string())))),
        ("patches", vec![files::name(&workspace.patches_folder())]),
        ("cost", vec![files::name(&workspace.cost_file())]),
    ]
}

/// The folders in which the packages of main sources start, and those of tests.
fn source_folders(snapshot: &Snapshot) -> (BTreeSet<PathBuf>, BTreeSet<PathBuf>) {
    let (mut main, mut tests) = (BTreeSet::new(), BTreeSet::new());
    for path in snapshot.paths().iter().filter(|path| path.ends_with(".java")) {
        let file = SourceFile { name: path.clone(), text: decode(&snapshot.read(path).unwrap_or_default()).into() };
        let depth = package_of(&file.text).split('.').filter(|part| !part.is_empty()).count();
        let root = Path::new(path).ancestors().nth(depth + 1).map(Path::to_path_buf);
        if file.is_test() {
            tests.extend(root);
        } else if objection_to(path, false).is_none() {
            main.extend(root);
        }
    }
    (main, tests)
}
