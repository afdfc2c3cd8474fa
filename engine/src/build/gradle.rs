//! Gradle's command lines: running the tests with Fixpick's agent, and downloading artifacts.

use std::path::{Path, PathBuf};

use super::BuildTool;
use crate::build_settings::gradle_user_home;
use crate::jvm::{AgentJars, Artifact};
use crate::{Command, Result, files};

pub(super) struct Gradle;

impl BuildTool for Gradle {
    fn name(&self) -> &'static str {
        "Gradle"
    }

    fn build_files(&self) -> &'static [&'static str] {
        &["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"]
    }

    fn program(&self) -> &'static str {
        "gradle"
    }

    fn wrapper(&self) -> &'static str {
        "gradlew"
    }

    fn all_tests_command(&self) -> &'static str {
        "gradle check"
    }

    fn test(&self, program: &Command, agent_jars: Option<&AgentJars>) -> Command {
        let command = program.with_values(Vec::new()).with_arguments(&["test", "--continue", "--console=plain"]);
        let Some(agent_jars) = agent_jars else { return command };
        command.with_arguments(&[
            "--init-script",
            &files::name(&agent_jars.gradle_script()),
            &format!("-Pfixpick.agent={}", files::name(&agent_jars.agent())),
            "-Pfixpick.notes={notes}",
            // With the configuration cache on, Gradle would skip the init script.
            "-Dorg.gradle.configuration-cache=false",
            "-Dorg.gradle.unsafe.configuration-cache=false",
            // Gradle's Isolated Projects feature requires the configuration cache, so it is turned off too.
            "-Dorg.gradle.isolated-projects=false",
            "-Dorg.gradle.unsafe.isolated-projects=false",
        ])
    }

    fn only_classes(&self, classes: &[String]) -> Vec<String> {
        vec![format!("-Pfixpick.classes={}", classes.join(","))]
    }

    fn settings_files(&self) -> Vec<PathBuf> {
        let home = gradle_user_home().unwrap_or_default();
        ["gradle.properties", "init.gradle", "init.gradle.kts", "init.d"].map(|file| home.join(file)).into()
    }

    fn download(&self, program: &Command, artifacts: &[Artifact], _scratch: &Path, folder: &Path) -> Result<Command> {
        let wanted = artifacts.iter().map(|Artifact { group, name, version, classifier, file }| {
            format!("'{file}': '{group}:{name}:{version}:{classifier}@jar',")
        });
        let script = include_str!("download.gradle").replace("/*ARTIFACTS*/", &String::from_iter(wanted));
        files::write(&folder.join("build.gradle"), script.as_bytes())?;
        files::write(&folder.join("settings.gradle"), b"rootProject.name = 'download'\n")?;
        Ok(program.with_arguments(&["--project-dir", &files::name(folder), "--console=plain", "help"]))
    }
}
