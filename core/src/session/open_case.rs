//! A bug that came from a case, and the user's judgements of its patches.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use super::{Brought, Code, Desk, NamedBug, Sources};
use crate::case::{CaseFile, CaseGroup, Findings};
use crate::change::{Change, Tree};
use crate::error::{Result, bail};
use crate::history::{Attempt, History, Outcome};
use crate::line_map::first_difference;
use crate::text::{decode, file_name};

/// What is stored of a case. Its sources and coverage are too large for that.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OpenCase {
    /// A hash of the whole case, under which the tab keeps the rest.
    pub id: String,
    pub findings: Arc<Findings>,
    /// The index of the group that is shown.
    pub shown: usize,
    /// Each is a group's index, a patch's index in it, and `correct` or `overfit`.
    judgements: Vec<(usize, usize, Outcome)>,
}

impl OpenCase {
    pub fn id_of(case: &CaseFile) -> String {
        format!("case-{:016x}", xxh64(&serde_json::to_vec(case).expect("every key is a string"), 0))
    }

    pub fn group(&self) -> &CaseGroup {
        &self.findings.groups[self.shown]
    }

    /// Of a patch of the shown group.
    pub fn judgement(&self, patch: usize) -> Option<Outcome> {
        self.judgements.iter().find(|judged| (judged.0, judged.1) == (self.shown, patch)).map(|judged| judged.2)
    }

    /// How many patches of the shown group pass, and wait for a judgement.
    pub fn unjudged(&self) -> usize {
        let patches = self.group().patches.iter().enumerate();
        patches.filter(|(index, patch)| patch.passes() && self.judgement(*index).is_none()).count()
    }

    pub(super) fn check(&self) -> Result<()> {
        self.findings.check()?;
        if self.shown >= self.findings.groups.len() {
            bail!("it shows a group that its case lacks.");
        }
        Ok(())
    }

    /// One right patch makes a tool's run correct, and otherwise one wrong patch makes it overfit.
    fn record(&self, tool: &str, history: &mut History, now: u64) -> Result<Outcome> {
        let group = self.group();
        let Some(bug) = &group.features else { bail!("this case has no faulty lines to record an outcome for.") };
        let own = group.patches.iter().enumerate().filter(|(_, patch)| patch.tool == tool);
        let outcome = own.filter_map(|(index, _)| self.judgement(index)).max().unwrap_or(Outcome::Plausible);
        let mut attempt = Attempt::from(outcome);
        if let Some(run) = group.attempts.iter().find(|run| run.tool == tool) {
            (attempt.seconds, attempt.usd) = (run.seconds, run.usd);
        }
        let name = group.faulty.first().map(|(file, line)| format!("{}:{line}", file_name(file)));
        history.record(bug, name, tool, attempt, now).map(|()| outcome)
    }
}

impl Desk {
    /// Opens a case as an entry of its own, in one step. One that was opened before keeps its edits and judgements.
    pub fn open_case(&mut self, case: &CaseFile, sources: &Sources) -> Result<()> {
        let id = OpenCase::id_of(case);
        let is_same = |bug: &NamedBug| bug.case.as_ref().is_some_and(|open| open.id == id);
        let known = self.shelf.bugs().find(|(_, bug)| is_same(bug)).map(|(entry, _)| entry.clone());
        if let Some(entry) = known {
            self.switch_to(&entry);
            return Ok(());
        }
        let brought = Brought { id: id.clone(), label: case.findings.project.clone() };
        let mut bug = NamedBug::new(Code { report: case.report.clone(), ..Code::default() });
        if case.coverage.is_some() {
            bug.coverage = Some(Brought { label: "the case’s".into(), ..brought.clone() });
        }
        bug.sources = Some(brought);
        bug.case = Some(OpenCase { id, findings: Arc::new(case.findings.clone()), shown: 0, judgements: Vec::new() });
        bug.show_group(0, Some(sources))?;
        self.open_entry(bug)
    }

    /// Judges a passing patch of the shown group, or with `None` takes that back, and records its tool's outcome.
    /// One step.
    pub fn judge(&mut self, patch: usize, judgement: Option<Outcome>) -> Result<()> {
        self.step(|desk| {
            let Some(mut case) = desk.bug().case.clone() else { bail!("this bug did not come from a case.") };
            let Some(tool) = case.group().patches.get(patch).filter(|own| own.passes()).map(|own| own.tool.clone())
            else {
                bail!("only a patch that passes the tests can be judged.")
            };
            case.judgements.retain(|judged| (judged.0, judged.1) != (case.shown, patch));
            case.judgements.extend(judgement.map(|outcome| (case.shown, patch, outcome)));
            let mut history = History::clone(desk.history());
            let outcome = case.record(&tool, &mut history, desk.own.stamp((desk.clock)()))?;
            desk.own.set(history);
            desk.type_in(|bug| bug.case = Some(case));
            Ok(((), format!("Judged patch {}. {tool} is recorded as {outcome}.", patch + 1)))
        })
    }
}

/// The open files as they are in the editor, and the other sources.
struct Files<'a> {
    paths: Vec<String>,
    bug: &'a NamedBug,
    sources: Option<&'a Sources>,
}

impl Tree for Files<'_> {
    fn paths(&self) -> &[String] {
        &self.paths
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        let open = self.bug.file_named(path).map(|file| file.open.bytes());
        open.or_else(|| Some(self.sources?.named(path)?.bytes.clone()))
    }
}

impl NamedBug {
    /// Takes a group's failures and faulty lines for the bug's.
    pub fn show_group(&mut self, index: usize, sources: Option<&Sources>) -> Result<()> {
        let Some(case) = self.case.as_mut().filter(|case| index < case.findings.groups.len()) else { return Ok(()) };
        case.shown = index;
        let group = case.group().clone();
        self.test_output = group.test_output();
        self.errors = group.features.map(|bug| bug.errors.join(", ")).unwrap_or_default();
        let mut places = Vec::new();
        for (path, line) in &group.faulty {
            let id = self.open_source(path, sources)?;
            places.extend(self.file(id).and_then(|file| file.lines_now(&[*line])[0]).map(|line| (id, line)));
        }
        self.mark(&places);
        Ok(())
    }

    /// Changes the editor's copies, and opens them first if need be. Returns a file's id and a line that changed.
    pub fn apply_diff(&mut self, diff: &[u8], sources: Option<&Sources>) -> Result<Option<(u32, usize)>> {
        let others = sources.into_iter().flat_map(Sources::files).map(|file| &file.name);
        let paths = std::collections::BTreeSet::from_iter(self.files.iter().map(|file| &file.open.name).chain(others));
        let files = Files { paths: paths.into_iter().cloned().collect(), bug: self, sources };
        let mut last = None;
        for (path, file) in Change::from_diff(diff, &files)?.files() {
            let (Some(old), Some(new)) = (&file.old, &file.new) else {
                bail!("it adds or deletes {path}, which the page cannot do. Download it instead.")
            };
            let id = self.open_source(path, sources)?;
            self.file_mut(id).into_iter().for_each(|file| file.rewrite(&decode(new)));
            last = Some((id, first_difference(&decode(old), &decode(new))));
        }
        Ok(last)
    }
}
