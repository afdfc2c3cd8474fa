//! Locates a fault from files that the user supplies, without running any tests.

use std::path::PathBuf;

use fixpick_core::failure::{Failure, by_cause, simple_name};
use fixpick_core::java::SourceFile;
use fixpick_core::limits;
use fixpick_core::text::counted;

use super::LocateOptions;
use super::user_evidence::{UserEvidence, tests_of, with_names};
use crate::{Group, LocatedBug, Monitor, Report, Result, Warning, advice, files, inputs};

/// The most groups to locate separately. The sources are scored again for each group.
const MOST_GROUPS: usize = 5;

/// The Java files of folders and zips that the user named.
pub struct UserSources {
    roots: Vec<PathBuf>,
    files: Vec<SourceFile>,
}

impl UserSources {
    pub fn read(roots: &[PathBuf], monitor: &Monitor) -> Result<Self> {
        Ok(Self { roots: roots.to_vec(), files: inputs::read_sources(roots, monitor)? })
    }

    /// The original bytes of a source file. For a file from a zip, only the decoded text is available.
    pub(crate) fn bytes_of(&self, name: &str) -> Option<Vec<u8>> {
        let path = if let [only] = &self.roots[..] { only.join(name) } else { name.into() };
        let text =
            || self.files.iter().find(|source| source.name == name).map(|source| source.text.clone().into_bytes());
        files::read(&path, limits::SOURCE).ok().or_else(text)
    }
}

/// Finds the suspicious lines of `sources`, using the coverage, failures and bug report in `options`. `targets` selects
/// failing tests; if it is empty, all count.
pub fn locate_in_files(
    sources: &UserSources,
    options: &LocateOptions,
    targets: &[String],
    monitor: &Monitor,
) -> Result<Report> {
    let mut groups = Vec::new();
    let failure_groups = if targets.is_empty() { in_groups(options, monitor) } else { vec![options.failures.clone()] };
    for failures in &failure_groups {
        let clues = UserEvidence { coverage: &options.coverage, failures, targets };
        let (failures, coverage) = (clues.wanted_failures()?, clues.readable_coverage(&options.bug_report, monitor)?);
        let lines = options.rank_lines(&sources.files, coverage.as_ref(), &failures, monitor)?;
        let failures = with_names(&failures);
        let tests = tests_of(&failures).collect();
        groups.push(Group::from(LocatedBug::new(tests, failures, &options.errors, lines, &sources.files)));
    }
    advice::add_plans(&mut groups, None, None)?;
    Ok(Report { groups, bug_report: options.bug_report.clone(), warnings: monitor.warnings(), ..Report::default() })
}

/// Groups the failures by likely cause. With coverage they stay in one group, because coverage relates failures better
/// than stack traces do.
fn in_groups(options: &LocateOptions, monitor: &Monitor) -> Vec<Vec<Failure>> {
    let mut groups = by_cause(&options.failures);
    if groups.len() > 1 {
        let mut largest: Vec<_> = groups.iter().take(MOST_GROUPS).map(|group| described(group)).collect();
        largest.extend((groups.len() > MOST_GROUPS).then(|| "and smaller ones".to_string()));
        monitor.warn(Warning::FailuresGrouped { groups: groups.len(), largest: largest.join("; ") });
    }
    if groups.len() < 2 || !options.coverage.is_empty() {
        return vec![options.failures.clone()];
    }
    if groups.len() > MOST_GROUPS {
        let rest = groups.split_off(MOST_GROUPS - 1).concat();
        groups.push(rest);
    }
    groups
}

/// Describes a group of failures in a few words: its first test and error, and how many more tests there are. `group`
/// must not be empty.
pub fn described(group: &[Failure]) -> String {
    let name = tests_of(&with_names(&group[..1])).next().map_or("a trace".into(), |test| test.to_string());
    let error = simple_name(&group[0].error);
    match group.len() - 1 {
        0 => format!("{name} ({error})"),
        more => format!("{name} ({error}) and {}", counted(more, "more test")),
    }
}
