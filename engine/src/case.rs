//! Converts a report to a case: one file with the findings and the relevant sources, which the web page can open.

use std::path::Path;

use fixpick_core::case::{CaseAttempt, CaseCause, CaseFile, CaseGroup, CaseLine, FailedTest, Findings, TestedPatch};
use fixpick_core::cause::Hunk;
use fixpick_core::change::Tree;
use fixpick_core::failure::Failure;

use crate::secrets::{bytes_without_keys, without_keys};
use crate::{Group, PassingPatch, Project, Report, Suspect, TestName, Trial, UserSources, Verdict};

const LONGEST_CODE: usize = 160;
const MOST_TEST_FILES: usize = 100;

impl Report {
    /// Converts the report to a case. The case includes the failing tests' sources, and per-test coverage if the
    /// project has it.
    pub fn to_case(&self, project: &Project) -> CaseFile {
        let snapshot = project.snapshot();
        let tests =
            snapshot.sources_of(&self.targets()).into_iter().take(MOST_TEST_FILES).map(|test| test.name.clone());
        let mut case = self.case(project.folder(), tests.collect(), &|path| snapshot.read(path));
        case.coverage = project.line_tests(&case.files.iter().map(|file| file.path.as_str()).collect());
        case
    }

    /// Converts a report from `locate_in_files` to a case. The case is named after `folder`.
    pub fn to_case_of_files(&self, folder: &Path, sources: &UserSources) -> CaseFile {
        crate::secrets::hide_keys_around(folder);
        self.case(folder, Vec::new(), &|name| sources.bytes_of(name))
    }

    fn case(&self, folder: &Path, test_files: Vec<String>, read: &dyn Fn(&str) -> Option<Vec<u8>>) -> CaseFile {
        // A case holds a limited number of files, so the most relevant ones come first.
        let faulty = self.groups.iter().flat_map(|group| &group.bug.faulty).map(|faulty| faulty.file.clone());
        let patched = self.patches.iter().flat_map(|patch| patch.proposal.change.files()).map(|(path, _)| path.into());
        let mut suspicious: Vec<_> = self.groups.iter().flat_map(|group| suspicious_lines(group).enumerate()).collect();
        suspicious.sort_by_key(|(rank, _)| *rank);
        let suspicious = suspicious.into_iter().map(|(_, suspect)| suspect.place.file.clone());
        let paths: Vec<_> = faulty.chain(test_files).chain(patched).chain(suspicious).collect();

        let folder = folder.canonicalize().unwrap_or_default();
        let findings = Findings {
            project: folder.file_name().map_or("project".into(), |name| name.to_string_lossy().into()),
            groups: (0..self.groups.len()).map(|index| self.case_group(index)).collect(),
            already_red: self.already_red.iter().map(TestName::to_string).collect(),
            warnings: self.warnings.iter().map(ToString::to_string).collect(),
            jdk: self.jdk,
            failures_left_out: None,
        };
        let mut case = CaseFile::new(findings, &paths, &|path| Some(bytes_without_keys(&read(path)?)));
        case.report = without_keys(&self.bug_report);
        case
    }

    fn case_group(&self, index: usize) -> CaseGroup {
        let group @ Group { bug, trials, rejected, plan, .. } = &self.groups[index];
        let mut patches = Vec::new();
        if let Some(Trial { tool, .. }) = group.passing_trial() {
            let own = self.patches.iter().filter(|patch| patch.origin.as_ref().is_some_and(|origin| origin.1 == index));
            let joined = self.patches.iter().filter(|patch| patch.origin.is_none());
            patches.extend(own.chain(joined).map(|patch| passing_patch(tool, patch)));
        }
        patches.extend(
            rejected
                .iter()
                .map(|patch| TestedPatch { diff: bytes_without_keys(patch.diff.bytes()).into(), ..patch.clone() }),
        );
        CaseGroup {
            failures: bug.failures.iter().map(failed_test).collect(),
            lines: suspicious_lines(group).take(CaseFile::MOST_LINES).map(line).collect(),
            faulty: bug
                .faulty
                .iter()
                .flat_map(|file| file.lines.iter().map(|&line| (file.file.clone(), line)))
                .collect(),
            features: bug.features.clone(),
            attempts: trials.iter().map(attempt).collect(),
            patches,
            plan: plan.iter().map(Into::into).collect(),
            cause: bug.cause.as_ref().map(|cause| CaseCause {
                base: cause.base.clone(),
                hunks: cause.hunks.iter().map(|hunk| Hunk { diff: without_keys(&hunk.diff), ..hunk.clone() }).collect(),
            }),
        }
    }
}

fn suspicious_lines(group: &Group) -> impl Iterator<Item = &Suspect> {
    group.bug.lines.iter().filter(|suspect| suspect.place.score > 0.0)
}

fn failed_test(failure: &Failure) -> FailedTest {
    FailedTest::from(&Failure { message: without_keys(&failure.message), ..failure.clone() })
}

fn line(Suspect { place, code, .. }: &Suspect) -> CaseLine {
    let code = without_keys(code).chars().take(LONGEST_CODE).collect();
    CaseLine { file: place.file.clone(), line: place.line, score: place.score, code }
}

fn attempt(trial: &Trial) -> CaseAttempt {
    CaseAttempt {
        tool: trial.tool.clone(),
        outcome: (trial.verdict != Some(Verdict::Inconclusive)).then_some(trial.attempt.outcome),
        tried: trial.tried,
        seconds: trial.attempt.seconds.map(|seconds| (seconds * 10.0).round() / 10.0),
        usd: trial.attempt.usd,
    }
}

fn passing_patch(tool: &str, patch: &PassingPatch) -> TestedPatch {
    TestedPatch {
        tool: tool.into(),
        verdict: Verdict::Passes,
        reason: match patch.origin {
            None => "This patch combines the best patches for several groups of failing tests.",
            Some(_) if patch.proposal.undoes_change => {
                "This patch only undoes all or part of the edit that broke the tests."
            }
            Some(_) => "",
        }
        .into(),
        cautions: patch.cautions(),
        diff: bytes_without_keys(&patch.proposal.change.to_diff()).into(),
    }
}
