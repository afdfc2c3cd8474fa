//! A temporary folder that takes its processes with it, and that a later run removes if this one is killed.

use std::fs::{self, File};
use std::path::Path;

use crate::error::InFile;
use crate::{Result, files};

pub(crate) const PREFIX: &str = "fixpick-copy-";
/// Every process that is started in the folder has this variable, and hands it on. Its value lists the folder.
pub(crate) const MARKER: &str = "FIXPICK_COPIES";
/// Locked for as long as the folder is in use.
const IN_USE: &str = "in-use";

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
            // It gets its name only once it is locked, so that no other run takes the folder for abandoned.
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

    /// The marker's value for this folder's processes. Fixpick may itself be a tool that another Fixpick runs.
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

/// Daemons leave their process group, so they are found by the marker.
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
