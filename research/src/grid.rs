//! Writes a history in the compact grid format that `core/src/history/grid.rs` reads.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use fixpick_core::history::{Attempt, AttemptKey, History, Outcome};

pub fn write(history: &History) -> Result<String> {
    let mut bare = history.clone();
    bare.attempts = Default::default();
    let mut grid = bare.to_json();
    for (key, Attempt { outcome, usd, patch, .. }) in history.attempts.iter() {
        let fits = *outcome != Outcome::Crashed && usd.is_none() && patch.is_none() && history.bugs.knows(&key.bug);
        ensure!(fits, "a grid cannot hold the attempt {key:?}");
    }
    for (origin, tool) in history.attempts.iter().map(|(key, _)| (&key.origin, &key.tool)).collect::<BTreeSet<_>>() {
        let cell = |bug: &String| {
            let key = AttemptKey { origin: origin.clone(), bug: bug.clone(), tool: tool.clone() };
            let Some(Attempt { outcome, seconds, .. }) = history.attempts.get(&key) else { return "-".to_string() };
            format!("{}{}", &outcome.to_string()[..1], seconds.map(|seconds| seconds.to_string()).unwrap_or_default())
        };
        grid += &format!(
            "{origin}\t{tool}\t{}\n",
            history.bugs.iter().map(|(bug, _)| cell(bug)).collect::<Vec<_>>().join(" ")
        );
    }
    Ok(grid)
}

#[test]
fn the_built_in_history_is_written_as_it_was_read() {
    let history = fixpick_core::history::built_in("pepr").unwrap();
    assert!(write(&history).unwrap() == include_str!("../../core/data/pepr.grid"));
}
