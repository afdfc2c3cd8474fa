//! `--case`: what a run found, in one file for the page.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fixpick_core::case::{CaseFile, CaseGroup, CaseLine, Findings};
use fixpick_core::failure::{Failure, error_classes};
use fixpick_core::features::{Bug, FaultyFile, analyse};
use fixpick_core::java::{Detail, Parser};
use fixpick_core::text::decode;
use fixpick_engine::{Project, TestName};

use crate::evidence::next_steps;
use crate::suspects::{LINES_OF_A_BUG, Suspect};
use crate::{files, output};

const LONGEST_CODE: usize = 160;
const MOST_TEST_FILES: usize = 100;

#[derive(clap::Args)]
pub struct CaseArgument {
    /// Write what was found to this file, with the sources that matter, for the page to open; gzipped if it ends in .gz
    #[arg(long = "case", value_name = "FILE")]
    pub path: Option<PathBuf>,
}

/// Where a case's files come from.
pub enum Origin<'a> {
    /// It has each test's coverage too.
    Build(&'a Project),
    Files(&'a dyn Fn(&str) -> Option<Vec<u8>>),
}

/// What a run found about one group of failing tests.
pub struct Found<'a> {
    pub group: CaseGroup,
    /// The files that matter to it, the most telling first.
    paths: Vec<&'a str>,
}

impl Origin<'_> {
    fn read(&self, path: &str) -> Option<Vec<u8>> {
        match self {
            Self::Build(project) => project.read(path),
            Self::Files(read) => read(path),
        }
    }
}

impl<'a> Found<'a> {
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

    /// Of `locate`, whose first lines stand for the bug as they do in `repair`.
    pub fn located(failures: &[Failure], suspects: &'a [Suspect], origin: &Origin) -> Result<Self> {
        let first = suspects.iter().take(LINES_OF_A_BUG);
        let faulty = first.map(|Suspect { place, .. }| (place.file.clone(), place.line)).collect();
        let mut found = Self::new(failures, suspects, faulty);
        found.group.features = features(&found.group.faulty, failures, origin)?;
        if let Some(bug) = &found.group.features {
            found.group.plan = next_steps(bug, None, [])?.iter().map(Into::into).collect();
        }
        Ok(found)
    }

    /// For files that matter more than any line's, such as those that a patch changes.
    pub fn put_first(&mut self, paths: impl Iterator<Item = &'a str>) {
        self.paths.splice(0..0, paths);
    }
}

fn features(faulty: &[(String, usize)], failures: &[Failure], origin: &Origin) -> Result<Option<Bug>> {
    let mut parsed: Vec<(&String, _, Vec<usize>)> = Vec::new();
    for (name, _) in faulty {
        if parsed.iter().all(|(other, ..)| *other != name) {
            let lines = BTreeSet::from_iter(faulty.iter().filter(|own| own.0 == *name).map(|own| own.1));
            let (lines, bytes) = (Vec::from_iter(lines), origin.read(name).unwrap_or_default());
            parsed.push((name, Parser::default().parse(&decode(&bytes), Detail::Around(&lines))?, lines));
        }
    }
    let files = Vec::from_iter(parsed.iter().map(|(name, source, lines)| FaultyFile { name, source, lines }));
    let errors = error_classes(failures);
    Ok(if files.is_empty() { None } else { Some(analyse(&files, errors)?.bug) })
}

/// All that a case is made from, beside its groups.
pub struct Run<'a> {
    pub project: &'a Path,
    pub origin: Origin<'a>,
    pub report: &'a str,
    pub already_red: BTreeSet<TestName>,
    pub warnings: Vec<String>,
}

impl CaseArgument {
    /// Before the work, so that none is lost to a path that cannot be written.
    pub fn check(&self) -> Result<()> {
        self.path.iter().try_for_each(|path| files::check_output(path))
    }
}

impl Run<'_> {
    pub fn write(self, path: &Path, found: Vec<Found>) -> Result<()> {
        let mut paths =
            Vec::from_iter(found.iter().flat_map(|found| &found.group.faulty).map(|(path, _)| path.clone()));
        if let Origin::Build(project) = self.origin {
            let targets = &project.failing() - &self.already_red;
            paths.extend(project.sources_of_tests(&targets).into_iter().take(MOST_TEST_FILES).map(|test| test.name));
        }
        let mut ranked = Vec::from_iter(found.iter().flat_map(|found| found.paths.iter().enumerate()));
        ranked.sort_by_key(|(place, _)| *place);
        paths.extend(ranked.into_iter().map(|(_, path)| path.to_string()));

        let mut findings = Findings::default();
        let folder = self.project.canonicalize().unwrap_or_default();
        findings.project = folder.file_name().map_or("project".into(), |name| name.to_string_lossy().into());
        findings.groups = found.into_iter().map(|found| found.group).collect();
        findings.already_red = self.already_red.iter().map(TestName::to_string).collect();
        findings.warnings = self.warnings;
        let mut case = CaseFile::new(findings, &paths, &|path| self.origin.read(path));
        case.report = self.report.to_string();
        if let Origin::Build(project) = self.origin {
            case.coverage = project.line_tests(&case.files.iter().map(|file| file.path.as_str()).collect());
        }
        files::write(path, &case.to_file(&files::name(path))?)?;
        output::note(format!("Wrote the case {}. It holds source code. Drop it on the page.", files::name(path)));
        Ok(())
    }
}
