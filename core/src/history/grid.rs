//! The form in which published histories are built in. It packs to a third of their JSON, and the page holds it.
//!
//! The first line is a history file without attempts. Each other line is an origin, a tool and a cell for each bug,
//! in the bugs' order: `-` for no attempt, or else the outcome's first letter and any seconds.

use super::table::Stamped;
use super::{Attempt, AttemptKey, History, Outcome};

pub(super) fn read(grid: &str) -> Option<History> {
    let mut lines = grid.lines();
    let mut history = History::from_json(lines.next()?).ok()?;
    let mut attempts = Vec::new();
    for line in lines {
        let (origin, rest) = line.split_once('\t')?;
        let (tool, cells) = rest.split_once('\t')?;
        for ((bug, _), cell) in history.bugs.iter().zip(cells.split(' ')) {
            let (outcome, seconds) = match cell.split_at_checked(1)? {
                ("-", _) => continue,
                ("c", seconds) => (Outcome::Correct, seconds),
                ("o", seconds) => (Outcome::Overfit, seconds),
                ("p", seconds) => (Outcome::Plausible, seconds),
                ("f", seconds) => (Outcome::Failed, seconds),
                _ => return None,
            };
            let key = AttemptKey { origin: origin.into(), bug: bug.clone(), tool: tool.into() };
            let value = Some(Attempt { seconds: seconds.parse().ok(), ..outcome.into() });
            attempts.push((key, Stamped { at: 0, value, details: None }));
        }
    }
    history.attempts.rows = attempts.into_iter().collect();
    Some(history)
}
