//! Previews what an import would add, change or delete, before it is merged into a history.

use serde::{Deserialize, Serialize};

use super::{AttemptKey, History, Outcome};
use crate::text::counted;

/// The changes that a merge would make. Scripts rely on its JSON keys.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Preview {
    pub added: usize,
    pub duplicates: usize,
    /// The number of incoming attempts that were deleted in this history, and stay deleted.
    pub deleted_here: usize,
    /// The number of attempts that the incoming history has deleted, and that the merge deletes here too.
    pub deleted_there: usize,
    pub conflicts: Vec<Conflict>,
    /// The number of tool descriptions that are new or changed.
    pub tools: usize,
    /// The number of tools whose tallies are new or changed.
    pub tallies: usize,
    /// The number of attempts that keep their outcome but get a different time or cost.
    pub corrected: usize,
    /// The number of patterns that are new or changed.
    pub patterns: usize,
    /// Whether overwriting, in which the imported files win every conflict, could give a different result.
    #[serde(skip)]
    pub keeps_ours: bool,
    /// Sentences that tell the user what is replaced, kept or ignored.
    pub notes: Vec<String>,
}

/// Two different outcomes for the same attempt, and which of them a merge keeps.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Conflict {
    pub key: AttemptKey,
    pub kept: Outcome,
    pub dropped: Outcome,
    /// Whether the kept outcome is the one already in the history. `None` if both come from the imported files.
    pub keeps_yours: Option<bool>,
}

impl std::fmt::Display for Conflict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { key: AttemptKey { tool, bug, .. }, kept, dropped, keeps_yours } = self;
        match keeps_yours {
            None => write!(f, "{tool} on {bug} is both {kept} and {dropped}; {kept} wins"),
            Some(true) => write!(f, "{tool} on {bug} is {dropped} in the file and {kept} in your history; yours stays"),
            Some(false) => {
                write!(f, "{tool} on {bug} is {kept} in the file and {dropped} in your history; the file's wins")
            }
        }
    }
}

impl std::fmt::Display for Preview {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Preview { added, duplicates, deleted_here, deleted_there, ref conflicts, tools, tallies, .. } = *self;
        write!(
            f,
            "{}, {duplicates} already here, {}",
            counted(added, "new attempt"),
            counted(conflicts.len(), "conflict")
        )?;
        let others = [
            (self.corrected, format!("{} with a corrected time or cost", self.corrected)),
            (deleted_here, format!("{deleted_here} skipped because you deleted them")),
            (deleted_there, format!("{deleted_there} removed because the files mark them as deleted")),
            (tools, counted(tools, "tool description")),
            (self.patterns, counted(self.patterns, "pattern")),
            (tallies, format!("tallies for {}", counted(tallies, "tool"))),
        ];
        for (count, words) in others {
            if count > 0 {
                write!(f, ", {words}")?;
            }
        }
        f.write_str(".")
    }
}

impl History {
    /// Previews [`Self::merge`], or [`Self::overwrite`] if `overwrites` is set.
    pub fn preview(&self, incoming: &Self, overwrites: bool) -> Preview {
        let mut preview = self.preview_attempts(incoming, overwrites);
        let tools = self.tools.arrivals(&incoming.tools, overwrites);
        let patterns = self.patterns.arrivals(&incoming.patterns, overwrites);
        (preview.tools, preview.patterns) = (tools.taken, patterns.taken);
        for (what, arrivals) in [("tool description", tools), ("pattern", patterns)] {
            preview.keeps_ours |= !arrivals.refused.is_empty();
            let fates = [
                ("The files replace your", arrivals.replaced),
                ("The files delete your", arrivals.deleted),
                ("You changed it later, so the files do not replace your", arrivals.refused),
            ];
            for (fate, names) in fates {
                preview.notes.extend(names.iter().map(|name| format!("{fate} {what} {name}.")));
            }
        }
        for (origin, tallies) in incoming.tallies.iter() {
            let ours = self.tallies.get(origin);
            preview.tallies +=
                tallies.iter().filter(|(tool, tally)| ours.and_then(|ours| ours.get(*tool)) != Some(tally)).count();
        }
        preview
    }

    fn preview_attempts(&self, incoming: &Self, overwrites: bool) -> Preview {
        let (mut counts, mut corrected, mut outdated) = (Preview::default(), 0, 0);
        for (key, theirs) in &incoming.attempts.rows {
            let ours = self.attempts.rows.get(key);
            let ours_wins = ours.is_some_and(|ours| ours > theirs) && !(overwrites && theirs.value.is_some());
            match (ours.and_then(|ours| ours.value.as_ref()), &theirs.value) {
                (None, None) => {}
                (None, Some(_)) if ours_wins => counts.deleted_here += 1,
                (None, Some(_)) => counts.added += 1,
                (Some(_), None) => counts.deleted_there += usize::from(!ours_wins),
                (Some(ours), Some(theirs)) if ours.outcome != theirs.outcome => {
                    let (kept, dropped) = if ours_wins { (ours, theirs) } else { (theirs, ours) };
                    counts.conflicts.push(Conflict {
                        key: key.clone(),
                        kept: kept.outcome,
                        dropped: dropped.outcome,
                        keeps_yours: Some(ours_wins),
                    });
                }
                (Some(ours), Some(theirs)) if (ours.seconds, ours.usd) == (theirs.seconds, theirs.usd) => {
                    counts.duplicates += 1
                }
                (Some(_), Some(_)) if ours_wins => outdated += 1,
                (Some(_), Some(_)) => corrected += 1,
            }
        }
        let mut notes = Vec::new();
        if outdated > 0 {
            let attempts = counted(outdated, "attempt");
            notes.push(format!(
                "The files give a different time or cost for {attempts}. Yours is newer, so it is kept."
            ));
        }
        let keeps_ours = outdated + counts.deleted_here + counts.conflicts.len() > 0;
        Preview { corrected, keeps_ours, notes, ..counts }
    }
}
