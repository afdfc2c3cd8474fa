//! The arguments that say how a project is built and tested, and helpers that list tests and choose the exit code.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use fixpick_engine::{Command, Conclusion, ProjectOptions, TestCommands, TestName, listed_up_to, seconds};

use crate::output;

const MOST_TESTS_NAMED: usize = 5;

#[derive(clap::Args)]
pub struct TestArguments {
    /// A shell command that runs all tests and exits 0 if they pass. Use it if the build is not Maven or Gradle
    #[arg(long, value_name = "COMMAND")]
    test: Option<String>,
    /// With --test: a shell command that compiles the project. It runs first, and a patch that fails it is rejected
    #[arg(long, value_name = "COMMAND", requires = "test")]
    compile: Option<String>,
    /// With --test: a shell command that runs only the failing tests. It runs before --test, to reject patches sooner
    #[arg(long, value_name = "COMMAND", requires = "test")]
    failing_test: Option<String>,
    /// A failing test that the patch must fix. Can be repeated [default: all failing tests]
    ///
    /// Write it as Class, Class#method or pkg.Class#method. Other failing tests are then allowed to keep failing.
    #[arg(long, value_name = "TEST")]
    pub target: Vec<String>,
    /// The time limit for each build or test command, in seconds
    ///
    /// By default, the first run of Maven or Gradle gets an hour. A run with a patch is stopped once it has printed
    /// nothing for five times as long as the unpatched run took, and for at least 20 seconds.
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    /// Test every patch with Maven or Gradle itself
    ///
    /// By default, patches are first screened in a JVM that stays running, which is much faster.
    #[arg(long, conflicts_with = "test")]
    real_build: bool,
    #[command(flatten)]
    build: BuildArguments,
}

/// The arguments shared by all commands that run Maven or Gradle.
#[derive(clap::Args)]
pub struct BuildArguments {
    #[command(flatten)]
    writable: AllowWrite,
    /// Run the build again, even if its results are cached
    #[arg(long)]
    fresh: bool,
    /// Extra arguments for Maven or Gradle, given after two dashes: -- -pl core -am
    #[arg(last = true, value_name = "BUILD_ARGUMENT")]
    build_arguments: Vec<String>,
}

#[derive(clap::Args)]
pub struct AllowWrite {
    /// Let patched code write in this folder. Can be repeated
    ///
    /// By default, it can write only in its copy of the project and in the temporary folder. Give / to allow writing
    /// anywhere.
    #[arg(long = "allow-write", value_name = "DIR")]
    pub folders: Vec<PathBuf>,
}

impl TestArguments {
    pub fn options(&self) -> Result<ProjectOptions> {
        if self.test.is_some() && !self.build.build_arguments.is_empty() {
            bail!("the arguments after -- go to Maven or Gradle. With --test, write them into that command.");
        }
        let commands = self.test.as_deref().map(|all| TestCommands {
            compile: self.compile.as_deref().map(Command::shell),
            failing: self.failing_test.as_deref().map(Command::shell),
            all: Command::shell(all),
        });
        Ok(ProjectOptions {
            commands,
            without_warm_jvm: self.real_build,
            ..self.build.options(&self.target, self.timeout)?
        })
    }
}

impl BuildArguments {
    /// Builds the engine's options for a Maven or Gradle project. `timeout` is in seconds.
    pub fn options(&self, targets: &[String], timeout: Option<f64>) -> Result<ProjectOptions> {
        Ok(ProjectOptions {
            targets: targets.to_vec(),
            timeout: timeout.map(seconds).transpose()?,
            writable: self.writable.folders.clone(),
            is_fresh: self.fresh,
            build_arguments: self.build_arguments.clone(),
            ..ProjectOptions::default()
        })
    }
}

/// Lists the names of the first few tests, and says how many more there are.
pub fn named<'a>(tests: impl IntoIterator<Item = &'a TestName>) -> String {
    listed_up_to(MOST_TESTS_NAMED, ", ", tests)
}

/// Prints `title` and the first few test names on standard error. Prints nothing if there are no tests.
pub fn note_tests<'a>(title: &str, tests: impl IntoIterator<Item = &'a TestName>) {
    let names = named(tests);
    if !names.is_empty() {
        output::note(format!("{title}: {names}"));
    }
}

pub fn exit_code(conclusion: Conclusion) -> ExitCode {
    match conclusion {
        Conclusion::PatchPasses => ExitCode::SUCCESS,
        Conclusion::NoPatchPasses => ExitCode::FAILURE,
        Conclusion::NothingJudged => ExitCode::from(output::BAD_INPUT),
    }
}
