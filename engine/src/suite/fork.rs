//! The configuration of a test JVM that the build forked. A warm JVM is started with the same configuration.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files;
use crate::jvm::fields::Fields;

/// The JVM arguments that the warm JVM does not get: the build tool's internal ones, and those for Java modules, since
/// the warm JVM has everything on its class path.
const DROPPED_ARGUMENTS: [&str; 8] = [
    "--module-path",
    "--patch-module",
    "--add-modules",
    "--add-reads",
    "-Djdk.module",
    "-Djava.security.manager=worker",
    "-Dorg.gradle",
    "-agentlib:jdwp",
];
/// The prefixes of the system properties that the JVM or the build tool sets. They are not copied.
const OWN_PROPERTIES: [&str; 9] =
    ["java.", "sun.", "jdk.", "os.", "surefire.", "org.gradle.", "path.separator", "file.separator", "user.dir"];
/// The exceptions to `OWN_PROPERTIES`: a build may set these on purpose, so they are copied.
const SETTABLE_PROPERTIES: [&str; 3] = ["java.io.tmpdir", "java.awt.headless", "java.util.logging"];

/// The placeholder that the cache stores for a value inherited from Fixpick's own environment. No real value contains a
/// zero byte.
const INHERITED: &str = "\0";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Fork {
    pub java: PathBuf,
    /// The JDK's major version, such as 8 or 17.
    pub jdk: Option<u32>,
    pub arguments: Vec<String>,
    pub class_path: Vec<PathBuf>,
    pub folder: PathBuf,
    pub properties: Vec<(String, String)>,
    pub variables: Vec<(String, String)>,
    /// The agent's notes files, one for each JVM that belongs to this fork.
    pub notes: Vec<PathBuf>,
}

impl Fork {
    pub(super) fn of(lines: &[Fields]) -> Self {
        let all = |word: &'static str| lines.iter().filter(move |line| line.word == word);
        let properties: BTreeMap<_, _> = all("property").map(|line| (line.text(0), line.text(1))).collect();
        let property = |key: &str| properties.get(key).cloned().unwrap_or_default();
        let is_kept = |argument: &String| {
            let is_agent = argument.starts_with("-javaagent:")
                && (argument.contains("fixpick-agent") || argument.contains("jacoco"));
            !is_agent && !DROPPED_ARGUMENTS.iter().any(|start| argument.starts_with(start))
        };
        let mut arguments: Vec<_> = all("argument").map(|line| line.text(0)).filter(is_kept).collect();
        if all("assertions").any(|line| line.text(0) == "true") {
            arguments.insert(0, "-ea".into());
        }
        let mut class_path = Vec::new();
        let paths = ["surefire.test.class.path", "java.class.path", "jdk.module.path"].map(property);
        let listed = paths.iter().flat_map(std::env::split_paths);
        for entry in listed.chain(all("framework").map(|line| line.text(0).into())) {
            let is_machinery =
                ["gradle-worker.jar", "surefirebooter"].iter().any(|name| files::name(&entry).contains(name));
            if !entry.as_os_str().is_empty() && !is_machinery && !class_path.contains(&entry) {
                class_path.push(entry);
            }
        }
        let starts_as = |key: &str, starts: &[&str]| starts.iter().any(|start| key.starts_with(start));
        Self {
            java: Path::new(&property("java.home")).join("bin/java"),
            jdk: property("java.specification.version").trim_start_matches("1.").parse().ok(),
            arguments,
            class_path,
            notes: Vec::new(),
            folder: property("user.dir").into(),
            variables: all("variable")
                .map(|line| (line.text(0), line.text(1)))
                .filter(|(name, _)| name != "JAVA_TOOL_OPTIONS")
                .collect(),
            properties: properties
                .iter()
                .filter(|(key, _)| !starts_as(key, &OWN_PROPERTIES) || starts_as(key, &SETTABLE_PROPERTIES))
                .map(|(key, value)| (key.clone(), value.clone()))
                .collect(),
        }
    }

    /// Whether both JVMs test the same module, judged by their working folder and first class path entry. A build may
    /// start one JVM for each class, or several at once.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (&self.folder, self.class_path.first()) == (&other.folder, other.class_path.first())
    }

    pub(super) fn has_settings_of(&self, other: &Self) -> bool {
        (&self.java, &self.arguments, &self.class_path) == (&other.java, &other.arguments, &other.class_path)
            && (&self.properties, &self.variables) == (&other.properties, &other.variables)
    }

    /// Drops the values of the variables that came from Fixpick's own environment, since they may be secrets.
    pub fn forget_inherited_values(&mut self) {
        for (name, value) in &mut self.variables {
            if std::env::var(name).is_ok_and(|own| own == *value) {
                *value = INHERITED.into();
            }
        }
    }

    /// Restores the values that [`Self::forget_inherited_values`] dropped, from the current environment.
    pub fn inherit_values(&mut self) {
        let filled = |(name, value): (String, String)| {
            let value = if value == INHERITED { std::env::var(&name).ok()? } else { value };
            Some((name, value))
        };
        self.variables = std::mem::take(&mut self.variables).into_iter().filter_map(filled).collect();
    }

    /// This configuration for a copy of the built project in another folder: `from` becomes `to` in every path.
    pub fn moved(&self, from: &Path, to: &Path) -> Self {
        let (from, to) = (from.to_string_lossy(), to.to_string_lossy());
        let text = |text: &String| text.replace(&*from, &to);
        let path = |path: &PathBuf| PathBuf::from(path.to_string_lossy().replace(&*from, &to));
        let pairs =
            |pairs: &[(String, String)]| pairs.iter().map(|(name, value)| (name.clone(), text(value))).collect();
        Self {
            java: self.java.clone(),
            jdk: self.jdk,
            arguments: self.arguments.iter().map(text).collect(),
            class_path: self.class_path.iter().map(path).collect(),
            folder: path(&self.folder),
            properties: pairs(&self.properties),
            variables: pairs(&self.variables),
            notes: Vec::new(),
        }
    }
}
