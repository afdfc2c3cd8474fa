//! Reads a model's answer as changes to the main sources.
//!
//! The Markdown is split into code blocks. Each complete method, diff or run of loose lines in them becomes a
//! [`Suggestion`], with one variant for each way to interpret it. Suggestions are then combined into readings, which
//! are interpretations of the whole answer.
//!
//! [`Suggestion`]: suggestion::Suggestion

mod additions;
mod alignment;
mod code;
mod declarations;
mod diffs;
mod fragments;
mod hunks;
mod layout;
mod markdown;
mod members;
mod omissions;
mod prose;
mod readings;
mod soundness;
mod sources;
mod suggestion;

pub use markdown::after_reasoning;
use markdown::{Block, MOST_BLOCKS};
use sources::Sources;
use suggestion::{Collected, FileEdit, NoChange};

use super::focus::Focus;
use super::question::Question;
use crate::change::Change;
use crate::error::{Error, Result, bail};
use crate::limits;
use crate::suggest::{Caution, cautions};

const MOST_SUGGESTIONS: usize = 60;

/// One interpretation of an answer, as a change to the project. The changed files have no new syntax errors.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    pub change: Change,
    pub cautions: Vec<Caution>,
}

impl Question<'_> {
    /// Returns the changes that an answer may mean, the likeliest first. If there is none, the error says why.
    /// `bytes_of` returns a file's original bytes by its name, so that its encoding is preserved.
    pub fn read_answer(&self, answer: &str, bytes_of: &dyn Fn(&str) -> Option<Vec<u8>>) -> Result<Vec<Reading>> {
        limits::ANSWER.check(answer.len() as u64)?;
        let Some(answer) = after_reasoning(answer) else { bail!("the answer is cut off before its reasoning ends") };
        let focus = Focus::of(self)?;
        let (sources, mut problem) = (Sources::new(self.files, focus.pieces()), NoChange::NoCode);
        // Code within a sentence counts only if no block holds a change.
        for blocks in [markdown::blocks(answer), markdown::inline_blocks(answer)] {
            match readings_of(&blocks, &sources) {
                Ok(readings) => return readings.iter().map(|edits| self.reading(edits, &sources, bytes_of)).collect(),
                Err(why) if problem == NoChange::NoCode => problem = why,
                Err(_) => {}
            }
        }
        Err(Error::new(problem.to_string()))
    }

    fn reading(
        &self,
        edits: &[FileEdit],
        sources: &Sources,
        bytes_of: &dyn Fn(&str) -> Option<Vec<u8>>,
    ) -> Result<Reading> {
        let mut reading = Reading { change: Change::default(), cautions: Vec::new() };
        for (file, edit) in sources.joined(edits).unwrap_or_default() {
            let (name, text) = (&self.files[file].name, sources.text(file));
            let old = bytes_of(name).unwrap_or_else(|| text.into());
            let new = edit.applied_to_bytes(&old)?;
            reading.change.set(name, Some(old), Some(new));
            reading.cautions.extend(cautions(text, &edit.applied_to(text), self.failures, self.files));
        }
        reading.cautions.sort();
        reading.cautions.dedup();
        Ok(reading)
    }
}

fn readings_of(blocks: &[Block], sources: &Sources) -> Result<Vec<Vec<FileEdit>>, NoChange> {
    let (mut collected, mut quote) = (Collected::default(), None);
    for block in blocks {
        if collected.suggestions.len() > MOST_SUGGESTIONS {
            return Err(NoChange::TooManyChanges);
        }
        if hunks::is_diff(&block.code) {
            diffs::read(block, sources, &mut collected);
            continue;
        }
        let loose_lines = declarations::read(block, sources, &mut collected);
        if loose_lines.is_empty() {
            quote = None;
        }
        for lines in loose_lines.into_iter().take(MOST_BLOCKS) {
            quote = fragments::read(lines, quote.take(), block, sources, &mut collected);
        }
    }
    if collected.suggestions.len() > MOST_SUGGESTIONS {
        return Err(NoChange::TooManyChanges);
    }
    readings::combined(collected, sources)
}
