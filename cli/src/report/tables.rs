//! Formats suspicious lines as text tables.

use fixpick_core::locate::Location;
use fixpick_engine::Suspect;

use super::words::cut_to;
use crate::output;

const LONGEST_CODE: usize = 70;

/// The first `most` lines.
pub fn first(suspects: &[Suspect], most: usize) -> &[Suspect] {
    &suspects[..suspects.len().min(most)]
}

/// A table of suspicious lines, with how many failing and passing tests run each.
pub fn table(suspects: &[Suspect]) -> String {
    let rows = suspects.iter().zip(1..).map(|(suspect, number)| {
        let Location { file, line, score, .. } = &suspect.place;
        let mark = if suspect.changed { " (changed)" } else { "" };
        let start = [number.to_string(), format!("{file}:{line}{mark}"), format!("{score:.3}")];
        let counts = [suspect.failing_tests, suspect.passing_tests];
        let counts = counts.map(|count| count.map_or("-".into(), |count| count.to_string()));
        start.into_iter().chain(counts).chain([cut_to(LONGEST_CODE, &suspect.code)]).collect()
    });
    output::table_text(&[">#", "Line", ">Score", ">Failing", ">Passing", "Code"], rows)
}

/// A table of suspicious lines that shows how much each kind of evidence (execution, structure and meaning) contributes
/// to a line's score. `baseline` is the heading of the column with the baseline formula's score.
pub fn table_with_shares(suspects: &[Suspect], baseline: &str) -> String {
    let rows = suspects.iter().zip(1..).map(|(suspect, number)| {
        let line = &suspect.place;
        let start = [number.to_string(), format!("{}:{}", line.file, line.line), format!("{:.3}", line.score)];
        let shares = line.shares.map(|share| format!("{:.0}%", share * 100.0));
        start
            .into_iter()
            .chain(shares)
            .chain([format!("{:.3}", line.baseline), cut_to(LONGEST_CODE, &suspect.code)])
            .collect()
    });
    output::table_text(&[">#", "Line", ">Score", ">Execution", ">Structure", ">Meaning", baseline, "Code"], rows)
}
