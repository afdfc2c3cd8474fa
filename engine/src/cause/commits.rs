//! Finds the base commits to compare a failing build with, and the edits made since each.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use fixpick_core::cause::{Edits, Hunk, without_renames};
use fixpick_core::change::{Change, Tree};

use super::experiment::may_matter;
use crate::error::refuse;
use crate::git::Git;
use crate::workspace::Snapshot;
use crate::{Result, files};

/// The distances from HEAD, in commits, at which to look for a base.
const DISTANCES: [usize; 8] = [0, 1, 2, 3, 5, 8, 16, 32];
/// The branches that the current branch has probably forked from.
const TRUNKS: [&str; 6] = ["origin/HEAD", "main", "master", "origin/main", "origin/master", "develop"];
/// A commit that differs in more files than this is too far back to be a useful base.
const MOST_CHANGED_FILES: usize = 500;
/// The most hunks to trace to their commit. Each needs a run of git.
const MOST_HUNKS_BLAMED: usize = 10;

/// Which commit the failing tests are compared with.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Since {
    /// Search for a commit at which the tests pass.
    #[default]
    Search,
    /// A commit's full hash.
    Commit(String),
    /// Git is not used.
    Ignore,
}

impl Since {
    /// Resolves a branch, tag or commit that the user named. If it has diverged from HEAD, their merge base is used.
    pub fn named(project: &Path, name: &str) -> Result<Self> {
        let git = Git { project: project.into() };
        if git.commit("HEAD").is_none() {
            refuse!("--since {name}: {} is not in a git repository with a commit.", files::name(project));
        }
        let Some(commit) = git.commit(name) else {
            refuse!("--since {name}: git knows no such commit. In a shallow clone, fetch more of the history first.");
        };
        Ok(Self::Commit(git.line(&["merge-base", "HEAD", &commit]).unwrap_or(commit)))
    }
}

impl Git {
    fn commit(&self, name: &str) -> Option<String> {
        self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")])
    }

    /// The first line of a commit's message.
    pub fn subject(&self, commit: &str) -> String {
        self.line(&["show", "--no-patch", "--no-show-signature", "--format=%s", commit]).unwrap_or_default()
    }

    /// The commit since `base` that made all these edits. `None` if there are several, or an edit is not committed.
    pub fn commit_that_made(&self, hunks: &[Hunk], base: &str) -> Option<String> {
        let mut commits = hunks.iter().map(|hunk| self.commit_of_hunk(hunk, base));
        let first = commits.next()??;
        (hunks.len() <= MOST_HUNKS_BLAMED && commits.all(|commit| commit.as_ref() == Some(&first))).then_some(first)
    }

    fn commit_of_hunk(&self, Hunk { file, line, diff, lines }: &Hunk, base: &str) -> Option<String> {
        let adds_lines = diff.lines().skip(2).any(|line| line.starts_with('+'));
        let mut commits = BTreeSet::new();
        if adds_lines {
            let range = format!("-L{line},{}", lines.last().unwrap_or(line));
            let blame = self.line(&["blame", "--no-textconv", "-l", "-s", &range, &format!("^{base}"), "--", file])?;
            // `git blame` marks lines that are unchanged since the base with `^`.
            commits.extend(blame.lines().filter_map(|line| Some(line.split_once(' ')?.0.to_string())));
            commits.retain(|commit| !commit.starts_with('^'));
        } else if self.output(&["cat-file", "blob", &format!("HEAD:./{file}")], b"")
            == std::fs::read(self.project.join(file)).ok()
        {
            // Git cannot blame a line that is gone.
            let touching = self.line(&["rev-list", "--no-merges", &format!("{base}..HEAD"), "--", file])?;
            commits.extend(touching.lines().map(String::from));
        }
        // The hash of an uncommitted line is all zeros.
        commits.pop_first().filter(|commit| commits.is_empty() && commit.bytes().any(|digit| digit != b'0'))
    }

    /// HEAD and its first-parent ancestors, as far back as the search for a base goes.
    pub fn ancestors(&self) -> Vec<String> {
        let most = format!("--max-count={}", DISTANCES[DISTANCES.len() - 1] + 1);
        let listed = self.line(&["rev-list", "--first-parent", &most, "HEAD", "--"]).unwrap_or_default();
        listed.lines().map(String::from).collect()
    }

    pub fn is_shallow(&self) -> bool {
        self.line(&["rev-parse", "--is-shallow-repository"]).is_some_and(|answer| answer == "true")
    }

    /// The commits to try as a base, in order: HEAD, the branch's fork point, and then further back. In a short
    /// history, the oldest commit is the last.
    pub fn bases(&self) -> Vec<String> {
        let ancestors = self.ancestors();
        let mut bases: Vec<_> =
            DISTANCES.iter().filter_map(|&back| ancestors.get(back).or(ancestors.last())).cloned().collect();
        bases.dedup();
        let forks = TRUNKS.iter().filter_map(|trunk| self.line(&["merge-base", "HEAD", trunk]));
        let distance =
            |fork: &String| self.line(&["rev-list", "--count", &format!("{fork}..HEAD")])?.parse::<usize>().ok();
        if let Some(fork) = forks.filter(|fork| distance(fork) > Some(0)).min_by_key(distance) {
            bases.retain(|base| *base != fork);
            bases.insert(1.min(bases.len()), fork);
        }
        bases
    }

    /// The edits from a commit to the snapshot that could change a test's result. `None` if there is none.
    pub fn edits_since(&self, commit: &str, snapshot: &Snapshot) -> Option<Edits> {
        let edits = Edits::of(&without_renames(&self.change_since(commit, snapshot)?));
        (!edits.all().is_empty()).then_some(edits)
    }

    /// The change from a commit to the snapshot. `None` if the commit does not contain the project, or too many files
    /// differ.
    fn change_since(&self, commit: &str, snapshot: &Snapshot) -> Option<Change> {
        self.line(&["ls-tree", "--name-only", commit])?;
        let tracked = self.paths(&["diff-index", "--name-only", "--relative", "--no-renames", "-z", commit, "--"])?;
        let untracked = self.paths(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        let mut paths: BTreeSet<_> = tracked.into_iter().chain(untracked).collect();
        // Symbolic links cannot be compared: git stores the link's target path, but the snapshot has the file's
        // contents.
        paths.retain(|path| may_matter(path) && !path.contains('\n') && !self.project.join(path).is_symlink());
        let requests: String = paths.iter().map(|path| format!("{commit}:./{path}\n")).collect();
        let output = self.output(&["cat-file", "--batch"], requests.as_bytes())?;
        let (mut rest, mut change) = (&output[..], Change::default());
        for path in &paths {
            change.set(path, next_blob(&mut rest)?, snapshot.read(path));
        }
        (change.files().count() <= MOST_CHANGED_FILES).then_some(change)
    }
}

/// Reads one reply of `git cat-file --batch`. `Some(None)` means that the commit does not have the file.
fn next_blob(output: &mut &[u8]) -> Option<Option<Vec<u8>>> {
    let mut header = String::new();
    std::io::BufRead::read_line(output, &mut header).ok()?;
    let Ok(size) = header.trim_end().rsplit(' ').next()?.parse::<usize>() else { return Some(None) };
    let mut bytes = vec![0; size + 1];
    output.read_exact(&mut bytes).ok()?;
    bytes.pop();
    Some(header.contains(" blob ").then_some(bytes))
}
