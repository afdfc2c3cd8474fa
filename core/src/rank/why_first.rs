//! Explains in plain words why P-EPR ranks a tool first.

use super::{RankedTool, Ranking, THIN_EVIDENCE};
use crate::failure::simple_name;
use crate::features::{Bug, kind_in_words};
use crate::history::Count;
use crate::text::counted;

impl Ranking {
    /// Explains why the top tool is first. `None` if no tool scores above 0.
    pub fn why_first(&self, bug: &Bug) -> Option<String> {
        let first = self.tools.first().filter(|first| first.score > 0.0)?;
        let place = if first.is_tied { "shares the first place" } else { "is first" };
        let bonus = if first.parts()[2] > 0.0 { " One of its repair patterns fits, which adds a bonus." } else { "" };
        let doubt = if first.overall.total() < THIN_EVIDENCE { " That is too few bugs to rely on." } else { "" };
        Some(format!("{} {place}: it fixed {}.{doubt}{bonus}", first.name, self.records_of(first, bug).join(", and ")))
    }

    /// Describes the tool's past results for the faulty line that adds most to its score.
    fn records_of(&self, tool: &RankedTool, bug: &Bug) -> Vec<String> {
        let lines = tool.lines.iter().zip(bug.lines());
        let Some((score, line)) = lines.max_by(|a, b| a.0.total().total_cmp(&b.0.total())) else { return Vec::new() };
        let record = |count: Option<Count>, what: Option<String>| {
            let count = count.filter(|count| count.total() > 0)?;
            Some(format!("{} of {} {}", count.fixed, counted(count.total() as usize, "past bug"), what?))
        };
        let kind = line.kind.as_deref().map(|kind| format!("on the same kind of line ({})", kind_in_words(kind)));
        let error = self.error.as_deref().map(|error| format!("with the same error ({})", simple_name(error)));
        let mut records: Vec<_> =
            [record(score.kind_count, kind), record(score.error_count, error)].into_iter().flatten().collect();
        if records.is_empty() {
            records.push("no past bug like this one".into());
        }
        records
    }
}
