//! The arguments that describe a bug: the Java files, their faulty lines, and the test failures.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use fixpick_core::failure::{self, Failure};
use fixpick_core::java::{SourceFile, line_count};
use fixpick_core::line_ranges;
use fixpick_engine::{MarkedBug, MarkedFile, failures_of_targets, inputs};

use crate::output;
use crate::progress::{ProgressStyle, monitor};

#[derive(clap::Args, Default)]
pub struct BugArguments {
    /// A faulty Java file and its lines, such as Cart.java:3-4,7. Give one argument for each file
    #[arg(value_name = "FILE")]
    pub files: Vec<String>,
    /// The faulty lines of a single FILE, such as 3-4,7. This is an alternative to FILE:3-4,7
    #[arg(long, allow_hyphen_values = true)]
    pub lines: Option<String>,
    /// The exception class that a failing test threw, such as NullPointerException. Repeat for each test
    #[arg(long = "error", value_name = "CLASS")]
    pub errors: Vec<String>,
    /// A file of test output, or a folder of test reports, to read the failures from. Can be repeated
    ///
    /// Use - for standard input. If you name a FILE without lines, its faulty lines are taken from the stack traces.
    #[arg(long, value_name = "FILE_OR_DIR")]
    pub failure: Vec<PathBuf>,
}

impl BugArguments {
    /// Splits the file arguments into Java files and test output. A shell expands `--failure *.xml` into one value for
    /// the flag followed by positional arguments, so test output can arrive in `files`.
    fn sorted_files(&self) -> (Vec<&String>, Vec<PathBuf>) {
        let has_java = self.files.iter().any(|file| file.contains(".java"));
        let is_output = |file: &&String| {
            let is_log = has_java && [".txt", ".log"].iter().any(|ending| file.ends_with(ending));
            !self.failure.is_empty() && (file.ends_with(".xml") || is_log)
        };
        let (outputs, java): (Vec<_>, Vec<_>) = self.files.iter().partition(is_output);
        (java, self.failure.iter().cloned().chain(outputs.into_iter().map(PathBuf::from)).collect())
    }

    pub fn failures(&self) -> Result<Vec<Failure>> {
        Ok(inputs::read_failures(&self.sorted_files().1, &monitor(ProgressStyle::Patches))?)
    }

    /// Whether the user named a file or lines. If so, Fixpick does not need to locate the fault itself.
    pub fn is_given(&self) -> bool {
        !self.sorted_files().0.is_empty() || self.lines.is_some()
    }

    /// Reads the named files and marks their faulty lines. If no lines were given, they come from the stack traces.
    pub fn open(&self) -> Result<MarkedBug> {
        self.open_for(&[])
    }

    /// Like [`Self::open`], but uses only the failures of the `targets` tests, if any are given.
    pub fn open_for(&self, targets: &[String]) -> Result<MarkedBug> {
        let (arguments, _) = self.sorted_files();
        if arguments.is_empty() {
            bail!("name the faulty file and its lines, as in Cart.java:15 or Cart.java --lines 15.");
        }
        if self.lines.is_some() && arguments.len() > 1 {
            bail!("--lines works with only one file. For several files, write each as FILE:3-4,7.");
        }
        let mut files: Vec<MarkedFile> = Vec::new();
        for argument in arguments {
            let split = argument
                .rsplit_once(':')
                .filter(|(_, lines)| !lines.contains(['/', '\\']) && !Path::new(argument).exists());
            let (path, lines) = split.unwrap_or((argument, ""));
            let is_same = |file: &MarkedFile| {
                file.path == Path::new(path)
                    || std::fs::canonicalize(path)
                        .is_ok_and(|path| file.path.canonicalize().is_ok_and(|other| other == path))
            };
            let index = files.iter().position(is_same).unwrap_or(files.len());
            if index == files.len() {
                files.push(MarkedFile::read(Path::new(path))?);
            }
            let file = &mut files[index];
            let typed = [&line_ranges::format(&file.lines), lines, self.lines.as_deref().unwrap_or("")].join(",");
            file.lines =
                line_ranges::parse(&typed, line_count(&file.source.text)).with_context(|| file.source.name.clone())?;
        }
        let failures = failures_of_targets(&self.failures()?, targets)?;
        if files.iter().all(|file| file.lines.is_empty()) {
            // Match by absolute path. Its leading folders are then known to lie above the project, so their names
            // cannot make the file look like a test or like build output.
            let with_whole_path = |file: &MarkedFile| {
                let name = crate::files::name(&std::path::absolute(&file.path).unwrap_or_default());
                SourceFile { name, ..file.source.clone() }
            };
            let sources: Vec<_> = files.iter().map(with_whole_path).collect();
            for (file, line) in failure::lines_in(&failures, &sources) {
                output::note(format!(
                    "Taking {}:{line} from the stack trace as a faulty line.",
                    files[file].source.name
                ));
                files[file].lines.push(line);
                files[file].lines.sort_unstable();
            }
        }
        if files.iter().all(|file| file.lines.is_empty()) {
            output::warn(failure::about_trimmed_traces(&failures));
            bail!(
                "{0}: no faulty line is given. Write {0}:3-4,7, or find the lines with fixpick locate.",
                files[0].source.name
            );
        }
        let errors = [self.typed_errors()?, failure::error_classes(&failures)].concat();
        Ok(MarkedBug { files, errors, failures })
    }

    /// The exception classes given with `--error`.
    pub fn typed_errors(&self) -> Result<Vec<String>> {
        let mut errors = Vec::new();
        for typed in self.errors.iter().filter(|error| !error.trim().is_empty()) {
            let failures = failure::parse(typed).with_context(|| format!("--error {typed}"))?;
            errors.extend(failure::error_classes(&failures));
        }
        Ok(errors)
    }
}
