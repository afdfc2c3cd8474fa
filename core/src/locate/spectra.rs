//! Matches coverage to the source files, and scores each covered line with a spectrum formula.

use std::collections::{BTreeMap, HashMap};

use super::SpectrumFormula;
use super::coverage::{Coverage, Hits, Measure};
use super::file_index::FileIndex;
use crate::java::{Node, Source, SourceFile};
use crate::text::counted;

/// The share of covered lines that may have no code, since compilers put a few probes on such lines. A higher share
/// suggests that the coverage was measured on different sources.
const MOST_MISPLACED: f64 = 0.05;

/// One line's spectrum scores and test counts.
#[derive(Clone, Copy)]
pub(super) struct Spectrum {
    pub score: f64,
    /// The same formula over only the passing tests that resemble a failing one.
    pub similar_score: f64,
    pub failing_share: f64,
    pub passing: f64,
    pub is_on_shortest_path: bool,
}

/// Each line's spectrum, keyed by file index and line number.
pub(super) type Spectra = BTreeMap<(usize, usize), Spectrum>;

/// Scores each covered line. `traced` counts the failures whose traces pass through each line. If the coverage makes no
/// line suspicious, the result is empty and a warning is added.
pub(super) fn of<'a>(
    coverage: &'a Coverage,
    formula: SpectrumFormula,
    index: &FileIndex<'a>,
    traced: &HashMap<(usize, usize), usize>,
    warnings: &mut Vec<String>,
) -> Spectra {
    warnings.extend(coverage.warnings.iter().cloned());
    match coverage.measure {
        Measure::Spectrum { failing: 0, .. } => {
            let advice =
                "Include the failing test. For JaCoCo, name each report after its test, and add the test output.";
            warnings.push(format!("The coverage has no failing test, so it cannot point to a fault. {advice}"));
            return Spectra::new();
        }
        Measure::Spectrum { passing: 0, .. } => {
            warnings.push(
                "The coverage has only failing tests, so it cannot tell their lines apart. Add passing tests.".into(),
            );
        }
        _ => {}
    }
    let mut columns = columns_by_line(coverage, index, warnings);
    let fits_the_sources = !columns.is_empty();
    let spectrum = |columns: &[usize], least_failing: usize| {
        // A lambda or a second constructor puts several probes on one line.
        let all = columns.iter().map(|&column| spectrum(&coverage.measure, formula, Some(column), least_failing));
        let highest = all.max_by(|a, b| a.score.total_cmp(&b.score));
        highest.unwrap_or_else(|| spectrum(&coverage.measure, formula, None, least_failing))
    };
    let mut spectra = Spectra::from_iter(columns.iter().map(|(&place, columns)| (place, spectrum(columns, 0))));
    if spectra.values().all(|spectrum| spectrum.score <= 0.0) {
        if fits_the_sources || warnings.is_empty() {
            warnings.insert(0, why_all_zero(&coverage.measure).into());
        }
        return Spectra::new();
    }
    // JaCoCo and others miss the lines that an exception left unfinished.
    for (&place, &failures) in traced {
        spectra.insert(place, spectrum(columns.entry(place).or_default(), failures));
    }
    spectra
}

fn why_all_zero(measure: &Measure) -> &'static str {
    match measure {
        Measure::Scores(_) => {
            "Every line of the ranking has a score of 0, so none is suspicious. Regenerate it with the failing test."
        }
        Measure::Spectrum { .. } => {
            "The failing tests cover no line of these sources, so every score is 0. Check whether they fail during \
             set-up, and which classes were measured."
        }
    }
}

fn columns_by_line<'a>(
    coverage: &'a Coverage,
    index: &FileIndex<'a>,
    warnings: &mut Vec<String>,
) -> BTreeMap<(usize, usize), Vec<usize>> {
    let (mut columns, mut strays) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    for (column, line) in coverage.lines.iter().enumerate() {
        match index.of_line(line) {
            Some(file) if index.is_suspect[file] => columns.entry((file, line.line)).or_default().push(column),
            Some(_) => {}
            None => strays.push(line),
        }
    }
    if let Some(stray) = strays.first() {
        let lines = counted(strays.len(), "covered line");
        warnings.push(format!(
            "The coverage does not fit the sources: no file was found for {lines}, such as those of the class {}.",
            stray.class
        ));
    }
    columns
}

/// Scores one column of the coverage, or with `None` a line that the coverage lacks. Stack traces show that at least
/// `least_failing` failing tests ran the line.
fn spectrum(measure: &Measure, formula: SpectrumFormula, column: Option<usize>, least_failing: usize) -> Spectrum {
    match *measure {
        Measure::Scores(ref scores) => {
            let own = column.map_or(0.0, |column| scores[column]);
            let score = if own <= 0.0 && least_failing > 0 { scores.iter().copied().fold(0.0, f64::max) } else { own };
            Spectrum { score, similar_score: score, failing_share: 1.0, passing: 0.0, is_on_shortest_path: true }
        }
        Measure::Spectrum { ref hits, failing, passing } => {
            let hits = column.map_or(Hits::default(), |column| hits[column]);
            let ran = hits.failing.max(least_failing.min(failing) as f64);
            let score = |others| (formula.score(ran, others, failing as f64, passing as f64) * 1e12).round() / 1e12;
            Spectrum {
                score: score(hits.passing),
                similar_score: score(hits.similar_passing),
                failing_share: ran / failing as f64,
                passing: hits.passing,
                is_on_shortest_path: hits.is_on_shortest_path || ran >= failing as f64,
            }
        }
    }
}

/// Drops covered lines that are outside the parsed files, and warns if the coverage seems to be from different sources.
pub(super) fn drop_misplaced(
    spectra: &mut Spectra,
    sources: &BTreeMap<usize, Source>,
    files: &[SourceFile],
    warnings: &mut Vec<String>,
) {
    spectra.retain(|(file, _), _| sources.contains_key(file));
    let is_inside = |&(file, line): &(usize, usize)| (1..=sources[&file].line_count()).contains(&line);
    let misplaced: Vec<_> =
        spectra.keys().filter(|(file, line)| !sources[file].nodes_on(*line).any(Node::is_token)).collect();
    let is_telling = misplaced.len() as f64 > MOST_MISPLACED * spectra.len() as f64
        || !misplaced.iter().all(|place| is_inside(place));
    if is_telling && let Some((file, line)) = misplaced.first() {
        let (lines, name) = (counted(misplaced.len(), "covered line"), &files[*file].name);
        warnings.push(format!("The coverage does not fit the sources: no code is at {lines}, such as {name}:{line}. Measure it on these very sources."));
    }
    spectra.retain(|place, _| is_inside(place));
}
