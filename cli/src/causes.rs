//! The edit that broke the tests: the arguments for finding it, and its text.

use std::path::Path;

use anyhow::Result;
use fixpick_core::text::counted;
use fixpick_engine::{Cause, LocatedBug, Since};

const MOST_DIFF_LINES: usize = 40;
const LONGEST_VALUE: usize = 100;

#[derive(clap::Args)]
pub struct GitArguments {
    /// A commit, branch or tag at which the failing tests pass. The edit that broke them is sought among those made since
    /// [default: such a commit is searched for]
    #[arg(long, value_name = "REF")]
    since: Option<String>,
    /// Do not use git's history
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

/// Empty if no cause is known. Otherwise it ends in a blank line.
pub fn text(bug: &LocatedBug) -> String {
    let Some(cause @ Cause { targets, base, hunks, subject, .. }) = &bug.cause else { return String::new() };
    let tests =
        if targets.len() == 1 { "This test passes".into() } else { format!("These {} tests pass", targets.len()) };
    let them = if targets.len() == 1 { "it" } else { "them" };
    let edits = match hunks.len() {
        1 => format!("This later edit broke {them}"),
        count => {
            format!("To mend {them}, these {count} later edits must all be undone. The most suspicious comes first")
        }
    };
    let diff = cause.diff();
    let mut lines: Vec<_> = diff.lines().take(MOST_DIFF_LINES).map(|line| format!("  {line}")).collect();
    let left_out = diff.lines().count() - lines.len();
    lines.extend((left_out > 0).then(|| format!("  ... and {}, which --json has", counted(left_out, "more line"))));
    format!(
        "\n{tests} on the older code of commit {base:.7} (\"{subject}\"). {edits}:\n{}\n{}\n",
        lines.join("\n"),
        remark(cause, bug)
    )
}

pub fn why_none(commits_tried: usize, is_shallow: bool) -> String {
    let finding = match commits_tried {
        0 => "git has no older code to try".into(),
        count => format!("the failing tests did not pass on the code of the {} tried", counted(count, "older commit")),
    };
    let advice = if is_shallow {
        "This is a shallow clone, so git fetch --deepen=50 may help."
    } else {
        "That is usual for a new test. If you know a commit at which they pass, name it with --since."
    };
    format!("No breaking edit was found: {finding}. {advice}")
}

fn remark(cause: &Cause, bug: &LocatedBug) -> String {
    if cause.is_in_build_file {
        return "Fixpick does not patch build files. Undo that edit yourself, or adapt the code to it.\n".into();
    }
    if cause.is_in_tests {
        return "That edit is to a test, and Fixpick does not patch tests. If the edit is right, the main code needs a matching change.\n".into();
    }
    if !cause.looks_deliberate {
        return String::new();
    }
    let values =
        bug.failures.iter().find_map(|failure| Some((failure.test.as_deref()?, failure.expected_and_actual()?)));
    let values = values.map(|(test, (expected, actual))| {
        format!("\n{test} expects <{expected:.LONGEST_VALUE$}>, and now gets <{actual:.LONGEST_VALUE$}>.")
    });
    format!("The edit looks deliberate, so it may be the test that is out of date.{}\n", values.unwrap_or_default())
}
