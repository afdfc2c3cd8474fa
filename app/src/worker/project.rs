//! The worker's jobs that locate faults and suggest patches. A project's sources and coverage are cached between
//! requests.

use std::cell::Cell;
use std::io::BufReader;

use fixpick_core::case::{CaseFile, CaseLine};
use fixpick_core::failure::{self, Failure, typed_errors};
use fixpick_core::java::SourceFile;
use fixpick_core::limits;
use fixpick_core::locate::{
    ChangedLines, Coverage, CoverageFile, Fusion, Inputs, Located, Location, Signals, locate, with_data_lines,
};
use fixpick_core::suggest::PatchSearch;

use super::blob_reader::{BlobReader, read_whole};
use super::outcome::{JobResult, report_progress};
use super::sources::read_sources;
use super::{LocateInput, LocateResult, OfferedPatch, SuggestInput, Suggestions, excerpt};
use crate::browser::files::Picked;

const LINES_WITH_HEAT: usize = 300;
const LINES_LISTED: usize = 30;
const PATCHES_LISTED: usize = 50;

/// The worker's cache of the project that it was last asked about.
#[derive(Default)]
pub struct LoadedProject {
    sources_id: Option<String>,
    sources: Vec<SourceFile>,
    /// The parsed coverage, keyed by its id and the test output that it was read with.
    coverage: Option<((String, String), Coverage)>,
    /// The signals, keyed by the input that they were gathered from, so that toggling a stream does not recompute them.
    signals: Option<(LocateInput, Signals)>,
}

/// The code and failures from which patches and prompts are made.
pub struct PatchInputs {
    /// All source files, starting with the open ones.
    pub files: Vec<SourceFile>,
    /// The raw bytes of each open file.
    pub bytes: Vec<Vec<u8>>,
    pub failures: Vec<Failure>,
}

fn read_coverage(files: &[Picked], failures: &[Failure]) -> fixpick_core::Result<Coverage> {
    let (total, done) = (files.iter().map(Picked::size).sum::<u64>(), Cell::new(0.0));
    let on_read = |bytes: usize| {
        done.set(done.get() + bytes as f64);
        report_progress(done.get() / total as f64);
    };
    let streams = files.iter().map(|picked| {
        let reader =
            BufReader::with_capacity(picked.size().clamp(1, 4 << 20) as usize, BlobReader::new(picked, &on_read));
        CoverageFile { name: picked.path.clone(), size: picked.size(), reader: Box::new(reader) }
    });
    Coverage::read(streams.collect(), failures, &mut |_| {})
}

/// Converts one of a case's lines to a `Location`. It keeps the case's score, and takes the breakdown of that score
/// from the same line in `located`.
fn as_in_case(&CaseLine { ref file, line, score, .. }: &CaseLine, located: &[Location]) -> Location {
    let same = located.iter().find(|found| found.line == line && found.file == *file);
    let (shares, baseline) = same.map(|found| (found.shares, found.baseline)).unwrap_or_default();
    Location { file: file.clone(), line, score, shares, baseline }
}

/// Raises the scores of the lines that the user's pasted diff changed.
fn favour_recent(located: &mut Located, diff: &str, files: &[SourceFile]) {
    match ChangedLines::of_diff(diff, files.iter().map(|file| file.name.as_str())) {
        _ if diff.trim().is_empty() => {}
        Ok(changed) if changed.is_empty() => located.warnings.push("The diff changes none of these sources.".into()),
        Ok(changed) => changed.favour(&mut located.lines, ChangedLines::SHARE_OF_LATEST),
        Err(error) => located.warnings.push(format!("Skipped the diff: {error}")),
    }
}

impl LoadedProject {
    /// Returns the open files followed by all other source files. The sources are read again only if `id` has changed.
    fn files_with(
        &mut self,
        open: Vec<SourceFile>,
        id: &Option<String>,
        packed: &[Picked],
    ) -> JobResult<Vec<SourceFile>> {
        if self.sources_id != *id {
            self.sources =
                read_sources(packed)?.iter().map(|file| SourceFile::from_bytes(&file.name, &file.bytes)).collect();
            self.sources_id = id.clone();
        }
        let others = self.sources.iter().filter(|file| open.iter().all(|open| open.name != file.name));
        let others: Vec<_> = others.cloned().collect();
        Ok([open, others].concat())
    }

    pub fn locate(&mut self, input: &LocateInput, sources: &[Picked], coverage: &[Picked]) -> JobResult<LocateResult> {
        let open = input.files.iter().map(|(name, text)| SourceFile { name: name.clone(), text: text.to_string() });
        let files = self.files_with(open.collect(), &input.sources, sources)?;
        if files.is_empty() {
            return Err("There is no code to search yet. Choose the sources, or paste a class in the editor.".into());
        }
        let gathered_from = LocateInput {
            fusion: Fusion::Fixed,
            off: Vec::new(),
            case_lines: Vec::new(),
            recent_diff: String::new(),
            ..input.clone()
        };
        let signals = match self.signals.take() {
            Some((known, signals)) if known == gathered_from => signals,
            _ => self.gather(&files, input, coverage)?,
        };
        let mut located = locate(&signals, &files, Some(input.fusion), &input.off);
        self.signals = Some((gathered_from, signals));
        if input.fusion != Fusion::Spectrum {
            located.lines =
                with_data_lines(located.lines, &files, &failure::parse(&input.test_output).unwrap_or_default());
            favour_recent(&mut located, &input.recent_diff, &files);
        }
        let candidates = located.lines.len();
        if !input.case_lines.is_empty() {
            located.lines = input.case_lines.iter().map(|line| as_in_case(line, &located.lines)).collect();
        }
        located.lines.truncate(LINES_WITH_HEAT);
        let excerpts = located.lines.iter().take(LINES_LISTED).map(|line| {
            let file = files.iter().find(|file| file.name == line.file);
            file.map(|file| excerpt(&file.text, line.line)).unwrap_or_default()
        });
        Ok(LocateResult { excerpts: excerpts.collect(), located, candidates })
    }

    fn gather(&mut self, files: &[SourceFile], input: &LocateInput, coverage: &[Picked]) -> JobResult<Signals> {
        let (output, mut skipped) = (input.test_output.trim(), Vec::new());
        let mut failures = Vec::new();
        if !output.is_empty() {
            match failure::parse(output) {
                Ok(read) => failures = read,
                Err(error) => skipped.push(error.within("The test output")),
            }
        }
        let wanted = input.coverage.clone().map(|id| (id, output.to_string()));
        self.coverage.take_if(|(known, _)| Some(&*known) != wanted.as_ref());
        if let (Some(wanted), None) = (wanted, &self.coverage) {
            let read = match (input.case_group, coverage) {
                (Some(group), [file]) => {
                    let case = CaseFile::from_file("The case", &read_whole(file, limits::CASE)?)?;
                    case.spectrum(case.findings.groups.get(group).ok_or("The case has no such group.")?)
                }
                _ => read_coverage(coverage, &failures),
            };
            match read {
                Ok(coverage) => self.coverage = Some((wanted, coverage)),
                Err(error) => skipped.push(error),
            }
        }
        let coverage = self.coverage.as_ref().map(|known| &known.1);
        let inputs = Inputs { files, coverage, failures: &failures, report: &input.report, formula: input.formula };
        let has_other_evidence = coverage.is_some() || !failures.is_empty() || !input.report.trim().is_empty();
        if let (false, Some(error)) = (has_other_evidence, skipped.first()) {
            return Err(error.clone().into());
        }
        let mut signals = Signals::gather(&inputs, &mut report_progress)?;
        signals.warnings.splice(0..0, skipped.iter().map(|error| format!("Skipped: {error}")));
        Ok(signals)
    }

    /// Collects the open files, the other sources and the failures for a patch search or a prompt.
    pub fn marked(&mut self, input: &SuggestInput, sources: &[Picked]) -> JobResult<PatchInputs> {
        let bytes: Vec<_> = input.files.iter().map(|file| file.open.bytes()).collect();
        let open = input.files.iter().zip(&bytes).map(|(file, bytes)| SourceFile::from_bytes(&file.open.name, bytes));
        let files = self.files_with(open.collect(), &input.sources, sources)?;
        // Ignore test output that cannot be parsed. The Locate pane reports that error.
        Ok(PatchInputs { files, bytes, failures: failure::parse(&input.test_output).unwrap_or_default() })
    }

    pub fn suggest(&mut self, input: &SuggestInput, sources: &[Picked]) -> JobResult<Suggestions> {
        let marked = self.marked(input, sources)?;
        let prompt = marked.prompt(input).map_err(|error| error.to_string());
        let PatchInputs { files, bytes, failures } = marked;
        let marks = input.files.iter().map(|file| file.open.lines.clone()).enumerate();
        let faulty: Vec<_> = marks.filter(|(_, lines)| !lines.is_empty()).collect();
        let errors = typed_errors(&input.errors);
        let search = PatchSearch {
            files: &files,
            faulty: &faulty,
            report: &input.report,
            errors: &errors,
            failures: &failures,
            library: None,
        };
        let mut patches = Vec::new();
        for patch in search.patches(PATCHES_LISTED)? {
            let file = &input.files[patch.file];
            let patched = patch.edit.applied_to(&files[patch.file].text);
            if (file.is_edited() && file.would_revert(&patched)) || file.has_rejected(&patched) {
                continue;
            }
            let diff = patch.edit.applied_to_bytes(&bytes[patch.file]).and_then(|patched| file.diff_to(&patched));
            patches.push(OfferedPatch { patch, file: file.id, path: file.open.name.clone(), diff: diff.ok() });
        }
        Ok(Suggestions { patches, prompt })
    }
}
