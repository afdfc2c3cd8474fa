//! Options for fault localization: which evidence to use, and how to weigh it.

use std::path::PathBuf;

use fixpick_core::failure::Failure;
use fixpick_core::java::SourceFile;
use fixpick_core::locate::{
    Coverage, Fusion, Inputs, Location, Signals, SpectrumFormula, Stream, locate, with_data_lines,
};

use crate::{Event, Monitor, Result, Since, Warning, inputs};

/// Options for locating a fault. By default, only the project's own test run and git history are used.
#[derive(Debug, Clone, Default)]
pub struct LocateOptions {
    /// The folders in which to look for the fault. Without any, all main sources count.
    pub source_folders: Vec<PathBuf>,
    /// Coverage files, or folders of them. They are used only if Fixpick did not measure the project's coverage itself.
    pub coverage: Vec<PathBuf>,
    /// Failures that the user supplied. They replace those of Fixpick's own test run if that run has no coverage.
    pub failures: Vec<Failure>,
    /// Error classes that the user typed. They come before those of the failures.
    pub errors: Vec<String>,
    pub bug_report: String,
    pub formula: SpectrumFormula,
    /// How the streams of evidence are combined. `None` selects the method that did best on held-out projects.
    pub fusion: Option<Fusion>,
    /// The streams of evidence to leave out.
    pub without: Vec<Stream>,
    /// The commit to compare with. It is used only when Fixpick runs the tests itself.
    pub since: Since,
}

impl LocateOptions {
    /// Reads `failures` from these files of test output. If there is coverage or a bug report, unreadable output is
    /// skipped with a warning.
    pub fn read_failures(&mut self, paths: &[PathBuf], monitor: &Monitor) -> Result<()> {
        inputs::check_exist(paths)?;
        match inputs::read_failures(paths, monitor) {
            Err(error) if !self.coverage.is_empty() || !self.bug_report.trim().is_empty() => {
                monitor.warn(Warning::SkippedInput(error))
            }
            read => self.failures = read?,
        }
        Ok(())
    }

    /// Whether lines are ranked by the spectrum formula alone. That ranking is the baseline, so nothing else may adjust
    /// it.
    pub(super) fn is_plain_formula(&self) -> bool {
        self.fusion == Some(Fusion::Spectrum)
    }

    /// Ranks the lines of `files`, most suspicious first.
    pub(super) fn rank_lines(
        &self,
        files: &[SourceFile],
        coverage: Option<&Coverage>,
        failures: &[Failure],
        monitor: &Monitor,
    ) -> Result<Vec<Location>> {
        let inputs = Inputs { files, coverage, failures, report: &self.bug_report, formula: self.formula };
        let signals = Signals::gather(&inputs, &mut |done| monitor.emit(Event::Progress { task: "Parsing", done }))?;
        let located = locate(&signals, files, self.fusion, &self.without);
        monitor.warn_about_evidence(&located.warnings);
        Ok(if self.is_plain_formula() { located.lines } else { with_data_lines(located.lines, files, failures) })
    }
}
