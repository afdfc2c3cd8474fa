//! The arguments that control the search of git's history for the edit that broke the tests, and the message for a
//! search that finds none.

use std::path::Path;

use anyhow::Result;
use fixpick_core::text::counted;
use fixpick_engine::Since;

#[derive(clap::Args)]
pub struct GitArguments {
    /// A commit, branch or tag at which the failing tests still passed [default: search git's history for one]
    ///
    /// Fixpick looks for the edit that broke the tests among the changes made since then.
    #[arg(long, value_name = "REF")]
    since: Option<String>,
    /// Do not search git's history for the edit that broke the tests
    #[arg(long, conflicts_with = "since")]
    no_git: bool,
}

impl GitArguments {
    pub fn since(&self, project: &Path) -> Result<Since> {
        Ok(match &self.since {
            Some(name) => Since::named(project, name)?,
            None if self.no_git => Since::Ignore,
            None => Since::Search,
        })
    }
}

/// The message that says why no breaking edit was found, and what the user can try.
pub fn no_cause_message(commits_tried: usize, is_shallow: bool) -> String {
    let finding = match commits_tried {
        0 => "git has no older commit to test".into(),
        count => format!("the failing tests also fail on the code of the {} tried", counted(count, "commit")),
    };
    let advice = if is_shallow {
        "This is a shallow clone, so git fetch --deepen=50 may help."
    } else {
        "That is usual for a new test. If you know a commit at which they pass, name it with --since."
    };
    format!("No breaking edit was found: {finding}. {advice}")
}
