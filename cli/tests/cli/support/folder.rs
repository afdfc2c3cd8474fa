//! A temporary folder that belongs to one test, and its files.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::{CART, in_repository, parse, quote};

pub const FIXPICK: &str = env!("CARGO_BIN_EXE_fixpick");

/// Commands run in `root`, and all names are relative to it. Beside it lie `../tmp`, which is their `TMPDIR`,
/// `../cache`, which is their `FIXPICK_CACHE`, and `../bin`, which is first on their `PATH` and holds `fixpick`.
pub struct Folder {
    pub root: PathBuf,
    pub(super) variables: BTreeMap<String, OsString>,
    _holder: TempDir,
}

impl Folder {
    /// A folder that holds `Cart.java`.
    pub fn new() -> Self {
        let folder = Self::empty();
        folder.write("Cart.java", CART);
        folder
    }

    pub fn empty() -> Self {
        let holder = tempfile::Builder::new().prefix("fixpick-test-").tempdir().unwrap();
        let [root, temporary, bin, cache] =
            ["work", "tmp", "bin", "cache"].map(|name| holder.path().canonicalize().unwrap().join(name));
        for folder in [&root, &temporary, &bin, &cache] {
            fs::create_dir(folder).unwrap();
        }
        symlink(FIXPICK, bin.join("fixpick")).unwrap();
        // The tests share the compiled agent, but not the logs: a run deletes all but the newest of those.
        let agents = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fixpick-cache/agents");
        fs::create_dir_all(&agents).unwrap();
        symlink(agents, cache.join("agents")).unwrap();
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths([bin].into_iter().chain(std::env::split_paths(&inherited))).unwrap();

        let mut folder = Self { root, variables: BTreeMap::new(), _holder: holder };
        folder.set_variable("PATH", path);
        folder.set_variable("TMPDIR", temporary);
        folder.set_variable("FIXPICK_CACHE", cache);
        folder
    }

    /// Sets an environment variable for all later commands.
    pub fn set_variable(&mut self, name: &str, value: impl Into<OsString>) {
        self.variables.insert(name.into(), value.into());
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// A file's full path as a word for the shell. Commands that run in a copy of the project reach the folder by it.
    pub fn quoted_path(&self, name: &str) -> String {
        quote(self.path(name).to_str().unwrap())
    }

    pub fn exists(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&self.bytes(name)).into_owned()
    }

    #[track_caller]
    pub fn read_json(&self, name: &str) -> Value {
        parse(&self.read(name))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn append(&self, name: &str, text: &str) {
        self.write(name, self.read(name) + text);
    }

    /// Replaces the first `old` in a file, which must contain it.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        super::assert_contains(&text, old);
        self.write(name, text.replacen(old, new, 1));
    }

    /// Writes an executable file.
    pub fn write_program(&self, name: &str, text: &str) {
        self.write(name, text);
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    pub fn remove(&self, name: &str) {
        let path = self.path(name);
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }.unwrap();
    }

    pub fn rename(&self, old: &str, new: &str) {
        fs::create_dir_all(self.path(new).parent().unwrap()).unwrap();
        fs::rename(self.path(old), self.path(new)).unwrap();
    }

    pub fn link(&self, name: &str, target: impl AsRef<Path>) {
        symlink(target, self.path(name)).unwrap();
    }

    /// Copies a file or a folder of the repository to `name`.
    pub fn copy_in(&self, source: &str, name: &str) {
        let source = in_repository(source);
        for file in files_below(&source) {
            let target = if file == source {
                self.path(name)
            } else {
                self.path(name).join(file.strip_prefix(&source).unwrap())
            };
            fs::create_dir_all(target.parent().unwrap()).unwrap();
            fs::copy(file, target).unwrap();
        }
    }

    /// The names in a folder, sorted.
    pub fn list(&self, name: &str) -> Vec<String> {
        super::sorted(
            fs::read_dir(self.path(name)).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()),
        )
    }

    /// Every file below a folder, with its text.
    pub fn snapshot(&self, name: &str) -> BTreeMap<String, String> {
        let with_text = |file: PathBuf| {
            let name = file.strip_prefix(&self.root).unwrap().to_str().unwrap().to_string();
            let text = self.read(&name);
            (name, text)
        };
        files_below(&self.path(name)).into_iter().map(with_text).collect()
    }

    /// Fails if a command has left anything in its `TMPDIR`.
    #[track_caller]
    pub fn assert_no_temporary_files(&self) {
        assert_eq!(self.list("../tmp"), [""; 0]);
    }
}

fn files_below(path: &Path) -> Vec<PathBuf> {
    WalkDir::new(path).into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()).collect()
}

/// A folder of the user's, where patched code may not write. It holds `thesis.txt`.
pub fn users_folder() -> TempDir {
    let folder = tempfile::Builder::new().prefix("fixpick-test-").tempdir_in("/var/tmp").unwrap();
    fs::write(folder.path().join("thesis.txt"), "").unwrap();
    folder
}
