//! Temporary folders that clean up after themselves. Dropping one deletes it and, on Linux, kills the processes that
//! were started in it. If Fixpick is killed first, a later run cleans up.

use std::fs::{self, File};
use std::path::Path;

use crate::error::InFile;
use crate::{Result, files};

pub(crate) const PREFIX: &str = "fixpick-copy-";
/// The environment variable that marks every process started in a scratch folder, and that its children inherit. Its
/// value is a list of folder names.
pub(crate) const MARKER: &str = "FIXPICK_COPIES";
/// The name of a file that stays locked for as long as the folder is in use.
const IN_USE: &str = "in-use";

/// A private temporary folder, which is removed when it is dropped.
pub(crate) struct Scratch {
    folder: tempfile::TempDir,
    _in_use: File,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        let temporary = std::env::temp_dir();
        remove_abandoned(&temporary);
        let make = || {
            let folder = files::private_temporary_folder(PREFIX, &temporary.canonicalize()?)?;
            // Lock the file before it gets its real name, so that no other run mistakes the folder for abandoned.
            let unnamed = folder.path().join("locking");
            let in_use = File::create(&unnamed)?;
            in_use.lock()?;
            fs::rename(unnamed, folder.path().join(IN_USE))?;
            Ok::<_, std::io::Error>(Self { folder, _in_use: in_use })
        };
        make().in_file(&temporary)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// The value of [`MARKER`] for this folder's processes. It extends the inherited value, because Fixpick may itself
    /// be run as a tool by another Fixpick.
    pub fn marker(&self) -> String {
        let own = self.path().file_name().unwrap_or_default().to_string_lossy();
        format!("{} {own}", std::env::var(MARKER).unwrap_or_default())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        remove(self.path());
    }
}

fn remove_abandoned(temporary: &Path) {
    for entry in fs::read_dir(temporary).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_ours && File::open(entry.path().join(IN_USE)).is_ok_and(|in_use| in_use.try_lock().is_ok()) {
            remove(&entry.path());
        }
    }
}

fn remove(folder: &Path) {
    #[cfg(target_os = "linux")]
    kill_strays(&folder.file_name().unwrap_or_default().to_string_lossy());
    _ = super::copy::remove(folder);
}

/// Kills the processes that were started in this folder. Daemons leave their process group, so they are found by the
/// marker variable.
#[cfg(target_os = "linux")]
fn kill_strays(folder_name: &str) {
    use nix::sys::signal::{SIGKILL, kill};
    let is_marked = |variable: &[u8]| {
        let variable = String::from_utf8_lossy(variable);
        variable.strip_prefix(MARKER).is_some_and(|folders| folders.split(' ').any(|folder| folder == folder_name))
    };
    for process in fs::read_dir("/proc").into_iter().flatten().flatten() {
        let Ok(id) = process.file_name().to_string_lossy().parse() else { continue };
        if fs::read(process.path().join("environ"))
            .is_ok_and(|variables| variables.split(|&byte| byte == 0).any(is_marked))
        {
            _ = kill(nix::unistd::Pid::from_raw(id), SIGKILL);
        }
    }
}
