//! The files that a build wrote in its copy, kept so that a later run need not build again.

use std::fs;

use serde::{Deserialize, Serialize};

use super::{WorkingCopy, copy};
use crate::Result;
use crate::error::InFile;

/// Folders of test reports and of the build tools' own state, which are not kept. No test needs them, and they may hold
/// secrets from the environment.
const LEFT_OUT: [&str; 6] =
    ["/surefire-reports/", "/target/surefire/", "/build/test-results/", "/build/reports/", "/build/tmp/", "/.gradle/"];

#[derive(Serialize, Deserialize)]
pub(crate) struct BuildOutputs(Vec<OutputFile>);

#[derive(Serialize, Deserialize)]
struct OutputFile {
    path: String,
    is_executable: bool,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
}

impl BuildOutputs {
    /// Collects the files that the build wrote. `None` if they total more than `most_bytes`, or one cannot be read.
    pub fn of(built: &WorkingCopy, most_bytes: u64) -> Option<Self> {
        let is_kept = |path: &String| !LEFT_OUT.iter().any(|folder| format!("/{path}").contains(folder));
        let (mut files, mut room) = (Vec::new(), most_bytes);
        for path in built.written_files().filter(is_kept) {
            let file = built.folder().join(&path);
            let found = fs::metadata(&file).ok()?;
            room = room.checked_sub(found.len())?;
            files.push(OutputFile { path, is_executable: copy::is_executable(&found), bytes: fs::read(file).ok()? });
        }
        Some(Self(files))
    }

    /// Writes the kept files into `copy`, so that it looks as if the build had just run there.
    pub fn restore(&self, copy: &mut WorkingCopy) -> Result<()> {
        copy.reset()?;
        for OutputFile { path, is_executable, bytes } in &self.0 {
            let path = copy.folder().join(path);
            let write = || {
                // The old file may be a hard link that other copies share.
                copy::remove(&path)?;
                fs::create_dir_all(path.parent().unwrap_or(copy.folder()))?;
                fs::write(&path, bytes)?;
                #[cfg(unix)]
                if *is_executable {
                    fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
                }
                Ok::<_, std::io::Error>(())
            };
            write().in_file(&path)?;
        }
        Ok(())
    }
}
