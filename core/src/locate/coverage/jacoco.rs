//! Reads JaCoCo XML reports, one per test. A report does not say whether its test failed, so that is inferred from its
//! file name.

use std::collections::HashMap;

use super::matrix::Matrix;
use super::{CodeLine, Coverage, CoverageFile, IsTarget, kept};
use crate::error::{Error, Result, bail};
use crate::failure::{Failure, outer_class, simple_name, split_test_name, without_parameters};

const FILLER_WORDS: [&str; 5] = ["xml", "gz", "jacoco", "report", "jacocotestreport"];

/// Combines the reports into one coverage matrix. Problems are added to `errors`. Returns `None` if no report can be
/// read.
pub(super) fn read(
    reports: Vec<CoverageFile>,
    failures: &[Failure],
    is_target: IsTarget,
    progress: &mut dyn FnMut(usize),
    errors: &mut Vec<Error>,
) -> Option<Coverage> {
    let failed_tests = FailedTests::new(failures);
    let (mut columns, mut rows) = (HashMap::<CodeLine, usize>::new(), Vec::new());
    for report in reports {
        let tests = failed_tests.of_report(&report.name);
        let is_failing = marked_outcome(&report.name).unwrap_or(!tests.is_empty());
        if is_failing && !tests.is_empty() && !tests.iter().any(|test| is_target(test)) {
            continue;
        }
        let Some(lines) = kept(report.with_text(covered_lines), errors) else { continue };
        let mut bits: Vec<u64> = Vec::new();
        for line in lines {
            let next = columns.len();
            let column = *columns.entry(line).or_insert(next);
            bits.resize(bits.len().max(column / 64 + 1), 0);
            bits[column / 64] |= 1 << (column % 64);
        }
        rows.push((bits, is_failing));
        progress(rows.len());
    }
    if rows.is_empty() {
        return None;
    }
    let mut matrix = Matrix::new(columns.len());
    kept(rows.into_iter().try_for_each(|(bits, is_failing)| matrix.push(bits, is_failing)), errors)?;
    let mut lines = Vec::from_iter(columns);
    lines.sort_unstable_by_key(|line| line.1);
    Some(Coverage::new(lines.into_iter().map(|line| line.0).collect(), matrix.summary()))
}

/// True for a word such as `failed`, and false for `passed`.
fn outcome_word(word: &str) -> Option<bool> {
    match word.to_lowercase().as_str() {
        "fail" | "failed" | "failing" => Some(true),
        "pass" | "passed" | "passing" => Some(false),
        _ => None,
    }
}

/// Whether the test failed, according to the file's name or else its folder's. `None` if neither says.
fn marked_outcome(path: &str) -> Option<bool> {
    path.rsplit(['/', '\\']).take(2).find_map(|name| {
        let mut parts = name.rsplit(['.', '-']).filter(|part| !FILLER_WORDS.contains(&&*part.to_lowercase()));
        // A word between two underscores is part of a test's name, as in should_fail_twice, so check only the ends.
        let at_an_end =
            |part: &str| [part.rsplit('_').next()?, part.split('_').next()?].into_iter().find_map(outcome_word);
        parts.clone().find_map(outcome_word).or_else(|| parts.find_map(at_an_end).filter(|&has_failed| has_failed))
    })
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// The failed tests, indexed by the words that their reports' paths would end with.
struct FailedTests<'a> {
    by_ending: HashMap<Vec<String>, Vec<&'a str>>,
    by_method: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> FailedTests<'a> {
    fn new(failures: &'a [Failure]) -> Self {
        let (mut by_ending, mut by_method) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for test in failures.iter().filter_map(|failure| failure.test.as_deref()) {
            let (class, method) = split_test_name(test);
            for class in [simple_name(class), outer_class(class)] {
                for method in [method, without_parameters(method), ""] {
                    by_ending.entry(words(&format!("{class}.{method}"))).or_default().push(test);
                }
            }
            by_method.entry(method).or_default().push(test);
        }
        Self { by_ending, by_method }
    }

    /// The failed tests that the report at `path` belongs to. For example, `CartTest#sum.xml`,
    /// `shop.CartTest.sum/jacoco.xml`, `sum.xml` and `CartTest.failed.xml` all match `shop.CartTest.sum`.
    fn of_report(&self, path: &str) -> &[&'a str] {
        let mut name = words(path);
        while name.pop_if(|word| FILLER_WORDS.contains(&word.as_str())).is_some() {}
        let ending_as = |name: &[String]| (0..name.len()).find_map(|start| self.by_ending.get(&name[start..]));
        let without_mark = || ending_as(name.split_last().filter(|(last, _)| outcome_word(last) == Some(true))?.1);
        let as_method =
            || self.by_method.get(crate::text::file_name(path).trim_end_matches(".gz").strip_suffix(".xml")?);
        ending_as(&name).or_else(without_mark).or_else(as_method).map_or(&[], Vec::as_slice)
    }
}

fn covered_lines(xml: &str) -> Result<Vec<CodeLine>> {
    let document = crate::xml::parse(xml)?;
    if !document.root_element().has_tag_name("report") {
        bail!(
            "this is not a JaCoCo report: its root is not <report>. Keep other XML files out of the coverage folder."
        );
    }
    let covered = document
        .descendants()
        .filter(|node| node.has_tag_name("line") && node.attribute("ci").is_some_and(|count| count != "0"));
    let line = |node: roxmltree::Node| {
        let file = node.parent()?;
        Some(CodeLine {
            package: file.parent()?.attribute("name")?.replace('/', "."),
            class: file.attribute("name")?.trim_end_matches(".java").to_string(),
            method: String::new(),
            line: node.attribute("nr")?.parse().ok()?,
        })
    };
    Ok(covered.filter_map(line).collect())
}
