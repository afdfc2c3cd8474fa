//! What a merge would do, told before it is done.

use serde::{Deserialize, Serialize};

use super::{AttemptKey, History, Outcome};
use crate::text::counted;

/// What a merge would do. Its JSON keys are a contract.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Preview {
    pub added: usize,
    pub duplicates: usize,
    /// Attempts that were deleted here, and stay deleted.
    pub deleted_here: usize,
    /// Attempts that were deleted in the other history, and go here too.
    pub deleted_there: usize,
    pub conflicts: Vec<Conflict>,
    /// Tool descriptions and tools' tallies that are new or differ.
    pub tools: usize,
    pub tallies: usize,
    /// Attempts that keep their outcome, and get another time or cost.
    pub corrected: usize,
    /// Patterns that are new or differ.
    pub patterns: usize,
    /// Whether letting the files win would give another result.
    #[serde(skip)]
    pub keeps_ours: bool,
    /// What is replaced, kept or ignored, in words.
    pub notes: Vec<String>,
}

/// Two outcomes for one attempt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Conflict {
    pub key: AttemptKey,
    pub kept: Outcome,
    pub dropped: Outcome,
    /// Whether the outcome that is kept is the history's, and not the file's. `None` if both are from the files.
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
            (deleted_here, format!("{deleted_here} deleted here and staying so")),
            (deleted_there, format!("{deleted_there} deleted there and going here too")),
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
    /// What [`Self::merge`] would do, or with `overwrites`, [`Self::overwrite`].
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
                "The files give another time or cost for {attempts}. Yours is the later one, and stays."
            ));
        }
        let keeps_ours = outdated + counts.deleted_here + counts.conflicts.len() > 0;
        Preview { corrected, keeps_ours, notes, ..counts }
    }
}
