//! Reads lines that another tool has already scored: GZoltar's and flacoco's results, and the lists shipped with repair
//! tools.

use serde::Deserialize;

use super::{CodeLine, Coverage, Measure};
use crate::error::{Error, Result, bail};
use crate::sheet::{self, Column, Sheet};
use crate::text::{excerpt, file_name, lines};

/// The most rows, such as a title and a header, that may come before the first ranked line.
const MOST_ROWS_ABOVE: usize = 5;
const PLACE: Column =
    &["class", "class_name", "classname", "file", "file_name", "filename", "path", "statement", "location", "name"];
const LINE: Column = &["line", "line_number", "linenumber", "line_no", "lineno"];
const SCORE: Column = &["score", "suspiciousness", "suspiciousness_value", "susp", "ochiai", "tarantula", "dstar"];

pub(super) fn read(text: &str) -> Result<Coverage> {
    let scored = match text.trim_start().starts_with('[') {
        true => read_json(text)?,
        false if is_table(text) => read_table(text)?,
        false => read_rows(text)?,
    };
    if scored.is_empty() {
        bail!("this holds no ranked lines. Rows look like pkg.Class#12,0.5 or pkg.Class,12,0.5.");
    }
    // DStar is infinite for a line that only failing tests run, so cap the scores. NaN becomes 0.
    let highest = scored.iter().map(|row| row.1).filter(|score| score.is_finite()).fold(1.0, f64::max).min(1e100);
    let (lines, scores) = scored.into_iter().map(|(line, score)| (line, score.max(0.0).min(2.0 * highest))).unzip();
    Ok(Coverage::new(lines, Measure::Scores(scores)))
}

fn read_json(text: &str) -> Result<Vec<(CodeLine, f64)>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct RankedLine {
        class_name: String,
        line_number: usize,
        suspiciousness: f64,
    }
    let rows: Vec<RankedLine> = serde_json::from_str(text)
        .map_err(|cause| Error::new(format!("{cause}. Provide flacoco's complete JSON export.")))?;
    Ok(rows
        .into_iter()
        .filter_map(|row| Some((CodeLine::new(&row.class_name, &row.line_number.to_string())?, row.suspiciousness)))
        .collect())
}

/// Whether the text is a table with a header. A two-column list of names and scores does not count: method names may
/// contain the separator, so `read_rows` handles it.
fn is_table(text: &str) -> bool {
    let titles = sheet::titles(lines(text).find(|row| row.contains(char::is_alphanumeric)).unwrap_or_default());
    let is_list = matches!(&titles[..], [name, _] if PLACE.contains(&name.to_lowercase().as_str()));
    let table = Sheet { text, mapping: &[] };
    table.has(&[PLACE, LINE, SCORE]) || (table.has(&[PLACE, SCORE]) && titles.len() > 1 && !is_list)
}

/// Reads a table with a header. Its columns may be in any order.
fn read_table(text: &str) -> Result<Vec<(CodeLine, f64)>> {
    let mut scored = Vec::new();
    sheet::read(text, &[PLACE, SCORE], |row| {
        let place = row.filled(PLACE)?;
        let class = match place.strip_suffix(".java") {
            Some(path) => path.rsplit_once("java/").map_or(file_name(path), |(_, below)| below).replace('/', "."),
            None => place.into(),
        };
        let Some(line) = CodeLine::parse(place).or_else(|| CodeLine::new(&class, row.text(LINE))) else {
            bail!("\"{}\" and \"{}\" are not a class and a line number.", excerpt(place), excerpt(row.text(LINE)))
        };
        let Ok(score) = row.text(SCORE).replace(',', ".").parse() else {
            bail!("\"{}\" is not a numeric score.", excerpt(row.text(SCORE)))
        };
        scored.push((line, score));
        Ok(())
    })?;
    Ok(scored)
}

fn read_rows(text: &str) -> Result<Vec<(CodeLine, f64)>> {
    let mut scored = Vec::new();
    let rows = lines(text).map(|row| row.replace('"', "")).zip(1..);
    for (row, number) in rows.filter(|(row, _)| row.contains(char::is_alphanumeric)) {
        match read_row(row.trim(), scored.len()) {
            Some(line) => scored.push(line),
            None if scored.is_empty() && number <= MOST_ROWS_ABOVE && !names_line(&row) => {}
            None => bail!(
                "line {number}: \"{}\" is not a ranked line. Rows look like pkg.Class#12,0.5 or pkg.Class,12,0.5.",
                excerpt(&row)
            ),
        }
    }
    Ok(scored)
}

/// Whether a row names a source line. If such a row cannot be parsed, it is an error and is not skipped as a title.
fn names_line(row: &str) -> bool {
    let mut cells = row.split([';', '\t', ',']);
    let (first, second) = (cells.next().unwrap_or(row), cells.next().unwrap_or(""));
    CodeLine::parse(first).or_else(|| CodeLine::new(first, second)).is_some()
        || (first.contains('$') && row.contains("):"))
}

fn read_row(row: &str, place: usize) -> Option<(CodeLine, f64)> {
    let separator = [';', '\t'].into_iter().find(|&separator| row.contains(separator)).unwrap_or(',');
    let Some((name, score)) = row.trim_end_matches(separator).rsplit_once(separator) else {
        // TBar's lists have no scores, so derive one from the position.
        return Some((CodeLine::parse(row)?, 1.0 / ((place + 1) as f64).sqrt()));
    };
    let line = CodeLine::parse(name)
        .or_else(|| name.split_once(separator).and_then(|(class, line)| CodeLine::new(class, line)))?;
    Some((line, score.trim().replace(',', ".").parse().ok()?))
}
