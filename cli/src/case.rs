//! `--case`: what a run found, in one file for the page.

mod found;
mod origin;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fixpick_core::case::{CaseFile, Findings};
use fixpick_core::failure::Failure;
use fixpick_engine::TestName;

pub use origin::CaseOrigin;

use crate::suspects::Suspect;
use crate::{files, output};
pub use found::FoundGroup;

const MOST_TEST_FILES: usize = 100;

#[derive(clap::Args)]
pub struct CaseArgument {
    /// Write what was found to this file, with the sources that matter, for the page to open; gzipped if it ends in .gz
    #[arg(long = "case", value_name = "FILE")]
    pub path: Option<PathBuf>,
}

/// All that a case is made from, beside its groups.
pub struct CaseDraft<'a> {
    pub project: &'a Path,
    pub origin: CaseOrigin<'a>,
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

impl CaseDraft<'_> {
    /// From each group's failures and lines.
    pub fn write_located<'a>(
        self,
        path: &Path,
        groups: impl Iterator<Item = (Vec<Failure>, &'a [Suspect])>,
    ) -> Result<()> {
        let found = groups.map(|(failures, lines)| FoundGroup::located(&failures, lines, &self.origin));
        let found = found.collect::<Result<_>>()?;
        self.write(path, found)
    }

    pub fn write(self, path: &Path, found: Vec<FoundGroup>) -> Result<()> {
        let mut paths =
            Vec::from_iter(found.iter().flat_map(|found| &found.group.faulty).map(|(path, _)| path.clone()));
        if let CaseOrigin::Build(project) = self.origin {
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
        if let CaseOrigin::Build(project) = self.origin {
            case.coverage = project.line_tests(&case.files.iter().map(|file| file.path.as_str()).collect());
        }
        files::write(path, &case.to_file(&files::name(path))?)?;
        output::note(format!("Wrote the case {}. It holds source code. Drop it on the page.", files::name(path)));
        Ok(())
    }
}
