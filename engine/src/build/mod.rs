//! Detects a project's build tool, Maven or Gradle, and makes the commands that run its tests with Fixpick's agent.

mod gradle;
mod maven;

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{InFile, refuse};
use crate::jvm::{AgentJars, Artifact};
use crate::process::{self, Ending};
use crate::workspace::WorkingCopy;
use crate::{Command, Error, Monitor, Result, Warning, files};

/// The timeout for a wrapper's first start. It is long because the wrapper may have to download its tool.
const LONGEST_START: Duration = Duration::from_secs(180);
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(600);

/// What differs from one build tool to the next.
pub(crate) trait BuildTool: Sync {
    fn name(&self) -> &'static str;
    /// Any of these in the project's root shows that it builds with this tool.
    fn build_files(&self) -> &'static [&'static str];
    fn program(&self) -> &'static str;
    /// The name of the wrapper script, such as `mvnw`, with which a project pins its version of the tool.
    fn wrapper(&self) -> &'static str;
    /// What a user types to run the integration tests too.
    fn all_tests_command(&self) -> &'static str;
    /// The command that runs every test of every module, even after failures, with the agent in each test JVM. The
    /// placeholder `{notes}` in it stands for the agent's output folder.
    fn test(&self, program: &Command, agent_jars: Option<&AgentJars>) -> Command;
    /// Extra arguments that limit the `test` command to these classes, given by their fully qualified names.
    fn only_classes(&self, classes: &[String]) -> Vec<String>;
    /// The user's own settings for the tool, outside any project.
    fn settings_files(&self) -> Vec<PathBuf>;
    /// A reconfigured tool to try again with, if this output of the `test` command shows that Fixpick's own options
    /// broke some tests.
    fn adjusted_after(&self, _output: &str) -> Option<&'static dyn BuildTool> {
        None
    }
    /// A command that downloads artifacts into `folder`, using the repositories in the user's settings. `scratch` is an
    /// empty folder inside the copy of the project.
    fn download(&self, program: &Command, artifacts: &[Artifact], scratch: &Path, folder: &Path) -> Result<Command>;
}

const TOOLS: [&dyn BuildTool; 2] = [&maven::Maven { opens_java_lang: false }, &gradle::Gradle];

fn tool_in(folder: &Path) -> Option<&'static dyn BuildTool> {
    TOOLS.into_iter().find(|tool| tool.build_files().iter().any(|file| folder.join(file).is_file()))
}

/// The root of an enclosing build in the parent folders, if there is one. The project may be one of its modules.
pub(crate) fn build_around(project: &Path) -> Option<String> {
    let has_build = |folder: &&Path| tool_in(folder).is_some();
    let project = project.canonicalize().ok()?;
    project.ancestors().skip(1).skip_while(|folder| !has_build(folder)).take_while(has_build).last().map(files::name)
}

/// The project's build tool. Fails with advice if the project has no build file, or on native Windows.
pub(crate) fn tool_of(project: &Path) -> Result<&'static dyn BuildTool> {
    if !project.is_dir() {
        refuse!("{}: there is no such folder. Name the project's folder.", files::name(project));
    }
    if cfg!(windows) {
        refuse!(
            "Fixpick cannot run a Maven or Gradle build on native Windows. Run it in WSL, or pass the test \
             command to `repair` or `check` with --test."
        );
    }
    if let Some(tool) = tool_in(project) {
        return Ok(tool);
    }
    let root = build_around(project).map_or(String::new(), |root| format!(" ({root})"));
    refuse!(
        "{}: there is no Maven or Gradle build file (pom.xml, build.gradle) in it. Run fixpick in the project's \
         root{root}, name that folder with --project, or pass the test command to `repair` or `check` with --test.",
        files::name(&project.canonicalize().unwrap_or(project.into()))
    )
}

/// The agent's jars, which are made on first use. The project's own build tool downloads JaCoCo, so that the user's
/// mirrors and proxies apply.
pub(crate) fn agent_jars_for(
    tool: &dyn BuildTool,
    program: &Command,
    copy: &WorkingCopy,
    monitor: &Monitor,
) -> Result<AgentJars> {
    let fetch = |artifacts: &[Artifact], folder: &Path| {
        let scratch = files::private_temporary_folder("fixpick-download-", copy.folder()).in_file(copy.folder())?;
        let download = tool.download(program, artifacts, scratch.path(), folder)?;
        process::run(&download, copy, LONGEST_DOWNLOAD.into(), None, monitor)
            .succeeded(&format!("{} cannot fetch JaCoCo from Maven Central.", tool.name()))?;
        Ok(())
    };
    AgentJars::prepare(fetch, copy, monitor)
}

/// The command that starts the build tool: the project's wrapper if that works, and otherwise the installed program.
pub(crate) fn program_for(tool: &dyn BuildTool, copy: &WorkingCopy, monitor: &Monitor) -> Result<Command> {
    let (name, installed, wrapper) = (tool.name(), tool.program(), tool.wrapper());
    let installed = which::which(installed).map(|program| Command::of([files::name(&program)]));
    let script = format!("./{wrapper}");
    // Run the wrapper through bash, since a checkout from a zip file has lost its executable bit.
    let own = Command::of(["bash".into(), script]);
    if !copy.folder().join(wrapper).is_file() {
        return installed.map_err(|_| {
            Error::Harness(format!(
                "the project builds with {name}, and {} is not installed. Install it.",
                tool.program()
            ))
        });
    }
    let start = process::run(&own.with_arguments(&["--version"]), copy, LONGEST_START.into(), None, monitor);
    match (&start.ending, installed) {
        (Ending::Exited(0) | Ending::Cancelled, _) | (_, Err(_)) => {
            start.succeeded(&format!("{wrapper} does not start, and {name} is not installed."))?;
            Ok(own)
        }
        (_, Ok(installed)) => {
            monitor.warn(Warning::WrapperDoesNotStart { wrapper, tool: name });
            Ok(installed)
        }
    }
}
