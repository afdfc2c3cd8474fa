//! Reads the compact format of the built-in histories.
//! It compresses to a third of the size of their JSON, which matters because the web page embeds it.
//!
//! The first line is a JSON history without attempts. Each other line has an origin, a tool and one cell for each bug,
//! in the order of the bugs. A cell is `-` for no attempt, or else the outcome's first letter and optional seconds.

use std::str::Split;

use super::table::Stamped;
use super::{Attempt, AttemptKey, History, Outcome};

struct GridLine<'a> {
    origin: &'a str,
    tool: &'a str,
    cells: Split<'a, char>,
}

pub(super) fn read(grid: &str) -> Option<History> {
    let (json, lines) = grid.split_once('\n')?;
    let mut history = History::from_json(json).ok()?;
    let mut lines = lines.lines().map(read_line).collect::<Option<Vec<_>>>()?;
    let mut attempts = Vec::new();
    // Reading column by column yields the keys in sorted order, so the map is cheap to build.
    for study in lines.chunk_by_mut(|a, b| a.origin == b.origin) {
        for (bug, _) in history.bugs.iter() {
            for line in study.iter_mut() {
                let cell = line.cells.next()?;
                if cell != "-" {
                    let key = AttemptKey { origin: line.origin.into(), bug: bug.clone(), tool: line.tool.into() };
                    attempts.push((key, Stamped { at: 0, value: Some(read_cell(cell)?), details: None }));
                }
            }
        }
    }
    history.attempts.rows = attempts.into_iter().collect();
    Some(history)
}

fn read_line(line: &str) -> Option<GridLine<'_>> {
    let (origin, rest) = line.split_once('\t')?;
    let (tool, cells) = rest.split_once('\t')?;
    Some(GridLine { origin, tool, cells: cells.split(' ') })
}

fn read_cell(cell: &str) -> Option<Attempt> {
    let (letter, seconds) = cell.split_at_checked(1)?;
    let outcome = match letter {
        "c" => Outcome::Correct,
        "o" => Outcome::Overfit,
        "p" => Outcome::Plausible,
        "f" => Outcome::Failed,
        _ => return None,
    };
    Some(Attempt { seconds: seconds.parse().ok(), ..outcome.into() })
}
