//! Formats the result of each repair tool's attempt for `run` and `repair`, as a table row or as JSON.

use fixpick_core::history::{Attempt, Details, Outcome};
use fixpick_engine::{TestName, Trial, Verdict};
use serde::Serialize;

use crate::output;

/// The result of one tool's attempt on the bug. Its JSON keys are a stable interface: do not rename them.
#[derive(Serialize)]
pub struct AttemptRow {
    tool: String,
    outcome: Outcome,
    seconds: Option<f64>,
    usd: Option<f64>,
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
    patch: Option<String>,
    note: String,
    /// Why the tool's patch fails the tests or does not compile. For an earlier run, this comes from the history.
    reason: String,
    /// The verdict on the tool's patch. `None` if it gave no patch, or if the row is from an earlier run.
    verdict: Option<Verdict>,
    flaky: Vec<TestName>,
    #[serde(skip)]
    shown_outcome: String,
}

impl AttemptRow {
    /// The row for an attempt that an earlier run recorded in the history.
    pub fn earlier(tool: &str, attempt: &Attempt, details: &Details) -> Self {
        let Attempt { outcome, seconds, usd, patch } = attempt.clone();
        let Details { reason, input_tokens, output_tokens, .. } = details.clone();
        Self {
            tool: tool.into(),
            note: "from an earlier run".into(),
            shown_outcome: outcome.to_string(),
            verdict: None,
            flaky: Vec::new(),
            outcome,
            seconds,
            usd,
            input_tokens,
            output_tokens,
            patch,
            reason,
        }
    }

    /// The row for an attempt that was made in this run.
    pub fn of(trial: &Trial) -> Self {
        Self {
            note: trial.note.clone(),
            reason: trial.reason.clone(),
            verdict: trial.verdict,
            flaky: trial.flaky.clone(),
            shown_outcome: outcome_word(trial),
            ..Self::earlier(&trial.tool, &trial.attempt, &trial.details)
        }
    }

    /// The attempt's cost in dollars and tokens, as text. Empty if neither is known.
    pub fn cost(&self) -> String {
        let tokens =
            self.input_tokens.zip(self.output_tokens).map(|(input, output)| format!("{input} tokens in, {output} out"));
        let parts = [self.usd.filter(|usd| *usd > 0.0).map(|usd| format!("${usd:.4}")), tokens];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

/// The outcome to display. An inconclusive attempt shows as "not recorded", because no history stores it.
pub fn outcome_word(trial: &Trial) -> String {
    if trial.verdict == Some(Verdict::Inconclusive) { "not recorded".into() } else { trial.attempt.outcome.to_string() }
}

pub fn table(rows: &[AttemptRow]) -> String {
    let cells = |row: &AttemptRow| {
        let note = row.note.lines().next().unwrap_or_default();
        let note = if row.reason.is_empty() { note.into() } else { format!("{note} ({})", row.reason) };
        let seconds = format!("{:.1}", row.seconds.unwrap_or(0.0));
        vec![
            row.tool.clone(),
            row.shown_outcome.clone(),
            seconds,
            note,
            row.cost(),
            row.patch.clone().unwrap_or_default(),
        ]
    };
    output::table_text(&["Tool", "Outcome", ">Seconds", "Note", "Cost", "Patch"], rows.iter().map(cells))
}
