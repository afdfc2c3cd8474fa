//! Maven's command lines: running the tests with Fixpick's agent, and downloading artifacts.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use fixpick_core::failure::simple_name;
use regex_lite::Regex;

use super::BuildTool;
use crate::jvm::{AgentJars, Artifact};
use crate::{Command, Result, files};

/// Matches Maven's log line for JaCoCo 0.8.3 to 0.8.8. These versions open `java.lang` to the tests as a side effect,
/// and some mocking libraries work only because of that.
static OPENING_JACOCO: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"jacoco(-maven-plugin)?:0\.8\.[3-8]:prepare-agent").expect("the pattern is valid"));

/// The formatters and style checks to skip, each as the prefix of its `.skip` property. A style check could reject a
/// patch for its spacing before any test runs, and a formatter would move the lines that coverage is measured on.
const STYLE_PLUG_INS: [&str; 9] = [
    "checkstyle",
    "fmt",
    "formatter",
    "impsort",
    "prettier",
    "spotless",
    "spotless.apply",
    "spotless.check",
    "spring-javaformat",
];

pub(super) struct Maven {
    /// Whether to pass `--add-opens` for `java.lang`, as the build's own JaCoCo would have opened it.
    pub opens_java_lang: bool,
}

impl BuildTool for Maven {
    fn name(&self) -> &'static str {
        "Maven"
    }

    fn build_files(&self) -> &'static [&'static str] {
        &["pom.xml"]
    }

    fn program(&self) -> &'static str {
        "mvn"
    }

    fn wrapper(&self) -> &'static str {
        "mvnw"
    }

    fn all_tests_command(&self) -> &'static str {
        "mvn verify"
    }

    fn test(&self, program: &Command, agent_jars: Option<&AgentJars>) -> Command {
        let mut command = program.with_values(Vec::new()).with_arguments(&[
            "--batch-mode",
            "test",
            // Build and test later modules even if an earlier module has failing tests.
            "-Dmaven.test.failure.ignore=true",
            "--fail-at-end",
            // Keep full stack traces, in case the XML reports are the only source of results.
            "-DtrimStackTrace=false",
            // Fixpick brings its own JaCoCo, and a JVM can hold only one.
            "-Djacoco.skip=true",
        ]);
        // Maven exits before the optimising JIT compiler pays off.
        command.options.push(("MAVEN_OPTS", "-XX:TieredStopAtLevel=1".into()));
        let agent =
            agent_jars.map(|agent_jars| format!("\"-javaagent:{}={{notes}}\"", files::name(&agent_jars.agent())));
        let opening = self.opens_java_lang.then(|| "--add-opens=java.base/java.lang=ALL-UNNAMED".to_string());
        let arguments: Vec<_> = agent.into_iter().chain(opening).collect();
        if !arguments.is_empty() {
            // Surefire adds these to the pom's own argLine. JAVA_TOOL_OPTIONS would also reach JVMs that tests start.
            command.arguments.push(format!("-Dmaven.surefire.debug={}", arguments.join(" ")));
        }
        command.arguments.extend(STYLE_PLUG_INS.map(|plug_in| format!("-D{plug_in}.skip=true")));
        command
    }

    fn only_classes(&self, classes: &[String]) -> Vec<String> {
        let names = classes.iter().map(|class| simple_name(class));
        let with_nested: Vec<_> = names.map(|name| format!("{name},{name}$*")).collect();
        // Most modules contain none of these classes, which must not fail the build.
        let lenient = ["-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"].map(String::from);
        [format!("-Dtest={}", with_nested.join(","))].into_iter().chain(lenient).collect()
    }

    fn settings_files(&self) -> Vec<PathBuf> {
        let home = dirs::home_dir().unwrap_or_default();
        [".m2/settings.xml", ".m2/toolchains.xml", ".mavenrc"].map(|file| home.join(file)).into()
    }

    fn adjusted_after(&self, output: &str) -> Option<&'static dyn BuildTool> {
        let misses_jacoco = output.contains("does not \"opens java.lang\"") && OPENING_JACOCO.is_match(output);
        misses_jacoco.then_some(&Maven { opens_java_lang: true })
    }

    fn download(&self, program: &Command, artifacts: &[Artifact], scratch: &Path, folder: &Path) -> Result<Command> {
        let copies = artifacts.iter().map(|Artifact { group, name, version, classifier, file }| {
            format!(
                "<artifactItem><groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version>\
                 <classifier>{classifier}</classifier><destFileName>{file}</destFileName></artifactItem>"
            )
        });
        // The pom goes inside the copy of the project, because Maven searches upwards from it for the `.mvn` folder.
        let pom = scratch.join("pom.xml");
        let text = include_str!("download-pom.xml").replace("<!--ARTIFACTS-->", &String::from_iter(copies));
        files::write(&pom, text.as_bytes())?;
        let output = format!("-Dfixpick.output={}", files::name(folder));
        Ok(program.with_arguments(&["--batch-mode", "--file", &files::name(&pom), &output, "dependency:copy"]))
    }
}
