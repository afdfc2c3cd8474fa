use std::path::{Path, PathBuf};

use super::BuildTool;
use crate::jvm::{Artifact, Toolkit};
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

    fn test(&self, program: &Command, toolkit: Option<&Toolkit>) -> Command {
        let command = program.with_values(Vec::new()).with_arguments(&["test", "--continue", "--console=plain"]);
        let Some(toolkit) = toolkit else { return command };
        command.with_arguments(&[
            "--init-script",
            &files::name(&toolkit.gradle_script()),
            &format!("-Pfixpick.agent={}", files::name(&toolkit.agent())),
            "-Pfixpick.notes={notes}",
            // A cached configuration would not run the script.
            "-Dorg.gradle.configuration-cache=false",
            "-Dorg.gradle.unsafe.configuration-cache=false",
            // Isolated Projects needs that cache.
            "-Dorg.gradle.isolated-projects=false",
            "-Dorg.gradle.unsafe.isolated-projects=false",
        ])
    }

    fn only_classes(&self, classes: &[String]) -> Vec<String> {
        vec![format!("-Pfixpick.classes={}", classes.join(","))]
    }

    fn settings_files(&self) -> Vec<PathBuf> {
        let usual = || dirs::home_dir().unwrap_or_default().join(".gradle");
        let home = std::env::var_os("GRADLE_USER_HOME").map_or_else(usual, PathBuf::from);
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
