//! A private copy of the project's git repository, for builds that ask git for their version.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Where git keeps a checkout's data. The two folders differ in a worktree.
pub(crate) struct GitRepository {
    /// The folder with this checkout's `HEAD` and `index`.
    own: PathBuf,
    /// The folder with the objects and references.
    common: PathBuf,
}

impl GitRepository {
    /// Finds the repository that contains the project, in its own folder or the nearest one above it.
    pub fn around(project: &Path) -> Option<Self> {
        let project = project.canonicalize().ok()?;
        let dot_git = project.ancestors().map(|folder| folder.join(".git")).find(|path| path.exists())?;
        // In a worktree or a submodule, `.git` is a file that names the folder.
        let own = match fs::read_to_string(&dot_git) {
            Ok(text) => dot_git.with_file_name("").join(text.strip_prefix("gitdir:")?.trim()),
            Err(_) => dot_git,
        };
        let common = fs::read_to_string(own.join("commondir")).map_or(own.clone(), |path| own.join(path.trim()));
        Some(Self { own, common })
    }

    /// Copies the repository to `copy`, as an ordinary `.git` folder that does not refer to the user's checkout.
    pub(super) fn copy_to(&self, copy: &Path) -> io::Result<()> {
        let is_needed = |entry: &walkdir::DirEntry| {
            entry.depth() != 1 || !["worktrees", "modules", "lfs"].iter().any(|name| entry.file_name() == *name)
        };
        for entry in walkdir::WalkDir::new(&self.common).into_iter().filter_entry(is_needed).flatten() {
            let path = copy.join(entry.path().strip_prefix(&self.common).map_err(io::Error::other)?);
            if entry.file_type().is_dir() {
                fs::create_dir_all(path)?;
            } else if entry.file_type().is_file() {
                fs::copy(entry.path(), path)?;
            }
        }
        for name in ["HEAD", "index"].into_iter().filter(|name| self.own.join(name).is_file()) {
            fs::copy(self.own.join(name), copy.join(name))?;
        }
        let settings = fs::read_to_string(copy.join("config")).unwrap_or_default();
        let names_checkout = |line: &str| matches!(line.split('=').next().map(str::trim), Some("worktree" | "bare"));
        fs::write(
            copy.join("config"),
            settings.split_inclusive('\n').filter(|line| !names_checkout(line)).collect::<String>(),
        )
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Command;
    use std::sync::Arc;

    use super::*;
    use crate::Monitor;
    use crate::workspace::{LeftOut, Snapshot, WorkingCopy};

    fn shell(folder: &Path, script: &str) -> String {
        let output = Command::new("sh").current_dir(folder).args(["-ec", script]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[test]
    fn git_works_in_the_copy_of_a_root_a_subfolder_and_a_worktree_and_leaves_the_users_repository_alone() {
        let folder = tempfile::tempdir().unwrap();
        shell(
            folder.path(),
            "git init -q -b trunk all; cd all; mkdir backend; touch backend/pom.xml; git add .
            git -c user.name=Test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm Start
            git worktree add -q -b feature ../other",
        );
        for (project, branch) in
            [("all", "trunk"), ("all/backend", "trunk"), ("other", "feature"), ("other/backend", "feature")]
        {
            let project = folder.path().join(project);
            let mut snapshot = Snapshot::take(&project, &LeftOut::default(), &Monitor::silent()).unwrap();
            snapshot.add_git(&GitRepository::around(&project).unwrap()).unwrap();
            let snapshot = Arc::new(snapshot);
            let mut copy = WorkingCopy::new(&snapshot).unwrap();
            copy.reset().unwrap();
            let printed = shell(
                copy.folder(),
                "git branch --show-current; git log --format=%s; git update-ref refs/tags/made HEAD",
            );
            assert_eq!(printed, format!("{branch}\nStart\n"));
            assert_eq!(shell(&project, "git tag"), "");
        }
    }
}
