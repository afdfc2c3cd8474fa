//! Attempts as CSV: bug, tool and outcome, and optionally origin, seconds and usd.

use super::import::Importer;
use super::{Attempt, History};
use crate::Result;
use crate::sheet::{self, Column};

pub(super) const BUG: Column = &["bug", "bug_id", "bugid", "bug_name"];
const TOOL: Column = &["tool", "tool_name", "model"];
const OUTCOME: Column = &["outcome", "result", "repair_result"];
const SECONDS: Column = &["seconds", "time", "time_(s)", "time_(seconds)", "duration", "duration_(s)"];
const USD: Column = &["usd", "cost", "cost_usd", "cost_($)", "cost_(usd)", "dollars"];
const ORIGIN: Column = &["origin"];
const NAME: Column = &["name"];

pub(super) fn read(csv: &str, importer: &mut Importer) -> Result<()> {
    let mut ignored = None;
    sheet::read(csv, &[BUG, TOOL, OUTCOME], |row| {
        ignored.get_or_insert_with(|| row.columns_besides(&[BUG, TOOL, OUTCOME, SECONDS, USD, ORIGIN, NAME]));
        let attempt = Attempt {
            seconds: row.number(SECONDS)?,
            usd: row.number(USD)?,
            ..Attempt::from(row.text(OUTCOME).parse::<super::Outcome>()?)
        };
        let bug = importer.named_bug(row.text(BUG), row.text(NAME))?;
        importer.add(Some(row.text(ORIGIN)), bug, row.text(TOOL), attempt)
    })?;
    for column in ignored.unwrap_or_default() {
        importer.note(format!(
            "The column \"{column}\" is ignored. Those that are read are bug, tool, outcome, seconds, usd, origin and name."
        ));
    }
    Ok(())
}

impl History {
    /// The attempts alone. Features, tools and tallies need the JSON form.
    pub fn to_csv(&self) -> String {
        let amount = |amount: Option<f64>| amount.map(|amount| amount.to_string()).unwrap_or_default();
        let rows = self.attempts.iter().map(|(key, attempt)| {
            let (bug, tool, origin) = (key.bug.clone(), key.tool.clone(), key.origin.clone());
            let name = self.bugs.get(&bug).and_then(|bug| bug.name.clone()).unwrap_or_default();
            vec![bug, tool, attempt.outcome.to_string(), amount(attempt.seconds), amount(attempt.usd), origin, name]
        });
        sheet::write(&["bug", "tool", "outcome", "seconds", "usd", "origin", "name"], rows)
    }
}
