//! Finds out how a project builds, and runs its tests with Fixpick's agent in them.

mod gradle;
mod maven;

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{InFile, refuse};
use crate::jvm::{AgentJars, Artifact};
use crate::process::{self, Ending};
use crate::workspace::WorkingCopy;
use crate::{Command, Error, Monitor, Result, Warning, files};

/// A wrapper may first have to download its tool.
const LONGEST_START: Duration = Duration::from_secs(180);
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(600);

/// What differs from one build tool to the next.
pub(crate) trait BuildTool: Sync {
    fn name(&self) -> &'static str;
    /// Any of these in the project's root shows that it builds with this tool.
    fn build_files(&self) -> &'static [&'static str];
    fn program(&self) -> &'static str;
    /// The script by which a project brings its own version.
    fn wrapper(&self) -> &'static str;
    /// What a user types to run the integration tests too.
    fn all_tests_command(&self) -> &'static str;
    /// Runs every test of every module, whatever fails, with the agent in each test JVM. `{notes}` is its folder.
    fn test(&self, program: &Command, agent_jars: Option<&AgentJars>) -> Command;
    /// Arguments for `test` that leave out all but these test classes, which have their packages.
    fn only_classes(&self, classes: &[String]) -> Vec<String>;
    /// The user's own settings for the tool, outside any project.
    fn settings_files(&self) -> Vec<PathBuf>;
    /// The tool set up otherwise, if this output of `test` shows that Fixpick's own options broke tests.
    fn adjusted_after(&self, _output: &str) -> Option<&'static dyn BuildTool> {
        None
    }
    /// A command that saves artifacts in `folder`, from where the user's settings say. `scratch` is an empty folder within
    /// the copy of the project.
    fn download(&self, program: &Command, artifacts: &[Artifact], scratch: &Path, folder: &Path) -> Result<Command>;
}

const TOOLS: [&dyn BuildTool; 2] = [&maven::Maven { opens_java_lang: false }, &gradle::Gradle];

fn tool_in(folder: &Path) -> Option<&'static dyn BuildTool> {
    TOOLS.into_iter().find(|tool| tool.build_files().iter().any(|file| folder.join(file).is_file()))
}

/// The root of a build in the folders above, of which the project may be one module.
pub(crate) fn build_around(project: &Path) -> Option<String> {
    let has_build = |folder: &&Path| tool_in(folder).is_some();
    let project = project.canonicalize().ok()?;
    project.ancestors().skip(1).skip_while(|folder| !has_build(folder)).take_while(has_build).last().map(files::name)
}

pub(crate) fn tool_of(project: &Path) -> Result<&'static dyn BuildTool> {
    if !project.is_dir() {
        refuse!("{}: there is no such folder. Name the project's folder.", files::name(project));
    }
    if cfg!(windows) {
        refuse!(
            "Fixpick cannot run a Maven or Gradle build on native Windows. Run it in WSL, or give repair or check the test \
             command with --test."
        );
    }
    if let Some(tool) = tool_in(project) {
        return Ok(tool);
    }
    let root = build_around(project).map_or(String::new(), |root| format!(" ({root})"));
    refuse!(
        "{}: there is no Maven or Gradle build file (pom.xml, build.gradle) in it. Run this in the project's root{root}, \
         name that with --project, or give repair or check its test command with --test.",
        files::name(&project.canonicalize().unwrap_or(project.into()))
    )
}

/// On first use the project's own tool fetches JaCoCo, so that the user's mirrors and proxies hold.
pub(crate) fn toolkit_for(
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

/// The project's wrapper if that starts, and otherwise the installed program.
pub(crate) fn program_for(tool: &dyn BuildTool, copy: &WorkingCopy, monitor: &Monitor) -> Result<Command> {
    let (name, installed, wrapper) = (tool.name(), tool.program(), tool.wrapper());
    let installed = which::which(installed).map(|program| Command::of([files::name(&program)]));
    let script = format!("./{wrapper}");
    // A checkout from a zip has lost the right to execute.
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
