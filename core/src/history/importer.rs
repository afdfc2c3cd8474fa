//! Collects the records from each file format's reader into one history.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, LazyLock};

use super::attempt::with_seed;
use super::names::bug_id;
use super::origins::is_unnamed;
use super::spellings::ToolSpellings;
use super::table::Stamped;
use super::{AttemptKey, BugRecord, Conflict, DetailedAttempt, History, Outcome, Tally, Tool, names};
use crate::InputFile;
use crate::error::{Result, bail};
use crate::features::{Bug, analyse_texts};
use crate::java::{decode_source, line_count};
use crate::text::{counted, file_name};
use crate::{failure, line_ranges};

const MOST_NOTES: usize = 50;

/// What an import needs to know besides the files.
pub struct ImportContext<'a> {
    /// The history being imported into.
    /// If a file gives only a bug's name, its features are looked up here and in the built-in histories.
    pub current: &'a History,
    /// The origin of attempts and tallies that name no study of their own.
    pub origin: Option<&'a str>,
    /// Loads a Java file that `DatasetInfo.json` names.
    /// Returns `None` if the file cannot be found, in which case it is looked for among the imported files.
    pub find_source: &'a dyn Fn(&str) -> Option<Vec<u8>>,
    /// The current time, in milliseconds since 1970.
    pub now: u64,
}

/// The user's choices for files that have no study name, or have unusual column titles.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ImportChoices {
    /// The fallback study name, used if neither the files nor [`ImportContext::origin`] give one.
    pub default_study: Option<String>,
    /// Maps names from [`MAPPED_COLUMNS`](super::MAPPED_COLUMNS) to the titles of those columns in the user's table.
    pub columns: Vec<(String, String)>,
}

/// The contents of the files, ready to preview and merge.
#[derive(Debug, Clone, PartialEq)]
pub struct Import {
    pub history: History,
    /// Attempts on which the files themselves disagree.
    pub conflicts: Vec<Conflict>,
    pub notes: Vec<String>,
}

/// The state of an import in progress. Each format's reader adds its records here.
pub(super) struct Importer<'a> {
    pub context: &'a ImportContext<'a>,
    pub choices: &'a ImportChoices,
    pub history: History,
    pub tools: ToolSpellings,
    /// The tools whose files list only the bugs that they fixed.
    pub tools_without_failures: Vec<String>,
    pub notes: Vec<String>,
    sources: Vec<&'a InputFile>,
    conflicts: Vec<Conflict>,
    tallies: BTreeMap<String, Tally>,
    analysed: HashMap<[String; 3], String>,
}

impl<'a> Importer<'a> {
    pub fn new(context: &'a ImportContext<'a>, choices: &'a ImportChoices, sources: Vec<&'a InputFile>) -> Self {
        let tools = ToolSpellings::new(context.current.tool_names().into_iter());
        let (history, tools_without_failures, notes, conflicts, tallies, analysed) = Default::default();
        Self { context, choices, history, tools, tools_without_failures, notes, sources, conflicts, tallies, analysed }
    }

    pub fn add_history(&mut self, mut history: History) -> Result<()> {
        let origins: BTreeSet<_> = history.attempts.rows.keys().map(AttemptKey::study).collect();
        let origins = origins.into_iter().chain(history.tallies.rows.keys().map(String::as_str));
        let mut filed_under = HashMap::new();
        for origin in origins {
            filed_under.insert(origin.to_string(), self.origin_for(origin)?);
        }
        let tools = &mut self.tools;
        history.rename_keys(
            |origin| filed_under.get(origin).map_or(origin, String::as_str).to_string(),
            |tool| tools.of(tool).unwrap_or_else(|_| tool.to_string()),
        );
        self.history.protect_judgements(&mut history);
        if !self.history.attempts.rows.is_empty() {
            let conflicts = self.history.preview(&history, false).conflicts.into_iter();
            self.conflicts.extend(conflicts.map(|conflict| Conflict { keeps_yours: None, ..conflict }));
        }
        self.history.merge(history);
        Ok(())
    }

    /// The study name for attempts whose file does not give one.
    pub fn study_name(&self) -> &'a str {
        self.context.origin.or(self.choices.default_study.as_deref()).unwrap_or("import")
    }

    /// Chooses an attempt's origin. A real study name in the file wins; otherwise the origin given by the user is used.
    fn origin_for(&mut self, in_file: &str) -> Result<String> {
        let origin = match self.context.origin {
            Some(given) if is_unnamed(in_file) => given,
            Some(given) if given != in_file => {
                self.note(format!("The files name the study {in_file}, so its attempts are not filed under {given}."));
                in_file
            }
            None if in_file.is_empty() => self.study_name(),
            _ => in_file,
        };
        names::checked("study", origin)
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) && self.notes.len() < MOST_NOTES {
            self.notes.push(note);
        }
    }

    /// Adds a bug that a file gives only by name, and returns its id. Its features are copied from a history that has
    /// the bug, if any does. `shown_as` is its display name, or empty to use `name`.
    pub fn named_bug(&mut self, name: &str, shown_as: &str) -> Result<String> {
        static PUBLISHED: LazyLock<History> = LazyLock::new(super::built_in::all_bugs);
        let name = names::checked("bug", name)?;
        let id = bug_id(&name);
        let name = if shown_as.is_empty() { name } else { shown_as.to_string() };
        if self.history.bugs.get(&id).is_none() {
            let current = self.context.current;
            let by_fingerprint = || current.bugs.get(current.ids_with_fingerprint(&id).next()?);
            let known = current.bugs.get(&id).or_else(by_fingerprint).or_else(|| PUBLISHED.bugs.get(&id)).cloned();
            self.history.bugs.join_undated(
                id.clone(),
                known.unwrap_or(BugRecord { name: (name != id).then_some(name), features: None }),
            );
        }
        Ok(id)
    }

    /// Adds the bug on the given lines of an imported Java file, and returns its id.
    pub fn bug_in_file(&mut self, path: &str, lines: &str, error: &str) -> Result<String> {
        let key = [path, lines, error].map(String::from);
        if let Some(id) = self.analysed.get(&key) {
            return Ok(id.clone());
        }
        let bytes = self.source_at(path)?;
        let errors = failure::typed_errors(error);
        let bug = analyse_files(&[(file_name(path), &bytes, lines)], errors)?;
        let id = bug.record_id();
        let record = BugRecord { name: Some(format!("{}:{lines}", file_name(path))), features: Some(Arc::new(bug)) };
        self.history.bugs.join_undated(id.clone(), record);
        self.analysed.insert(key, id.clone());
        Ok(id)
    }

    /// Loads a Java source. The path may come from another machine, so if `find_source` fails, this falls back to the
    /// imported file whose path shares the longest suffix with it.
    fn source_at(&self, path: &str) -> Result<Vec<u8>> {
        let shared_parts = |file: &InputFile| {
            file.name.rsplit(['/', '\\']).zip(path.rsplit(['/', '\\'])).take_while(|(a, b)| a == b).count()
        };
        let most = self.sources.iter().map(|file| shared_parts(file)).max().filter(|&most| most > 0);
        let mut closest = self.sources.iter().filter(|file| Some(shared_parts(file)) == most);
        match ((self.context.find_source)(path), closest.next()) {
            (Some(bytes), _) => Ok(bytes),
            (None, Some(file)) if closest.all(|other| other.bytes == file.bytes) => Ok(file.bytes.clone()),
            (None, Some(_)) => bail!(
                "several files could be {path}. Import them with their folders, so that their paths tell them apart."
            ),
            (None, None) => bail!("{path} was not found. Import {} together with this file.", file_name(path)),
        }
    }

    pub fn add(&mut self, origin: &str, bug: String, tool: &str, run: DetailedAttempt) -> Result<()> {
        let DetailedAttempt { attempt, seed, details } = run.checked()?;
        let origin = with_seed(&self.origin_for(origin)?, seed.as_deref());
        let key = AttemptKey { origin, bug, tool: self.tools.of(tool)? };
        match self.history.attempts.get(&key) {
            Some(other) if other.outcome != attempt.outcome => self.conflicts.push(Conflict {
                key: key.clone(),
                kept: other.outcome.max(attempt.outcome),
                dropped: other.outcome.min(attempt.outcome),
                keeps_yours: None,
            }),
            Some(other) if *other != attempt => self.note(format!(
                "The files give two times or costs for {} on {}. The larger is used.",
                key.tool, key.bug
            )),
            _ => {}
        }
        self.history.attempts.join(key, Stamped { at: 0, value: Some(attempt), details: details.stored() });
        Ok(())
    }

    pub fn add_tally(&mut self, name: String, tool: Tool, tally: Tally) {
        self.history.tools.set(name.clone(), Some(tool), self.context.now);
        if self.tallies.insert(name.clone(), tally).is_some() {
            self.notes.push(format!("Two files describe {name}; the later one is used."));
        }
    }

    /// Sets the timestamps of undated rows that should replace existing ones. A row that differs from the existing one
    /// only in its time, cost or details is treated as a correction. Importing a removed study again restores it.
    fn date_corrections(&mut self) {
        let studies = self.context.current.attempts_by_origin();
        for (key, row) in self.history.attempts.rows.iter_mut().filter(|(_, row)| row.at == 0) {
            let Some(ours) = self.context.current.attempts.rows.get(key) else { continue };
            if row.value.is_some() && !studies.contains_key(key.study()) {
                row.at = self.context.now.max(ours.at.saturating_add(1));
            }
            let (Some(old), Some(new)) = (&ours.value, &row.value) else { continue };
            if old.outcome == new.outcome {
                let corrected = new.clone().completed_from(old);
                row.details = row.details.take().or(ours.details.clone());
                row.at = if corrected == *old && row.details == ours.details {
                    ours.at
                } else {
                    self.context.now.max(ours.at.saturating_add(1))
                };
                row.value = Some(corrected);
            }
        }
    }

    /// Records a failure for each task of the study that a successes-only file does not list.
    /// A leaderboard submission is run on every task, so it must have failed on those.
    fn add_unlisted_failures(&mut self) -> Result<()> {
        let study = self.study_name();
        let keys = self.history.attempts.iter().chain(self.context.current.attempts.iter()).map(|(key, _)| key);
        let keys: Vec<_> =
            keys.filter(|key| key.origin == study && !self.tools_without_failures.is_empty()).cloned().collect();
        let bugs: BTreeSet<_> = keys.iter().map(|key| &key.bug).collect();
        for tool in std::mem::take(&mut self.tools_without_failures) {
            let tool = self.tools.of(&tool)?;
            for &bug in &bugs {
                let key = AttemptKey { origin: study.into(), bug: bug.clone(), tool: tool.clone() };
                if !self.history.attempts.knows(&key) {
                    self.history.bugs.copy_row(&self.context.current.bugs, bug);
                    self.history.attempts.join_undated(key, Outcome::Failed.into());
                }
            }
            self.note(
                "A results.json lists only the tasks that were resolved. Every other task in the study counts as \
                 failed. Tasks that appear in no file are missing, so success rates are too high. Import all \
                 submissions together."
                    .into(),
            );
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Import> {
        self.add_unlisted_failures()?;
        self.date_corrections();
        let current = self.context.current;
        current.protect_judgements(&mut self.history);
        if !self.tallies.is_empty() {
            // New tallies replace this origin's old ones, tool by tool. Unchanged data keeps its timestamp.
            let origin = self.context.origin.unwrap_or("toolranker").to_string();
            let mut tallies = current.tallies.get(&origin).cloned().unwrap_or_default();
            tallies.append(&mut self.tallies);
            self.history
                .tallies
                .rows
                .extend(current.tallies.rows.get(&origin).map(|row| (origin.clone(), row.clone())));
            self.history.tallies.set(origin, Some(tallies), self.context.now);
            for (name, row) in &mut self.history.tools.rows {
                row.at = current.tools.rows.get(name).filter(|old| old.value == row.value).map_or(row.at, |old| old.at);
            }
        }
        let featureless = self.history.bugs.iter().filter(|(_, bug)| bug.features.is_none()).count();
        if featureless > 0 {
            let bugs = counted(featureless, "bug");
            self.notes.push(format!(
                "Fixpick has no source code for {bugs}. That does not affect comparing tools, but a ranking uses them only for overall rates."
            ));
        }
        self.history.check_size()?;
        Ok(Import { history: self.history, conflicts: self.conflicts, notes: self.notes })
    }
}

/// Extracts a bug's features. Each file is given as its name, its bytes and its faulty line ranges as text.
pub(super) fn analyse_files(files: &[(&str, &[u8], &str)], errors: Vec<String>) -> Result<Bug> {
    let mut read = Vec::new();
    for &(name, bytes, lines) in files {
        let text = decode_source(bytes);
        let lines = line_ranges::parse(lines, line_count(&text)).map_err(|error| error.within(name))?;
        read.push((name, text, lines));
    }
    Ok(analyse_texts(&read.iter().map(|(name, text, lines)| (*name, &**text, &lines[..])).collect::<Vec<_>>(), errors)?
        .bug)
}
