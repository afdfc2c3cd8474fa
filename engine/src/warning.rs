//! Warnings: problems that affect a result but do not stop the run.

use std::time::Duration;

use fixpick_core::history::Outcome;
use fixpick_core::rank::PlanWarning;

use crate::test_name::listed;
use crate::{Error, TestName};

pub(crate) const RISK_OF_ALLOWING: &str = "A wrong patch can then change or delete any file in that folder.";

/// A problem that the user should know about. It is serialised to JSON as its message.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Warning {
    #[error("Skipped {0}")]
    SkippedInput(Error),
    #[error("Skipped the coverage: {0}")]
    SkippedCoverage(Error),
    /// A warning from reading test output or coverage, or from locating the fault with them.
    #[error("{0}")]
    AboutEvidence(String),
    #[error("{0}")]
    AboutPlan(PlanWarning),
    /// A warning that was stored with a cached test run, and is repeated when that run is reused.
    #[error("{0}")]
    OfCachedRun(String),

    #[error(
        "the failing tests seem to have unrelated causes, so they are split into {0} groups. Use --target to choose \
         the tests yourself."
    )]
    TargetsGrouped(usize),
    #[error(
        "the failing tests seem to have unrelated causes, in {groups} groups: {largest}. Use --target to choose the \
         tests yourself."
    )]
    FailuresGrouped { groups: usize, largest: String },
    #[error(
        "the failing tests seem to have unrelated causes, and a patch must fix them all. Use --target to choose only \
         some."
    )]
    UnrelatedTargets,

    #[error("the project's {wrapper} does not start, so the installed {tool} is used.")]
    WrapperDoesNotStart { wrapper: &'static str, tool: &'static str },
    #[error(
        "there is no coverage, and every patch needs a full build, because Fixpick could not set up its JVM agent: {0}"
    )]
    NoAgent(String),
    #[error(
        "Fixpick's JVM agent could not follow the tests, which happens if the build does not fork a JVM for them. So \
         there is no coverage, and every patch needs a full build."
    )]
    TestsNotFollowed,
    #[error("the test runner itself crashed on {}. Those tests are ignored; the build log says why.", .0.join(", "))]
    RunnerCrashed(Vec<String>),
    #[error(
        "the build's `test` does not run its integration tests ({}), so no verdict covers them. To include them, run \
         repair or check with --test '{command}'.",
        listed(.classes)
    )]
    IntegrationTestsNotRun { classes: Vec<String>, command: &'static str },
    #[error(
        "the build rewrites sources before it compiles them, which moves their lines, so these have no coverage: {}. Run \
         the build once yourself, so that it has nothing left to rewrite.",
        listed(.0)
    )]
    SourcesRewritten(Vec<String>),
    #[error(
        "some or all coverage is lost for {}, so a faulty line there may be missed. That happens when a mocking library or \
         an agent rewrites a class, when a method is too long for JaCoCo, or without debug information.",
        listed(.0)
    )]
    CoverageLost(Vec<String>),
    #[error(
        "these tests write outside the project's copy and the temporary folder, so they are left out of every \
         verdict: {} (evidence: {sign}). To include them, add --allow-write DIR. {RISK_OF_ALLOWING}",
        listed(.tests)
    )]
    TestsNeedToWrite { tests: Vec<TestName>, sign: String },
    /// A patch got no verdict because it was not allowed to write a file. Holds the reason for the first such patch.
    #[error("not every patch can be judged: {0}")]
    WriteRefused(String),
    #[error(
        "these tests did not end, so Fixpick stopped them and counts them as failing: {}. If they are only slow, raise --timeout.",
        listed(.0)
    )]
    TestsStopped(Vec<TestName>),
    #[error(
        "the search for the edit that broke the tests was stopped after {} s. If you know a commit at which they pass, name it \
         with --since.",
        .0.as_secs()
    )]
    CauseSearchTimedOut(Duration),
    #[error(
        "the failing tests do not pass on the code of {0} either, or cannot run there, so Fixpick cannot tell which \
         later edit broke them."
    )]
    NoCauseSince(String),
    #[error("{0} ended its JVM, so the tests after it did not run.")]
    JvmEnded(TestName),
    #[error(
        "these tests failed and then passed without a patch, so they are ignored: {}. They are flaky, or are affected \
         by measuring coverage.",
        listed(.0)
    )]
    Flaky(Vec<TestName>),
    #[error(
        "the tests time out after {} s without a patch. Unless the bug is an endless loop, raise the timeout. A patch \
         can still pass, but no attempt is recorded as failed.",
        .0.as_secs_f64()
    )]
    UnpatchedTimeOut(Duration),
    #[error("the test command fails, but names no failed test. Check that it runs the tests:{output}")]
    NoFailedTestNamed { output: String },

    #[error(
        "the warm JVM disagrees with the real build without a patch ({0}), so the real build tests every patch. That \
         is much slower than the warm JVM, which stays running between patches."
    )]
    WarmJvmDisagrees(String),
    #[error(
        "the warm JVM disagrees with the real build on the unpatched {} ({reason}), so the real build tests the \
         patches there.",
        .files.join(" and ")
    )]
    WarmJvmDisagreesOnFiles { files: Vec<String>, reason: String },
    #[error(
        "these tests pass in the real build but do not pass in the warm JVM (Fixpick's fast test runner), so only the \
         real build runs them: {}.",
        listed(.0)
    )]
    WarmJvmDisagreesOnTests(Vec<TestName>),
    #[error("the warm JVM (Fixpick's fast test runner) cannot judge some patches ({0}), so the real build tests them.")]
    WarmJvmCannotJudge(String),
    #[error("a patch passed in the warm JVM (Fixpick's fast test runner), but not in the real build: {0}")]
    OnlyWarmJvmPassed(String),

    #[error("the history keeps its earlier outcome for {tool} on this bug: {outcome}.")]
    EarlierOutcomeKept { tool: String, outcome: Outcome },
    #[error(
        "{tool}'s cost is left out, because its {{cost}} file is invalid. The file must hold an amount in dollars, \
         such as 0.25 or {{\"usd\": 0.25}}."
    )]
    UnreadableCost { tool: String },
    #[error("{host} refuses the setting `{field}`, so the request is sent again without it.")]
    FieldRefused { host: String, field: &'static str },
    #[error(
        "the context of {model}'s server is too small, so the model gets fewer rounds or a shorter prompt. Enlarge \
         the context, as with OLLAMA_CONTEXT_LENGTH=16384 for Ollama or --ctx-size 16384 for llama.cpp."
    )]
    ContextTooSmall { model: String },
    #[error("{host}: {reason}, so the request is sent again.")]
    AskingAgain { host: String, reason: String },
}

impl serde::Serialize for Warning {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
