//! Renames, removes and summarizes the studies in a history. In stored files, an attempt's study is called its origin.

use std::collections::BTreeSet;

use super::attempt::with_seed;
use super::{AttemptKey, History, OWN_RUNS, built_in, names};
use crate::error::{Result, bail};
use crate::text::counted;

/// The origins that Fixpick gives when the user names none.
const UNNAMED: [&str; 4] = [OWN_RUNS, "import", "study", "toolranker"];

/// Whether an origin is empty or one of Fixpick's defaults, and so not a real study name.
pub(super) fn is_unnamed(origin: &str) -> bool {
    origin.is_empty() || UNNAMED.contains(&origin)
}

/// Fails if a study name is invalid, or is reserved for a built-in study or for the user's own outcomes.
pub fn check_study_name(name: &str) -> Result<()> {
    let name = names::checked("study", name)?.to_lowercase();
    if built_in(&name).is_some() || name == OWN_RUNS || name == "my outcomes" {
        bail!("{name} is the name of a built-in study, or of your own outcomes. Choose another name.");
    }
    if name.contains("; seed ") {
        bail!("a study's name cannot hold \"; seed \", which marks a repetition. Choose another name.");
    }
    Ok(())
}

impl History {
    /// Removes a study's attempts, tallies and settings.
    /// They are marked as deleted, so that merging also removes them from the copies in other browser tabs.
    pub fn remove_study(&mut self, name: &str, now: u64) {
        let keys: Vec<_> =
            self.attempts.iter().map(|(key, _)| key).filter(|key| key.study() == name).cloned().collect();
        keys.into_iter().for_each(|key| self.attempts.set(key, None, now));
        if self.tallies.get(name).is_some() {
            self.tallies.set(name.into(), None, now);
        }
        if self.origins.get(name).is_some() {
            self.origins.set(name.into(), None, now);
        }
    }

    pub fn rename_study(&mut self, old: &str, new: &str, now: u64) -> Result<()> {
        let new = new.trim();
        check_study_name(new)?;
        if self.attempts_by_origin().contains_key(new) {
            bail!("you have a study called {new} already. Choose another name.");
        }
        let rows = self.attempts.rows.iter().filter(|(key, row)| key.study() == old && row.value.is_some());
        for (key, row) in rows.map(|(key, row)| (key.clone(), row.clone())).collect::<Vec<_>>() {
            let key = AttemptKey { origin: with_seed(new, key.seed()), ..key };
            self.attempts.set_with_details(key, row.value, row.details, now);
        }
        if let Some(tallies) = self.tallies.get(old).cloned() {
            self.tallies.set(new.into(), Some(tallies), now);
        }
        if let Some(settings) = self.origins.get(old).cloned() {
            self.origins.set(new.into(), Some(settings), now);
        }
        self.remove_study(old, now);
        Ok(())
    }

    /// Each origin with what it holds, such as "12 attempts" or "tallies for 21 tools".
    pub fn origin_sizes(&self) -> Vec<(&str, String)> {
        let size = |(origin, attempts): (_, usize)| {
            let mut parts = Vec::new();
            if attempts > 0 {
                parts.push(counted(attempts, "attempt"));
            }
            if let Some(tallies) = self.tallies.get(origin) {
                parts.push(format!("tallies for {}", counted(tallies.len(), "tool")));
            }
            (origin, parts.join(" and "))
        };
        self.attempts_by_origin().into_iter().map(size).collect()
    }

    /// A summary of the history's contents, such as "12 attempts, 1 pattern". `None` if the history is empty.
    pub fn contents(&self) -> Option<String> {
        let tallied: BTreeSet<_> = self.tallies.iter().flat_map(|(_, tallies)| tallies.keys()).collect();
        let counts = [
            ("", self.attempts.iter().count(), "attempt"),
            ("", self.tools.iter().count(), "tool description"),
            ("", self.patterns.iter().count(), "pattern"),
            ("tallies for ", tallied.len(), "tool"),
        ];
        let held = counts.iter().filter(|(_, count, _)| *count > 0);
        let parts: Vec<_> = held.map(|(start, count, noun)| format!("{start}{}", counted(*count, noun))).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    /// Describes what would be lost if `other` replaced this history, or returns `None` if nothing would.
    /// `may_go` names an origin that is meant to be replaced, so its attempts do not count as lost.
    pub fn lost_in(&self, other: &Self, may_go: Option<&str>) -> Option<String> {
        let mut both = other.clone();
        both.merge_keeping_judgements(self.clone());
        let mut lost = Self::default();
        for (key, attempt) in both.attempts.iter().filter(|(key, _)| Some(key.study()) != may_go) {
            let features = |history: &Self| history.bugs.get(&key.bug).is_some_and(|bug| bug.features.is_some());
            if other.attempts.get(key) != Some(attempt) || (features(self) && !features(other)) {
                lost.attempts.join_undated(key.clone(), attempt.clone());
            }
        }
        lost.tools = both.tools.values_missing_from(&other.tools);
        // Tool descriptions that came with a study have no timestamp, and may be replaced along with it.
        lost.tools.rows.retain(|_, row| may_go.is_none() || row.at > 0);
        lost.patterns = both.patterns.values_missing_from(&other.patterns);
        lost.tallies = both.tallies.values_missing_from(&other.tallies);
        lost.contents()
    }

    /// Renames the origins and tools throughout the history, using the two mapping functions.
    pub(super) fn rename_keys(
        &mut self,
        mut origin_of: impl FnMut(&str) -> String,
        mut tool_of: impl FnMut(&str) -> String,
    ) {
        self.attempts.rekey(|key| AttemptKey {
            origin: with_seed(&origin_of(key.study()), key.seed()),
            bug: key.bug.clone(),
            tool: tool_of(&key.tool),
        });
        self.origins.rekey(|origin| origin_of(origin));
        self.tallies.rekey(|origin| origin_of(origin));
        self.tools.rekey(|tool| tool_of(tool));
        for tallies in self.tallies.rows.values_mut().filter_map(|row| row.value.as_mut()) {
            *tallies = std::mem::take(tallies).into_iter().map(|(tool, tally)| (tool_of(&tool), tally)).collect();
        }
    }
}
