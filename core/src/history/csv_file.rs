//! Attempts as CSV: bug, tool and outcome, and optionally origin, seed, costs and a reason.

use super::importer::Importer;
use super::{Attempt, Details, History, OwnRun};
use crate::sheet::Column;
use crate::{Result, sheet};

pub(super) const BUG: Column = &["bug", "bug_id", "bugid", "bug_name"];
const TOOL: Column = &["tool", "tool_name", "model"];
const OUTCOME: Column = &["outcome", "result", "repair_result"];
const SECONDS: Column = &["seconds", "time", "time_(s)", "time_(seconds)", "duration", "duration_(s)"];
const USD: Column = &["usd", "cost", "cost_usd", "cost_($)", "cost_(usd)", "dollars"];
const ORIGIN: Column = &["origin"];
const NAME: Column = &["name"];
const SEED: Column = &["seed", "random_seed", "repetition", "trial"];
const REASON: Column = &["reason"];
const INPUT_TOKENS: Column = &["input_tokens", "prompt_tokens"];
const OUTPUT_TOKENS: Column = &["output_tokens", "completion_tokens"];
/// In the order in which they are written.
const COLUMNS: [Column; 11] =
    [BUG, TOOL, OUTCOME, SECONDS, USD, ORIGIN, NAME, SEED, REASON, INPUT_TOKENS, OUTPUT_TOKENS];
/// The later ones are written only if an attempt has something for them.
const USUAL_COLUMNS: usize = 7;

pub(super) fn read(csv: &str, importer: &mut Importer) -> Result<()> {
    let mut ignored = None;
    sheet::read(csv, &[BUG, TOOL, OUTCOME], |row| {
        ignored.get_or_insert_with(|| row.notes_on_other_columns(&COLUMNS));
        let attempt = Attempt {
            seconds: row.number(SECONDS)?,
            usd: row.number(USD)?,
            ..Attempt::from(row.text(OUTCOME).parse::<super::Outcome>()?)
        };
        let bug = importer.named_bug(row.text(BUG), row.text(NAME))?;
        let tokens = |column| row.number(column).map(|count| count.map(|count| count as u64));
        let (input_tokens, output_tokens) = (tokens(INPUT_TOKENS)?, tokens(OUTPUT_TOKENS)?);
        let details = Details { reason: row.text(REASON).into(), input_tokens, output_tokens };
        let seed = Some(row.text(SEED).to_string()).filter(|seed| !seed.is_empty());
        importer.add(row.text(ORIGIN), bug, row.text(TOOL), OwnRun { attempt, seed, details })
    })?;
    ignored.into_iter().flatten().for_each(|note| importer.note(note));
    Ok(())
}

impl History {
    /// The attempts alone. Features, tools and tallies need the JSON form.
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
