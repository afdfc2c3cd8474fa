//! The `--case` argument, which saves the findings of a run in one file that the web page can open.

use std::path::PathBuf;

use anyhow::Result;
use fixpick_core::case::CaseFile;

use crate::{files, output};

#[derive(clap::Args)]
pub struct CaseArgument {
    /// Save the findings and the relevant source code as a case file, which Fixpick's web page can open
    ///
    /// The file is gzipped if its name ends in .gz.
    #[arg(long = "case", value_name = "FILE")]
    pub path: Option<PathBuf>,
}

impl CaseArgument {
    /// Checks that the case file can be written. Call this before the work starts, so that a bad path wastes no run.
    pub fn check(&self) -> Result<()> {
        self.path.iter().try_for_each(|path| files::check_output_of_kind(path, "case", CaseFile::starts_like_one))
    }

    /// Writes the case file, if `--case` was given. Callers report an error only after printing their results, so that
    /// a failed write does not lose them.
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
