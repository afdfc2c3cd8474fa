//! Reads and writes attempts as CSV. A table has one row for each attempt; a grid of bugs and tools can also be read.

use std::collections::HashMap;

use super::importer::Importer;
use super::{Attempt, DetailedAttempt, Details, History, Outcome};
use crate::error::{Result, bail};
use crate::sheet::{self, Column, Row, Sheet};
use crate::text::{counted, excerpt};

pub(super) const BUG: Column = &["bug", "bug_id", "bugid", "bug_name", "instance_id", "instance", "task_id", "task"];
const TOOL: Column =
    &["tool", "tool_name", "model", "model_name", "model_name_or_path", "agent", "system", "approach", "technique"];
const OUTCOME: Column = &[
    "outcome",
    "result",
    "repair_result",
    "resolved",
    "is_resolved",
    "solved",
    "success",
    "passed",
    "plausible",
    "status",
    "verdict",
];
/// A person's judgement of a patch that passes, as True or False.
const CORRECT: Column = &["correct", "is_correct"];
const SECONDS: Column =
    &["seconds", "time", "time_(s)", "time_(seconds)", "duration", "duration_(s)", "runtime", "runtime_(s)"];
const USD: Column = &["usd", "cost", "cost_usd", "cost_($)", "cost_(usd)", "dollars", "instance_cost", "total_cost"];
/// Completes a bug's name if the bug column holds only a number, as tables of Defects4J often do.
const PROJECT: Column = &["project", "project_id", "project_name"];
const ORIGIN: Column = &["origin"];
const NAME: Column = &["name"];
const SEED: Column = &["seed", "random_seed", "repetition", "trial"];
const REASON: Column = &["reason"];
const INPUT_TOKENS: Column = &["input_tokens", "prompt_tokens"];
const OUTPUT_TOKENS: Column = &["output_tokens", "completion_tokens"];
/// All columns, in the order in which an export writes them.
const COLUMNS: [Column; 11] =
    [BUG, TOOL, OUTCOME, SECONDS, USD, ORIGIN, NAME, SEED, REASON, INPUT_TOKENS, OUTPUT_TOKENS];
/// How many of `COLUMNS` are always written. The rest are written only if some attempt has a seed or details.
const USUAL_COLUMNS: usize = 7;

/// The standard names of the columns that a user can map to differently named columns in their own table.
pub const MAPPED_COLUMNS: [&str; 5] = [BUG[0], TOOL[0], OUTCOME[0], USD[0], SECONDS[0]];

/// Reads a table in either layout. `default_tool` is used if it has bug and outcome columns but no tool column.
pub(super) fn read(text: &str, default_tool: &str, importer: &mut Importer) -> Result<()> {
    let sheet = Sheet { text, mapping: &importer.choices.columns };
    match (sheet.has(&[BUG, OUTCOME]), sheet.has(&[BUG, TOOL])) {
        (true, has_tool) => read_attempts(sheet, if has_tool { "" } else { default_tool }, importer),
        (false, false) if sheet.has(&[BUG]) => read_grid(sheet, BUG, importer),
        (false, false) if sheet.has(&[TOOL]) && !sheet.has(&[OUTCOME]) => read_grid(sheet, TOOL, importer),
        _ => read_attempts(sheet, "", importer),
    }
}

/// Parses an outcome cell. Words such as True only report a benchmark's test result, so they mean `plausible`.
fn outcome_in(cell: &str) -> Result<Outcome> {
    Ok(match cell.to_lowercase().as_str() {
        "true" | "1" | "1.0" | "yes" | "resolved" | "pass" | "passed" | "success" | "✓" | "✔" | "✅" => {
            Outcome::Plausible
        }
        "false" | "0" | "0.0" | "no" | "unresolved" | "not resolved" | "✗" | "✘" | "❌" => Outcome::Failed,
        "error" => Outcome::Crashed,
        _ => cell.parse()?,
    })
}

fn bug_of(row: &Row) -> String {
    match (row.text(PROJECT), row.text(BUG)) {
        (project, number) if !project.is_empty() && number.parse::<u64>().is_ok() => format!("{project}-{number}"),
        (_, name) => name.into(),
    }
}

/// Checks a table without a tool column, in which each bug must have one row. If two different rows have the same name,
/// the table probably has a tool column whose title was not recognised.
#[derive(Default)]
struct RowsSeen(HashMap<String, Vec<String>>);

impl RowsSeen {
    fn add(&mut self, name: String, row: &Row) -> Result<()> {
        let cells: Vec<_> = row.other_columns(&[]).into_iter().map(|(at, _)| row.text_at(at).to_string()).collect();
        if self.0.insert(name.clone(), cells.clone()).is_some_and(|earlier| earlier != cells) {
            bail!(
                "{} has two different rows, but no column was recognised that tells them apart. Choose the table's \
                 columns, on the command line with --column tool=TITLE or --column outcome=TITLE.",
                excerpt(name.trim())
            );
        }
        Ok(())
    }
}

fn outcome_of(row: &Row) -> Result<Outcome> {
    Ok(match (outcome_in(row.text(OUTCOME))?, row.text(CORRECT)) {
        (Outcome::Plausible, judgement) if !sheet::is_missing(judgement) => {
            let is_correct = outcome_in(judgement).map_err(|error| error.within(CORRECT[0]))?.passes_tests();
            if is_correct { Outcome::Correct } else { Outcome::Overfit }
        }
        (outcome, _) => outcome,
    })
}

/// Reads a table with one row for each attempt.
/// `only_tool` is the tool of every row; if it is empty, the table must have a tool column.
fn read_attempts(sheet: Sheet, only_tool: &str, importer: &mut Importer) -> Result<()> {
    let (mut notes, mut seen) = (None, RowsSeen::default());
    let required: &[Column] = if only_tool.is_empty() { &[BUG, TOOL, OUTCOME] } else { &[BUG, OUTCOME] };
    sheet::read_mapped(sheet, required, |row| {
        notes.get_or_insert_with(|| row.notes_on_other_columns(&[&COLUMNS[..], &[CORRECT, PROJECT]].concat()));
        let attempt = Attempt { seconds: row.number(SECONDS)?, usd: row.number(USD)?, ..outcome_of(&row)?.into() };
        if !only_tool.is_empty() {
            seen.add(format!("{} {} {}", bug_of(&row), row.text(ORIGIN), row.text(SEED)), &row)?;
        }
        let bug = importer.named_bug(&bug_of(&row), row.text(NAME))?;
        let tokens = |column| row.number(column).map(|count| count.map(|count| count as u64));
        let (input_tokens, output_tokens) = (tokens(INPUT_TOKENS)?, tokens(OUTPUT_TOKENS)?);
        let details = Details { reason: row.text(REASON).into(), input_tokens, output_tokens };
        let seed = Some(row.text(SEED).to_string()).filter(|seed| !seed.is_empty());
        let tool = if only_tool.is_empty() { row.text(TOOL) } else { only_tool };
        importer.add(row.text(ORIGIN), bug, tool, DetailedAttempt { attempt, seed, details })
    })?;
    if !only_tool.is_empty() {
        importer.note(format!(
            "A table has no column for the tool, so its rows are recorded under the file's name, {only_tool}."
        ));
    }
    notes.into_iter().flatten().for_each(|note| importer.note(note));
    Ok(())
}

/// One column of a grid.
struct GridColumn {
    index: usize,
    title: String,
    /// The number of cells that hold an outcome, minus the number that hold something else. Empty cells are skipped.
    outcomes: isize,
}

/// Reads a grid with a row for each bug and a column for each tool, or the other way round. `rows` is the column that
/// names the rows. An empty cell means "not tried". A column such as `GPT cost` gives the cost in dollars for the
/// column `GPT`.
fn read_grid(sheet: Sheet, rows: Column, importer: &mut Importer) -> Result<()> {
    let mut columns: Vec<GridColumn> = Vec::new();
    sheet::read_mapped(sheet, &[rows], |row| {
        if columns.is_empty() {
            let others = row.other_columns(&[rows, PROJECT]).into_iter();
            columns = others.map(|(index, title)| GridColumn { index, title: title.into(), outcomes: 0 }).collect();
        }
        for column in columns.iter_mut().filter(|column| !sheet::is_missing(row.text_at(column.index))) {
            column.outcomes += if outcome_in(row.text_at(column.index)).is_ok() { 1 } else { -1 };
        }
        Ok(())
    })?;
    let cost_of = |column: &GridColumn| {
        let is_its_cost =
            |rest: &str| USD.contains(&rest.trim_start_matches([' ', '_', '-', '.']).to_lowercase().as_str());
        columns
            .iter()
            .find(|other| other.title.strip_prefix(&column.title).is_some_and(is_its_cost))
            .map(|other| other.index)
    };
    let costs: Vec<_> = columns.iter().map(cost_of).collect();
    let (read, ignored): (Vec<_>, Vec<_>) = columns
        .iter()
        .zip(&costs)
        .filter(|(column, _)| !costs.contains(&Some(column.index)))
        .partition(|(column, _)| column.outcomes > 0);
    if read.is_empty() {
        bail!(
            "no header row was found. Start the table with the columns bug,tool,outcome, or give each tool a column of True and False."
        );
    }
    let mut seen = RowsSeen::default();
    sheet::read_mapped(sheet, &[rows], |row| {
        let name = if rows == BUG { bug_of(&row) } else { row.text(TOOL).into() };
        seen.add(name.clone(), &row)?;
        for &(GridColumn { index, title, .. }, cost) in
            read.iter().filter(|(column, _)| !sheet::is_missing(row.text_at(column.index)))
        {
            let outcome = outcome_in(row.text_at(*index)).map_err(|error| error.within(excerpt(title)))?;
            let usd = cost.map_or(Ok(None), |cost| row.number_at(cost))?;
            let (bug, tool) = if rows == BUG { (&name, title) } else { (title, &name) };
            let bug = importer.named_bug(bug, "")?;
            importer.add("", bug, tool, Attempt { usd, ..outcome.into() }.into())?;
        }
        Ok(())
    })?;
    for (column, _) in ignored {
        importer.note(format!("The column \"{}\" is ignored, because it holds no outcomes.", excerpt(&column.title)));
    }
    Ok(())
}

impl History {
    /// A warning that lists what [`Self::to_csv`] would leave out of this history. `None` if nothing would be lost.
    pub fn lost_in_csv(&self) -> Option<String> {
        let counts = [
            ("the features of ", self.bugs.iter().filter(|(_, bug)| bug.features.is_some()).count(), "bug"),
            ("the paths of ", self.attempts.iter().filter(|(_, attempt)| attempt.patch.is_some()).count(), "patch"),
            ("", self.tools.iter().count(), "tool description"),
            ("", self.patterns.iter().count(), "pattern"),
            ("the tallies of ", self.tallies.iter().count(), "study"),
            ("the settings of ", self.origins.iter().count(), "study"),
        ];
        let lost = counts.iter().filter(|(_, count, _)| *count > 0);
        let lost: Vec<_> = lost.map(|(start, count, noun)| format!("{start}{}", counted(*count, noun))).collect();
        (!lost.is_empty()).then(|| {
            format!(
                "CSV holds only the attempts. It leaves out {}. For a backup, export Fixpick's JSON.",
                lost.join(", ")
            )
        })
    }

    /// Exports the attempts as CSV. Only the JSON format can hold features, tool descriptions and tallies.
    pub fn to_csv(&self) -> String {
        let amount = |amount: Option<f64>| amount.map(|amount| amount.to_string()).unwrap_or_default();
        let count = |count: Option<u64>| count.map(|count| count.to_string()).unwrap_or_default();
        let width = if self.has_seeds_or_details() { COLUMNS.len() } else { USUAL_COLUMNS };
        let rows = self.attempts.iter().map(|(key, attempt)| {
            let (bug, tool, origin) = (key.bug.clone(), key.tool.clone(), key.study().to_string());
            let name = self.bugs.get(&bug).and_then(|bug| bug.name.clone()).unwrap_or_default();
            let Details { reason, input_tokens, output_tokens } = self.details(key).cloned().unwrap_or_default();
            let mut cells = vec![
                bug,
                tool,
                attempt.outcome.to_string(),
                amount(attempt.seconds),
                amount(attempt.usd),
                origin,
                name,
            ];
            cells.extend([key.seed().unwrap_or_default().into(), reason, count(input_tokens), count(output_tokens)]);
            cells.truncate(width);
            cells
        });
        sheet::write(&COLUMNS.map(|column| column[0])[..width], rows)
    }
}
