//! The user's actions on a case file: opening it, and judging and applying its patches.

use std::sync::Arc;

use super::open_case::OpenCase;
use super::replacing::errors_field;
use super::source_tree::SourceTree;
use super::{Code, NamedBug, Session, Sources, StoredFiles};
use crate::case::{CaseFile, CaseLine};
use crate::change::Change;
use crate::error::{Result, bail};
use crate::history::{History, Outcome};
use crate::java::decode_source;
use crate::line_map::first_difference;

impl Session {
    /// Opens a case as a new entry, in one undo step. If the case is already in the list, that entry is opened, with
    /// its edits and judgements.
    pub fn open_case(&mut self, case: &CaseFile, sources: &Sources) -> Result<()> {
        let id = OpenCase::id_of(case);
        let is_same = |bug: &NamedBug| bug.case.as_ref().is_some_and(|open| open.id == id);
        let known = self.bug_list.bugs().find(|(_, bug)| is_same(bug)).map(|(entry, _)| entry.clone());
        if let Some(entry) = known {
            self.switch_to(&entry);
            return Ok(());
        }
        let brought = StoredFiles { id: id.clone(), label: case.findings.project.clone() };
        let mut bug = NamedBug::new(Code { report: case.report.clone(), ..Code::default() });
        if case.coverage.is_some() {
            bug.coverage = Some(StoredFiles { label: "from the command line".into(), ..brought.clone() });
        }
        bug.sources = Some(brought);
        let (findings, report) = (Arc::new(case.findings.clone()), case.report.clone());
        bug.case = Some(OpenCase { id, findings, report, shown: 0, judgements: Vec::new() });
        bug.show_group(0, Some(sources))?;
        self.open_entry(bug)
    }

    /// Judges a passing patch of the shown group, and records the resulting outcome of its tool. A `judgement` of
    /// `None` withdraws the earlier one. This is one undo step.
    pub fn judge(&mut self, patch: usize, judgement: Option<Outcome>, sources: Option<&Sources>) -> Result<()> {
        self.step(|session| {
            let Some(mut case) = session.bug().case.clone() else { bail!("this bug did not come from a case.") };
            let Some(tool) = case.group().patches.get(patch).filter(|own| own.passes()).map(|own| own.tool.clone())
            else {
                bail!("only a patch that passes the tests can be judged.")
            };
            let before = case.outcome_of(&tool);
            case.judgements.retain(|judged| (judged.0, judged.1) != (case.shown, patch));
            case.judgements.extend(judgement.map(|outcome| (case.shown, patch, outcome)));
            let (mut history, now) = (History::clone(session.history()), session.own.stamp((session.clock)()));
            if let (Some(Outcome::Correct), Some(sources)) = (judgement, sources) {
                case.file_under_patch(patch, sources, &mut history, now)?;
            }
            let outcome = case.record(&tool, before, &mut history, now)?;
            session.own.set(history);
            session.type_in(|bug| bug.case = Some(case));
            Ok(((), format!("Judged patch {}. {tool} is recorded as {outcome}.", patch + 1)))
        })
    }
}

impl NamedBug {
    /// Shows the case's group at `index`: its failures and faulty lines become the bug's.
    pub fn show_group(&mut self, index: usize, sources: Option<&Sources>) -> Result<()> {
        let Some(case) = self.case.as_mut().filter(|case| index < case.findings.groups.len()) else { return Ok(()) };
        case.shown = index;
        let group = case.group().clone();
        self.test_output = group.test_output();
        self.errors = group.features.map(|bug| errors_field(&bug.errors)).unwrap_or_default();
        let mut places = Vec::new();
        for (path, line) in &group.faulty {
            let id = self.open_source(path, sources)?;
            places.extend(self.file(id).and_then(|file| file.lines_now(&[*line])[0]).map(|line| (id, line)));
        }
        self.mark(&places);
        Ok(())
    }

    /// The suspicious lines that the command line found. `None` once the user has changed an input for locating, such
    /// as the sources, the coverage or the test output.
    pub fn case_lines(&self) -> Option<&[CaseLine]> {
        let case = self.case.as_ref()?;
        let is_of_case = |brought: &StoredFiles| brought.id == case.id;
        let has_its_files = self.sources.as_ref().is_some_and(is_of_case) && self.coverage.iter().all(is_of_case);
        let has_its_texts =
            self.test_output == case.group().test_output() && self.report == case.report && self.recent_diff.is_empty();
        (has_its_files && has_its_texts).then_some(&case.group().lines)
    }

    /// Applies a diff to the editor's files, opening them first if necessary. Returns a file id and a line that
    /// changed.
    pub fn apply_diff(&mut self, diff: &[u8], sources: Option<&Sources>) -> Result<Option<(u32, usize)>> {
        let files = SourceTree::new(&self.files, sources);
        let mut last = None;
        for (path, file) in Change::from_diff(diff, &files)?.files() {
            let (Some(old), Some(new)) = (&file.old, &file.new) else {
                bail!("it adds or deletes {path}, which the page cannot do. Download it instead.")
            };
            let id = self.open_source(path, sources)?;
            self.file_mut(id).into_iter().for_each(|file| file.rewrite(&decode_source(new)));
            last = Some((id, first_difference(&decode_source(old), &decode_source(new))));
        }
        Ok(last)
    }
}
