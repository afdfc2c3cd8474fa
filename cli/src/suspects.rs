//! Tables of suspicious lines.

use fixpick_core::locate::Location;
use fixpick_engine::Suspect;

use crate::output;

const LONGEST_CODE: usize = 70;

fn short_code(code: &str) -> String {
    match code.char_indices().nth(LONGEST_CODE) {
        Some((end, _)) => format!("{}...", &code[..end]),
        None => code.into(),
    }
}

/// The first `most` lines.
pub fn first(suspects: &[Suspect], most: usize) -> &[Suspect] {
    &suspects[..suspects.len().min(most)]
}

pub fn table(suspects: &[Suspect]) -> String {
    if suspects.is_empty() {
        return "It runs no line of the main sources, so the fault may be in the test, a resource or an annotation."
            .into();
    }
    let rows = suspects.iter().zip(1..).map(|(suspect, number)| {
        let Location { file, line, score, .. } = &suspect.place;
        let mark = if suspect.changed { " (changed)" } else { "" };
        vec![number.to_string(), format!("{file}:{line}{mark}"), format!("{score:.3}"), short_code(&suspect.code)]
    });
    output::table_text(&[">#", "Line", ">Score", "Code"], rows)
}

/// With each stream's share of a line's lead, and the simple baseline's score under this heading.
pub fn table_with_shares(suspects: &[Suspect], baseline: &str) -> String {
    let rows = suspects.iter().zip(1..).map(|(suspect, number)| {
        let line = &suspect.place;
        let start = [number.to_string(), format!("{}:{}", line.file, line.line), format!("{:.3}", line.score)];
        let shares = line.shares.map(|share| format!("{:.0}%", share * 100.0));
        start.into_iter().chain(shares).chain([format!("{:.3}", line.baseline), short_code(&suspect.code)]).collect()
    });
    output::table_text(&[">#", "Line", ">Score", ">Execution", ">Structure", ">Meaning", baseline, "Code"], rows)
}
