//! The arguments that say how a project is tested, and the exit code that follows from its verdicts.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use fixpick_engine::{Command, Conclusion, ProjectOptions, TestCommands, TestName, listed_up_to, seconds};

use crate::output;

const MOST_TESTS_NAMED: usize = 5;

#[derive(clap::Args)]
pub struct TestArguments {
    /// For any other build than Maven or Gradle: runs all tests, and exits 0 when they pass. A shell reads it
    #[arg(long, value_name = "COMMAND")]
    test: Option<String>,
    /// With --test: runs first, and a patch that does not compile is dropped
    #[arg(long, value_name = "COMMAND", requires = "test")]
    compile: Option<String>,
    /// With --test: runs only the failing tests, before all of them
    #[arg(long, value_name = "COMMAND", requires = "test")]
    failing_test: Option<String>,
    /// A failing test that the patch must mend: Class, Class#method or pkg.Class#method [default: all that fail]
    #[arg(long, value_name = "TEST")]
    pub target: Vec<String>,
    /// Seconds for each build or command [default: until it is silent for five times the unpatched run, and at least 20;
    /// an hour for the first run of Maven or Gradle]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    /// Test every patch with Maven or Gradle itself, and not in a warm JVM
    #[arg(long, conflicts_with = "test")]
    real_build: bool,
    #[command(flatten)]
    build: BuildArguments,
}

/// What every command takes that runs Maven or Gradle.
#[derive(clap::Args)]
pub struct BuildArguments {
    #[command(flatten)]
    writable: AllowWrite,
    /// Run the build although the cache has its results
    #[arg(long)]
    fresh: bool,
    /// Further arguments for Maven or Gradle, such as -pl core -am
    #[arg(last = true, value_name = "BUILD_ARGUMENT")]
    build_arguments: Vec<String>,
}

#[derive(clap::Args)]
pub struct AllowWrite {
    /// A folder in which patched code may write, besides its copy of the project and the temporary folder. / lifts the limit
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
    /// `timeout` is in seconds.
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

/// The first few.
pub fn named<'a>(tests: impl IntoIterator<Item = &'a TestName>) -> String {
    listed_up_to(MOST_TESTS_NAMED, ", ", tests)
}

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
