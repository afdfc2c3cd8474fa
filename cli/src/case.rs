//! `--case`: what a run found, in one file for the page.

use std::path::PathBuf;

use anyhow::Result;
use fixpick_core::case::CaseFile;

use crate::{files, output};

#[derive(clap::Args)]
pub struct CaseArgument {
    /// Write what was found to this file, with the sources that matter, for the page to open; gzipped if it ends in .gz
    #[arg(long = "case", value_name = "FILE")]
    pub path: Option<PathBuf>,
}

impl CaseArgument {
    /// Call this before the work, so that none is lost to a path that cannot be written.
    pub fn check(&self) -> Result<()> {
        self.path.iter().try_for_each(|path| files::check_output_of_kind(path, "case", CaseFile::starts_like_one))
    }

    /// Does nothing without `--case`. Report its error after the results, which a failed write must not cost.
    pub fn write(&self, case: impl FnOnce() -> CaseFile) -> Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        files::write(path, &case().to_file(&files::name(path))?)?;
        output::note(format!(
            "Wrote the case {}. It holds source code. To explore it, drop it on the editor of Fixpick's web page.",
            files::name(path)
        ));
        Ok(())
    }
}
