//! One group of a case, as a run found it.

use anyhow::Result;
use fixpick_core::case::{CaseFile, CaseGroup, CaseLine};
use fixpick_core::failure::{Failure, error_classes};
use fixpick_core::features::analyse_texts;
use fixpick_core::text::decode;

use super::origin::CaseOrigin;
use crate::evidence::next_steps;
use crate::suspects::Suspect;

const LONGEST_CODE: usize = 160;

/// What a run found about one group of failing tests.
pub struct FoundGroup<'a> {
    pub group: CaseGroup,
    /// The files that matter to it, the most telling first.
    pub paths: Vec<&'a str>,
}

impl<'a> FoundGroup<'a> {
    /// `faulty` are the files and lines that stand for the bug.
    pub fn new(failures: &[Failure], suspects: &'a [Suspect], faulty: Vec<(String, usize)>) -> Self {
        let line = |Suspect { place, code, .. }: &Suspect| {
            let mut line = CaseLine::default();
            (line.file, line.line, line.score) = (place.file.clone(), place.line, place.score);
            line.code = code.chars().take(LONGEST_CODE).collect();
            line
        };
        let suspicious = || suspects.iter().filter(|suspect| suspect.place.score > 0.0);
        let mut group = CaseGroup::default();
        group.failures = failures.iter().map(Into::into).collect();
        group.lines = suspicious().take(CaseFile::MOST_LINES).map(line).collect();
        group.faulty = faulty;
        Self { group, paths: suspicious().map(|suspect| suspect.place.file.as_str()).collect() }
    }

    /// Of `locate`, whose first line stands for the bug as it does in `repair`.
    pub fn located(failures: &[Failure], suspects: &'a [Suspect], origin: &CaseOrigin) -> Result<Self> {
        let Some(Suspect { place, .. }) = suspects.first() else {
            return Ok(Self::new(failures, suspects, Vec::new()));
        };
        let bytes = origin.read(&place.file).unwrap_or_default();
        let bug = analyse_texts(&[(&place.file, &decode(&bytes), &[place.line])], error_classes(failures))?.bug;
        let mut found = Self::new(failures, suspects, vec![(place.file.clone(), place.line)]);
        found.group.plan = next_steps(&bug, None, [])?.iter().map(Into::into).collect();
        found.group.features = Some(bug);
        Ok(found)
    }

    /// For files that matter more than any line's, such as those that a patch changes.
    pub fn put_first(&mut self, paths: impl Iterator<Item = &'a str>) {
        self.paths.splice(0..0, paths);
    }
}
