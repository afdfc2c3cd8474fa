//! CSV as spreadsheets save it, and CSV that is safe to open in one.

use std::borrow::Cow;

use crate::error::{Error, Result, bail};
use crate::text::excerpt;

/// A title and notes may stand above the header, but not more than this.
const LAST_HEADER_ROW: usize = 30;

/// A column's accepted names, in lower case; the first is the one that messages use.
pub type Column = &'static [&'static str];

/// One row below the header.
pub struct Row<'a> {
    record: &'a csv::StringRecord,
    header: &'a [String],
    /// The header as it is written.
    titles: &'a csv::StringRecord,
    /// Semicolons go with decimal commas, where a dot may group thousands.
    has_semicolons: bool,
}

impl Row<'_> {
    /// An empty string when the cell or its column is absent.
    pub fn text(&self, column: Column) -> &str {
        let cell = position(self.header, column).and_then(|at| self.record.get(at)).unwrap_or_default().trim();
        cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
    }

    /// Like [`Self::text`], for a cell that must not be empty.
    pub fn filled(&self, column: Column) -> Result<&str> {
        match self.text(column) {
            "" => bail!("the {} cell is empty. Fill it in on every row.", column[0]),
            cell => Ok(cell),
        }
    }

    /// The titles of the columns that are not read when the `known` ones are.
    fn columns_besides(&self, known: &[Column]) -> Vec<String> {
        let is_read = |at: usize| known.iter().any(|column| position(self.header, column) == Some(at));
        let others = self.titles.iter().enumerate().filter(|&(at, title)| !is_read(at) && !title.trim().is_empty());
        others.map(|(_, title)| excerpt(title.trim())).collect()
    }

    /// A sentence for each column that is not among the `known`.
    pub fn notes_on_other_columns(&self, known: &[Column]) -> Vec<String> {
        let read = Vec::from_iter(known.iter().map(|column| column[0])).join(", ");
        let note = |column| format!("The column \"{column}\" is ignored. Those that are read are {read}.");
        self.columns_besides(known).into_iter().map(note).collect()
    }

    pub fn number(&self, column: Column) -> Result<Option<f64>> {
        match self.text(column) {
            "" | "-" | "NA" | "N/A" | "n/a" | "null" | "NULL" => Ok(None),
            cell if self.has_semicolons && may_group_thousands(cell, '.') => {
                Err(ambiguous(cell, '.').within(column[0]))
            }
            cell => parse_amount(cell).map(Some).map_err(|error| error.within(column[0])),
        }
    }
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
        "\"{digits}\" can be read in two ways. Write {} or {}0.",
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
    header.iter().position(|name| column.contains(&name.as_str()))
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

/// Finds the header row that has all `required` columns, and visits each row below it that is not empty.
pub fn read(text: &str, required: &[Column], mut visit: impl FnMut(Row) -> Result<()>) -> Result<()> {
    let names = |record: &csv::StringRecord| -> Vec<String> {
        record.iter().map(|cell| cell.trim().trim_matches('"').to_lowercase().replace([' ', '-'], "_")).collect()
    };
    let found = [b',', b';', b'\t', b'|'].into_iter().find_map(|delimiter| {
        let mut rows = reader(text, delimiter).into_records().take(LAST_HEADER_ROW).flatten().enumerate();
        let is_header = |header: &[String]| required.iter().all(|column| position(header, column).is_some());
        rows.find(|(_, row)| is_header(&names(row))).map(|(index, titles)| (delimiter, index, names(&titles), titles))
    });
    let Some((delimiter, index, header, titles)) = found else {
        let wanted: Vec<_> = required.iter().map(|column| column[0]).collect();
        bail!("no header row was found. Start the table with the columns {}.", wanted.join(","));
    };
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
                "{}: there are more cells than columns. Put quotes around values that hold \"{}\".",
                line(),
                delimiter as char
            );
        }
        visit(row).map_err(|error| error.within(line()))?;
    }
    Ok(())
}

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
