//! `fixpick history show`: prints each tool's outcome counts, or lists individual attempts.

use anyhow::Result;
use fixpick_core::history::Outcome;
use fixpick_core::history::{self, Attempt, Details};
use serde_json::json;

use super::HistorySelection;
use crate::output;

const COLUMNS: [Outcome; 5] =
    [Outcome::Correct, Outcome::Overfit, Outcome::Plausible, Outcome::Failed, Outcome::Crashed];

/// Show each tool's outcome counts in a history, or list the attempts of one tool or bug
#[derive(clap::Args)]
#[command(after_help = "Example:\n  fixpick history show pepr --bug Chart-1")]
pub struct Arguments {
    #[command(flatten)]
    chosen: HistorySelection,
    /// List this tool's attempts
    #[arg(long)]
    tool: Option<String>,
    /// List the attempts on this bug, given by its name or fingerprint
    #[arg(long)]
    bug: Option<String>,
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let history = arguments.chosen.merged()?;
    let is_listed = |key: &history::AttemptKey| {
        arguments.tool.as_ref().is_none_or(|tool| tool.eq_ignore_ascii_case(&key.tool))
            && arguments.bug.as_ref().is_none_or(|bug| {
                let features = history.bugs.get(&key.bug).and_then(|record| record.features.as_ref());
                let fingerprint = features.map_or("", |features| &features.fingerprint);
                [key.bug.as_str(), history.bug_name(&key.bug), fingerprint]
                    .map(history::bug_id)
                    .contains(&history::bug_id(bug))
            })
    };
    let attempts = || history.attempts.iter().filter(|(key, _)| is_listed(key));
    let mut by_tool: std::collections::BTreeMap<_, _> =
        history.tool_names().into_iter().map(|tool| (tool, [0_usize; 5])).collect();
    for (key, attempt) in history.attempts.iter() {
        let column = COLUMNS.iter().position(|&outcome| outcome == attempt.outcome).expect("each outcome has a column");
        by_tool.entry(&key.tool).or_default()[column] += 1;
    }
    if json {
        let attempts = attempts().map(|(key, Attempt { outcome, seconds, usd, patch })| {
            let Details { reason, input_tokens, output_tokens, .. } = history.details(key).cloned().unwrap_or_default();
            json!({
                "origin": key.study(), "bug": history.bug_name(&key.bug), "tool": key.tool, "seed": key.seed(),
                "outcome": outcome, "seconds": seconds, "usd": usd, "patch": patch, "reason": reason,
                "input_tokens": input_tokens, "output_tokens": output_tokens,
            })
        });
        let tools = by_tool.iter().map(|(tool, [correct, overfit, plausible, failed, crashed])| {
            json!({ "tool": tool, "correct": correct, "overfit": overfit, "plausible": plausible, "failed": failed, "crashed": crashed })
        });
        let origins = history
            .attempts_by_origin()
            .into_iter()
            .map(|(name, count)| json!({ "origin": name, "attempts": count, "settings": history.origins.get(name) }));
        output::json(
            &json!({ "origins": Vec::from_iter(origins), "tools": Vec::from_iter(tools), "attempts": Vec::from_iter(attempts) }),
        );
    } else if arguments.tool.is_some() || arguments.bug.is_some() {
        let rows = attempts().map(|(key, attempt)| {
            let reason = history.details(key).map(|details| details.reason.clone()).unwrap_or_default();
            vec![
                history.bug_name(&key.bug).into(),
                key.tool.clone(),
                attempt.outcome.to_string(),
                key.origin.clone(),
                reason,
            ]
        });
        output::table(&["Bug", "Tool", "Outcome", "Origin", "Reason"], rows);
    } else {
        for (name, held) in history.origin_sizes() {
            let settings = history.origins.get(name).map(ToString::to_string).unwrap_or_default();
            output::line(format!("{name}: {held}. {settings}").trim_end());
        }
        let rows = by_tool.iter().map(|(tool, counts)| {
            [tool.to_string()].into_iter().chain(counts.map(|count| count.to_string())).collect()
        });
        output::line("");
        output::table(&["Tool", ">Correct", ">Overfit", ">Plausible", ">Failed", ">Crashed"], rows);
    }
    Ok(())
}
