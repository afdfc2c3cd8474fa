//! The [`History`] type, and the operations that edit, merge, revert and search it.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::attempt::check_amount;
use super::{Attempt, AttemptKey, BugRecord, CustomPattern, Details, Origin, Table, Tally, Tool, names};
use crate::error::{Result, bail};
use crate::features::Bug;
use crate::limits;

/// A record of how repair tools did on bugs. It holds no source text.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct History {
    pub origins: Table<String, Origin>,
    pub tools: Table<String, Tool>,
    pub patterns: Table<String, CustomPattern>,
    pub bugs: Table<String, BugRecord>,
    pub attempts: Table<AttemptKey, Attempt>,
    /// By origin, then by tool.
    pub tallies: Table<String, BTreeMap<String, Tally>>,
    pub(super) is_built_in: bool,
}

impl History {
    /// Replaces the attempt with this key. If the outcome changes, the stored reason is cleared.
    pub fn edit_attempt(&mut self, key: AttemptKey, attempt: Attempt, now: u64) -> Result<()> {
        attempt.check()?;
        let mut details = self.details(&key).cloned().unwrap_or_default();
        if self.attempts.get(&key).is_some_and(|earlier| earlier.outcome != attempt.outcome) {
            details.reason.clear();
        }
        self.attempts.set_with_details(key, Some(attempt), details.stored(), now);
        Ok(())
    }

    pub fn details(&self, key: &AttemptKey) -> Option<&Details> {
        self.attempts.rows.get(key)?.details.as_deref()
    }

    /// Adds or changes a tool.
    pub fn describe_tool(&mut self, name: &str, tool: Tool, now: u64) -> Result<()> {
        check_amount("the price", tool.usd).and(check_amount("the time", tool.seconds))?;
        self.tools.set(names::checked("tool", name)?, Some(tool), now);
        Ok(())
    }

    /// Adds or changes a custom pattern.
    pub fn describe_pattern(&mut self, name: &str, pattern: CustomPattern, now: u64) -> Result<()> {
        let name = names::checked("pattern", name)?;
        if crate::features::PATTERNS.iter().any(|built_in| built_in.id == name) {
            bail!("{name} is a built-in pattern. Choose another name.");
        }
        if pattern == CustomPattern::default() {
            bail!("a pattern needs a kind, a child kind or an error.");
        }
        if let Some(unknown) =
            pattern.kinds.iter().chain(&pattern.children).find(|kind| !crate::features::KINDS.contains(&kind.as_str()))
        {
            bail!("\"{unknown}\" is not a node kind. Use names such as Invocation, Return or Literal.");
        }
        self.patterns.set(name, Some(pattern), now);
        Ok(())
    }

    /// A bug's display name. An unnamed bug is shown by its fingerprint, or by its whole id if the fingerprint is not
    /// unique or the bug has no features.
    pub fn bug_name<'a>(&'a self, id: &'a str) -> &'a str {
        if let Some(name) = self.bugs.get(id).and_then(|bug| bug.name.as_deref()) {
            return name;
        }
        let fingerprint = Bug::fingerprint_in(id);
        let has_features = self.bugs.get(id).is_some_and(|bug| bug.features.is_some());
        if has_features && self.ids_with_fingerprint(fingerprint).count() == 1 { fingerprint } else { id }
    }

    /// Merges `other` in; for each record, the later write wins. Merging is commutative and idempotent.
    pub fn merge(&mut self, other: Self) {
        self.origins.merge(other.origins);
        self.tools.merge(other.tools);
        self.patterns.merge(other.patterns);
        self.bugs.merge(other.bugs);
        self.attempts.merge(other.attempts);
        self.tallies.merge(other.tallies);
    }

    /// Merges `other` in, letting it win every conflict and restore records that were deleted here.
    pub fn overwrite(&mut self, other: Self, now: u64) {
        self.tools.overwrite(&other.tools, now);
        self.patterns.overwrite(&other.patterns, now);
        self.attempts.overwrite(&other.attempts, now);
        self.tallies.overwrite(&other.tallies, now);
        self.merge(other);
    }

    /// Undoes the change from `before` to `after`, keeping anything that was recorded since.
    pub fn revert(&mut self, before: &Self, after: &Self) {
        self.origins.revert(&before.origins, &after.origins);
        self.tools.revert(&before.tools, &after.tools);
        self.patterns.revert(&before.patterns, &after.patterns);
        self.attempts.revert(&before.attempts, &after.attempts);
        self.tallies.revert(&before.tallies, &after.tallies);
        let bugs = self.bugs.clone();
        self.bugs.revert(&before.bugs, &after.bugs);
        for (key, _) in self.attempts.iter() {
            self.bugs.copy_row(&bugs, &key.bug);
        }
    }

    /// The records that differ between this history and `after`, as a pair: the old versions and the new versions.
    pub(crate) fn changes_to(&self, after: &Self) -> (Self, Self) {
        (self.missing_from(after), after.missing_from(self))
    }

    fn missing_from(&self, other: &Self) -> Self {
        let mut part = Self {
            origins: self.origins.missing_from(&other.origins),
            tools: self.tools.missing_from(&other.tools),
            patterns: self.patterns.missing_from(&other.patterns),
            bugs: self.bugs.missing_from(&other.bugs),
            attempts: self.attempts.missing_from(&other.attempts),
            tallies: self.tallies.missing_from(&other.tallies),
            is_built_in: false,
        };
        // Include each attempt's bug, even if the bug itself has not changed.
        for key in part.attempts.rows.keys() {
            part.bugs.copy_row(&self.bugs, &key.bug);
        }
        part
    }

    /// Drops the records written at or before `time`, and the bugs that are left without an attempt.
    pub(crate) fn keep_written_after(&mut self, time: u64) {
        self.origins.rows.retain(|_, row| row.at > time);
        self.tools.rows.retain(|_, row| row.at > time);
        self.patterns.rows.retain(|_, row| row.at > time);
        self.attempts.rows.retain(|_, row| row.at > time);
        self.tallies.rows.retain(|_, row| row.at > time);
        let tried: std::collections::HashSet<_> = self.attempts.iter().map(|(key, _)| &key.bug).collect();
        self.bugs.rows.retain(|id, _| tried.contains(id));
    }

    /// The attempts that match a query. Every word of it must appear in the attempt's bug, tool, origin or outcome.
    pub fn search(&self, query: &str) -> impl Iterator<Item = (&AttemptKey, &Attempt)> + use<'_> {
        let plain = |text: &str| text.to_lowercase().replace('-', "_");
        let words: Vec<_> = query.split_whitespace().map(plain).collect();
        self.attempts.iter().filter(move |(key, attempt)| {
            let text =
                || plain(&format!("{} {} {} {}", self.bug_name(&key.bug), key.tool, key.origin, attempt.outcome));
            words.is_empty() || Some(text()).is_some_and(|text| words.iter().all(|word| text.contains(word)))
        })
    }

    /// The name of every tool that is described, was tried or has tallies.
    pub fn tool_names(&self) -> BTreeSet<&str> {
        // There are many attempts and few tools, so deduplicate with a hash set before sorting.
        let mut tried = FxHashSet::default();
        for (key, _) in self.attempts.iter() {
            tried.insert(key.tool.as_str());
        }
        let mut names = BTreeSet::from_iter(tried);
        names.extend(self.tools.iter().map(|(name, _)| name.as_str()));
        names.extend(self.tallies.iter().flat_map(|(_, tallies)| tallies.keys().map(String::as_str)));
        names
    }

    /// Each origin with its number of attempts.
    pub fn attempts_by_origin(&self) -> BTreeMap<&str, usize> {
        let mut counts: BTreeMap<_, _> = self.tallies.iter().map(|(origin, _)| (origin.as_str(), 0)).collect();
        self.attempts.iter().for_each(|(key, _)| *counts.entry(key.study()).or_default() += 1);
        counts
    }

    /// Fails if the history has more tools than scoring supports.
    pub fn check_size(&self) -> Result<()> {
        match self.tool_names().len() {
            count if count > limits::TOOLS => {
                bail!(
                    "{count} tools are over the limit of {}. Check that the tool column contains tool names.",
                    limits::TOOLS
                )
            }
            _ => Ok(()),
        }
    }
}
