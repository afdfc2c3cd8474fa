//! A line that may contain the fault, with the evidence for suspecting it.

use std::collections::{HashMap, HashSet};

use fixpick_core::failure::{Failure, is_assertion, lines_in};
use fixpick_core::java::{Detail, Parser, SourceFile};
use fixpick_core::locate::Location;
use fixpick_core::text;
use serde::Serialize;

/// Only this many top lines get a method name and an excerpt, because finding the method means parsing the file.
const LINES_DESCRIBED: usize = 100;

/// One suspicious line. The JSON keys are a public interface and must not change.
#[derive(Debug, Clone, Serialize)]
pub struct Suspect {
    #[serde(flatten)]
    pub place: Location,
    pub code: String,
    /// The enclosing method, as in `Cart.total`. `None` outside a method.
    pub method: Option<String>,
    /// Whether the line differs from the base commit or, if there is no base, is part of the latest change.
    pub changed: bool,
    /// Whether a failing test's exception was thrown by this line, or by a library that it called.
    pub threw: bool,
    /// How many of the targets run the line. `None` unless Fixpick measured the coverage itself and the line has code.
    pub failing_tests: Option<usize>,
    /// How many passing tests run the line. `None` in the same cases as `failing_tests`.
    pub passing_tests: Option<usize>,
    /// The line's score before any patch was tried. `None` if none was tried.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub located_score: Option<f64>,
    /// The line before it, the line itself and the line after it, with their indentation.
    #[serde(skip)]
    pub excerpt: [String; 3],
}

impl Suspect {
    /// Builds a suspect for each located line, with details from `sources` and `failures`.
    pub(crate) fn all_of(lines: Vec<Location>, sources: &[SourceFile], failures: &[Failure]) -> Vec<Self> {
        let exceptions: Vec<_> = failures.iter().filter(|failure| !is_assertion(&failure.error)).cloned().collect();
        let threw: HashSet<_> = lines_in(&exceptions, sources)
            .into_iter()
            .map(|(file, line)| (sources[file].name.as_str(), line))
            .collect();
        let texts: HashMap<_, _> = sources.iter().map(|source| (source.name.as_str(), source.text.as_str())).collect();
        let (mut split, mut parsed) = (HashMap::new(), HashMap::new());
        let suspect = |(rank, place): (usize, Location)| {
            let text = texts.get(place.file.as_str()).copied().unwrap_or_default();
            let lines: &Vec<_> = split.entry(place.file.clone()).or_insert_with(|| text::lines(text).collect());
            let line =
                |number: usize| number.checked_sub(1).and_then(|index| lines.get(index)).copied().unwrap_or_default();
            let (mut method, mut excerpt) = Default::default();
            if rank < LINES_DESCRIBED {
                let parse = || Parser::default().parse(text, Detail::Everything).ok();
                let source = parsed.entry(place.file.clone()).or_insert_with(parse).as_ref();
                method =
                    source.filter(|_| place.line <= lines.len()).and_then(|source| source.method_name_at(place.line));
                excerpt = [place.line - 1, place.line, place.line + 1].map(|number| line(number).to_string());
            }
            Self {
                code: line(place.line).trim().into(),
                method,
                changed: false,
                threw: threw.contains(&(place.file.as_str(), place.line)),
                failing_tests: None,
                passing_tests: None,
                located_score: None,
                excerpt,
                place,
            }
        };
        lines.into_iter().enumerate().map(suspect).collect()
    }
}
