//! Reads CSV as spreadsheets save it, and writes CSV that is safe to open in a spreadsheet.

use std::borrow::Cow;

use crate::error::{Error, Result, bail};
use crate::text::excerpt;

/// How many rows are searched for the header. A title and notes may come before it.
const LAST_HEADER_ROW: usize = 30;

/// The accepted names of a column, in lower case and in order of preference. Messages use the first.
pub type Column = &'static [&'static str];

/// One row below the header.
pub struct Row<'a> {
    record: &'a csv::StringRecord,
    header: &'a [String],
    /// The header as it is written.
    titles: &'a csv::StringRecord,
    /// Whether the delimiter is a semicolon. Such files usually have decimal commas, so a dot may separate thousands.
    has_semicolons: bool,
}

impl Row<'_> {
    /// The trimmed text of this row's cell in `column`. Empty if the cell or the column is absent.
    pub fn text(&self, column: Column) -> &str {
        self.text_at(position(self.header, column).unwrap_or(usize::MAX))
    }

    pub(crate) fn text_at(&self, index: usize) -> &str {
        let cell = self.record.get(index).unwrap_or_default().trim();
        cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
    }

    /// The index and the title of each column that is not among the `known`.
    pub(crate) fn other_columns(&self, known: &[Column]) -> Vec<(usize, &str)> {
        let is_read = |at: usize| known.iter().any(|column| position(self.header, column) == Some(at));
        let titles = self.titles.iter().map(str::trim).enumerate();
        titles.filter(|&(at, title)| !is_read(at) && !title.is_empty()).collect()
    }

    /// Like [`Self::text`], for a cell that must not be empty.
    pub fn filled(&self, column: Column) -> Result<&str> {
        match self.text(column) {
            "" => bail!("the {} cell is empty. Fill it in on every row.", column[0]),
            cell => Ok(cell),
        }
    }

    /// One note for each column that is not among the `known`, telling the user that it is ignored.
    pub fn notes_on_other_columns(&self, known: &[Column]) -> Vec<String> {
        let read = known.iter().map(|column| column[0]).collect::<Vec<_>>().join(", ");
        let note =
            |(_, title)| format!("The column \"{}\" is ignored. The supported columns are {read}.", excerpt(title));
        self.other_columns(known).into_iter().map(note).collect()
    }

    /// The number in this row's cell in `column`, or `None` if the cell is empty or says something like `NA`.
    pub fn number(&self, column: Column) -> Result<Option<f64>> {
        self.number_at(position(self.header, column).unwrap_or(usize::MAX)).map_err(|error| error.within(column[0]))
    }

    pub(crate) fn number_at(&self, index: usize) -> Result<Option<f64>> {
        match self.text_at(index) {
            cell if is_missing(cell) => Ok(None),
            cell if self.has_semicolons && may_group_thousands(cell, '.') => Err(ambiguous(cell, '.')),
            cell => parse_amount(cell).map(Some),
        }
    }
}

/// Whether a cell is empty, or is one of the ways in which spreadsheets, R and pandas write a missing value.
pub(crate) fn is_missing(cell: &str) -> bool {
    ["", "-", "na", "n/a", "nan", "null", "none"].iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Parses a whole number. Also accepts `16.0`, as spreadsheets write it.
pub(crate) fn parse_whole(cell: &str) -> Option<usize> {
    let (whole, fraction) = cell.trim().split_once('.').unwrap_or((cell.trim(), ""));
    whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
}

fn may_group_thousands(digits: &str, mark: char) -> bool {
    digits.split_once(mark).is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && rest.bytes().all(|byte| byte.is_ascii_digit())
    })
}

fn ambiguous(digits: &str, mark: char) -> Error {
    Error::new(format!(
        "\"{digits}\" can be read in two ways: as thousands or as a decimal. Write {} or {}0.",
        digits.replace(mark, ""),
        digits.replace(mark, ".")
    ))
}

/// Reads a time or a price as people write it: `0.5`, `0,5`, `$1,200.50`.
pub fn parse_amount(typed: &str) -> Result<f64> {
    let digits: String = typed.chars().filter(|c| !c.is_whitespace() && !matches!(c, '$' | '\'')).collect();
    let plain = match (digits.rfind(','), digits.rfind('.')) {
        (Some(comma), Some(dot)) if comma > dot => digits.replace('.', "").replace(',', "."),
        (Some(_), None) if may_group_thousands(&digits, ',') => return Err(ambiguous(&digits, ',')),
        (Some(_), None) if digits.matches(',').count() == 1 => digits.replace(',', "."),
        _ => digits.replace(',', ""),
    };
    let amount = plain.parse().ok().filter(|amount: &f64| amount.is_finite());
    amount.ok_or_else(|| Error::new(format!("\"{}\" is not a number. Write it like 12.5.", excerpt(typed))))
}

fn position(header: &[String], column: Column) -> Option<usize> {
    column.iter().find_map(|name| header.iter().position(|other| other == name))
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

/// The text of a CSV table, with the user's mapping of its columns.
#[derive(Clone, Copy)]
pub(crate) struct Sheet<'a> {
    pub text: &'a str,
    /// Pairs of the name that Fixpick expects for a column, and that column's title in this table.
    pub mapping: &'a [(String, String)],
}

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

fn plain_title(title: &str) -> String {
    title.trim().trim_matches('"').to_lowercase().replace([' ', '-'], "_")
}

/// Guesses a table's column titles: the non-empty cells of the first of the widest rows near the top.
pub fn titles(text: &str) -> Vec<String> {
    let rows = DELIMITERS
        .into_iter()
        .flat_map(|delimiter| reader(text, delimiter).into_records().take(LAST_HEADER_ROW).flatten());
    let filled =
        rows.map(|row| row.iter().map(str::trim).filter(|cell| !cell.is_empty()).map(String::from).collect::<Vec<_>>());
    filled.reduce(|widest, row| if row.len() > widest.len() { row } else { widest }).unwrap_or_default()
}

impl Sheet<'_> {
    fn names(self, titles: &csv::StringRecord) -> Vec<String> {
        let name = |title: String| match self.mapping.iter().find(|(_, mapped)| plain_title(mapped) == title) {
            Some((usual, _)) => usual.clone(),
            None if self.mapping.iter().any(|(usual, _)| *usual == title) => String::new(),
            None => title,
        };
        titles.iter().map(plain_title).map(name).collect()
    }

    /// Finds the first row that has all `required` columns. Returns the delimiter, the row's index and its titles.
    fn header(self, required: &[Column]) -> Option<(u8, usize, csv::StringRecord)> {
        DELIMITERS.into_iter().find_map(|delimiter| {
            let mut rows = reader(self.text, delimiter).into_records().take(LAST_HEADER_ROW).flatten().enumerate();
            let is_header = |header: &[String]| required.iter().all(|column| position(header, column).is_some());
            rows.find(|(_, row)| is_header(&self.names(row))).map(|(index, titles)| (delimiter, index, titles))
        })
    }

    /// Whether the table has a header row with all of these columns.
    pub fn has(self, columns: &[Column]) -> bool {
        self.header(columns).is_some()
    }
}

/// Finds the header row that has all `required` columns, and visits each row below it that is not empty.
pub fn read(text: &str, required: &[Column], visit: impl FnMut(Row) -> Result<()>) -> Result<()> {
    read_mapped(Sheet { text, mapping: &[] }, required, visit)
}

/// Like [`read`], for a table with a column mapping.
pub(crate) fn read_mapped(sheet: Sheet, required: &[Column], mut visit: impl FnMut(Row) -> Result<()>) -> Result<()> {
    let Some((delimiter, index, titles)) = sheet.header(required) else {
        let wanted: Vec<_> = required.iter().map(|column| column[0]).collect();
        bail!("no header row was found. Start the table with the columns {}.", wanted.join(","));
    };
    let (text, header) = (sheet.text, sheet.names(&titles));
    if let Some(twice) = required.iter().find(|column| header.iter().filter(|name| *name == column[0]).count() > 1) {
        bail!("two columns are named {}. Remove or rename one.", twice[0]);
    }
    for record in reader(text, delimiter).into_records().skip(index + 1) {
        let record = record.map_err(Error::new)?;
        let row = Row { record: &record, header: &header, titles: &titles, has_semicolons: delimiter == b';' };
        let is_blank = record.iter().all(|cell| cell.trim().is_empty());
        if is_blank
            || required.iter().all(|column| column.iter().any(|name| name.eq_ignore_ascii_case(row.text(column))))
        {
            continue;
        }
        let line = || {
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let blanks = text[start..].len() - text[start..].trim_start_matches(['\r', '\n']).len();
            format!("line {}", crate::text::LineIndex::new(text).line_of(start + blanks))
        };
        if record.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
            bail!(
                "{}: there are more cells than columns. Put quotes around values that contain \"{}\".",
                line(),
                delimiter as char
            );
        }
        visit(row).map_err(|error| error.within(line()))?;
    }
    Ok(())
}

/// Whether a spreadsheet would run this cell as a formula.
fn needs_guard(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r']) && cell.parse::<f64>().is_err()
}

/// Writes CSV in which a cell that a spreadsheet would run as a formula gets a leading apostrophe.
pub fn write(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in std::iter::once(header.iter().map(|name| name.to_string()).collect()).chain(rows) {
        let cells = row.iter().map(|cell| match needs_guard(cell) {
            true => Cow::Owned(format!("'{cell}").into_bytes()),
            false => Cow::Borrowed(cell.as_bytes()),
        });
        writer.write_record(cells).expect("rows are as long as the header");
    }
    String::from_utf8_lossy(&writer.into_inner().expect("writing to memory cannot fail")).into_owned()
}
