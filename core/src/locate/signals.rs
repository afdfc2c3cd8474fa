//! Computes the signals of every candidate line from whichever inputs are available.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::candidates::{CandidateLine, is_unit, normalised};
use super::coverage::Coverage;
use super::failing_code::TestSources;
use super::file_index::FileIndex;
use super::program::Program;
use super::signal_families::{self, Observations};
use super::spectra::{self, Spectra};
use super::wording::{CodeWords, QueryWords};
use super::{SpectrumFormula, stack};
use crate::error::{Result, bail};
use crate::failure::{self, Failure, Frame};
use crate::java::{Detail, Node, Parser, Source, SourceFile};
use crate::limits;

const NO_EVIDENCE: &str = "No stack frame or word from the test output or bug report matches these sources, so the \
                           ranking says nothing about the fault. Check that they are from the same project, or add \
                           coverage.";

const ONLY_TESTS: &str = "These sources contain only tests, so lines of test code are ranked. Add the main code too.";

/// A group of signals that come from the same kind of evidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Stream {
    Execution,
    Structure,
    Meaning,
}

/// The number of signals for each line. Training chooses among them; `signal_families` defines them.
pub const SIGNALS: usize = signal_families::count(Stream::VARIANTS.len());

impl Stream {
    /// The indices of this stream's signals within a line's row of signals.
    pub fn signals(self) -> std::ops::Range<usize> {
        signal_families::count(self as usize)..signal_families::count(self as usize + 1)
    }
}

/// The inputs for locating a fault. Only the source files are always required.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub files: &'a [SourceFile],
    pub coverage: Option<&'a Coverage>,
    pub failures: &'a [Failure],
    pub report: &'a str,
    pub formula: SpectrumFormula,
}

/// Which kinds of input are available for a bug. Each combination has its own trained weights.
#[derive(Debug, Clone, Copy, PartialEq, Eq, VariantArray)]
pub enum InputMix {
    CoverageAndReport,
    CoverageAlone,
    NoCoverage,
}

/// The candidate lines and their signal values, ready for ranking.
#[derive(Debug, Clone)]
pub struct Signals {
    pub input_mix: InputMix,
    /// Each candidate's file index and line number.
    pub places: Vec<(usize, usize)>,
    /// Each candidate's signal values.
    pub rows: Vec<[f64; SIGNALS]>,
    /// Each candidate's score from the spectrum formula, or without coverage, its nearness to the top of a stack trace.
    pub baseline: Vec<f64>,
    /// Lines in the coverage that no failing test ran.
    pub cleared: Vec<(usize, usize)>,
    /// The number of lines that start a statement, in the files that were read.
    pub statements: usize,
    pub warnings: Vec<String>,
}

impl Signals {
    /// Finds the candidate lines and computes their signals. `progress` receives the fraction of the files parsed so
    /// far.
    pub fn gather(inputs: &Inputs, progress: &mut dyn FnMut(f64)) -> Result<Self> {
        let Inputs { files, report, .. } = *inputs;
        limits::TEXT.check(report.len() as u64)?;
        let failures = &fullest_failures(inputs);
        let traces = &[&failures[..], &failure::traces_in(report)].concat();
        let mut index = FileIndex::new(files);
        let namesakes = index.choose_namesakes(traces, inputs.coverage);
        let (mut spectra, mut warnings) = (Spectra::new(), Vec::new());
        if let Some(coverage) = inputs.coverage {
            let traced = stack::traced_lines(failures, &index);
            spectra = spectra::of(coverage, inputs.formula, &index, &traced, &mut warnings);
        }
        let cleared = spectra.extract_if(.., |_, spectrum| spectrum.score <= 0.0).map(|(place, _)| place).collect();
        if spectra.is_empty() && failures.is_empty() && report.trim().is_empty() {
            bail!(
                "there is nothing to go on. {}",
                warnings.first().map_or("Provide coverage, test output or a bug report.", String::as_str)
            );
        }

        let mut sources = BTreeMap::new();
        for (file, SourceFile { name, text }) in files.iter().enumerate().filter(|(file, _)| index.is_suspect[*file]) {
            progress(file as f64 / files.len() as f64);
            if spectra.is_empty() || spectra.range((file, 0)..(file + 1, 0)).next().is_some() {
                match Parser::default().parse(text, Detail::Everything) {
                    Ok(source) => drop(sources.insert(file, source)),
                    Err(error) => warnings.push(format!("Skipped {}", error.within(name))),
                }
            }
        }
        let stack = stack::of(traces, &index, &sources);
        let mut places: Vec<_> = sources
            .iter()
            .flat_map(|(&file, source)| statement_lines(source).into_iter().map(move |line| (file, line)))
            .collect();
        let (statements, has_coverage) = (places.len(), !spectra.is_empty());
        if has_coverage {
            spectra::drop_misplaced(&mut spectra, &sources, files, &mut warnings);
            places = spectra.keys().copied().collect();
        }
        if places.is_empty() {
            bail!(
                "no statement was found to rank. {}",
                warnings.first().map_or("Provide the folder that holds the .java files.", String::as_str)
            );
        }

        let candidates: Vec<_> =
            places.iter().map(|&(file, line)| CandidateLine::new(&sources[&file], file, line)).collect();
        let spectra: Vec<_> = spectra.into_values().collect();
        let baseline: Vec<_> = match has_coverage {
            true => spectra.iter().map(|spectrum| spectrum.score).collect(),
            false => places.iter().map(|place| stack.lines.get(place).copied().unwrap_or(0.0)).collect(),
        };
        warnings.extend(namesakes);
        if !index.has_main_code {
            warnings.push(ONLY_TESTS.into());
        }
        let program = Program::new(candidates);
        let tests = TestSources::new(failures, files, &index);
        let evidence = Observations {
            files,
            failures,
            report,
            spectra,
            stack,
            suspicion: normalised(baseline.clone()),
            test: tests.failing_code(),
            asked: QueryWords::new(failures, report),
            written: CodeWords::new(&program, files),
            program,
        };
        if evidence.stack.lines.is_empty() {
            warnings.extend(failure::about_trimmed_traces(failures));
            warnings.extend(stack::about_foreign_traces(traces, &index));
            if !has_coverage && !signal_families::shares_a_word(&evidence) {
                warnings.push(NO_EVIDENCE.into());
            }
        }
        let input_mix = match (has_coverage, report.trim().is_empty()) {
            (true, false) => InputMix::CoverageAndReport,
            (true, true) => InputMix::CoverageAlone,
            (false, _) => InputMix::NoCoverage,
        };
        Ok(Self { input_mix, places, rows: signal_families::rows(&evidence), baseline, cleared, statements, warnings })
    }
}

/// The given failures, completed with details from the coverage files. If none were given, the coverage's own failures.
fn fullest_failures(inputs: &Inputs) -> Vec<Failure> {
    let in_coverage = inputs.coverage.map_or(&[][..], |coverage| &coverage.failures);
    let mut failures = failure::merged([inputs.failures, in_coverage]);
    if !inputs.failures.is_empty() {
        failures.truncate(inputs.failures.len());
    }
    // Guess a missing test name only if the trace never leaves the tests. Otherwise the words of the guessed name could
    // outweigh the line that threw.
    let stays_in_tests = |failure: &Failure| failure.own_frames().all(Frame::is_in_test);
    let named = |failure: Failure| if stays_in_tests(&failure) { failure.named_by_trace() } else { failure };
    failures.into_iter().map(named).collect()
}

fn statement_lines(source: &Source) -> Vec<usize> {
    let mut lines: Vec<_> =
        source.root().subtree().filter(|&node| is_unit(node) && node.is_written()).map(Node::line).collect();
    lines.dedup();
    lines
}
