//! Compiles Fixpick's Java agent into a jar, and caches it together with JaCoCo.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::workspace::WorkingCopy;
use crate::{Command, Error, Event, Monitor, Result, cache, files, process};

macro_rules! sources {
    ($($class:literal),*) => { [$(($class, include_str!(concat!("../../jvm/fixpick/", $class, ".java")))),*] };
}

const SOURCES: &[(&str, &str)] = &sources![
    "Agent",
    "Calls",
    "ClassProbes",
    "ClassShape",
    "CompileServer",
    "Compiler",
    "Coverage",
    "FieldUses",
    "Fields",
    "Guard",
    "HookWeaver",
    "Hooks",
    "JUnit4",
    "Lines",
    "Listener",
    "LoopStopper",
    "MemoryFiles",
    "Notes",
    "OtherLoaders",
    "Platform",
    "ProjectLoader",
    "RefusedWrites",
    "Run",
    "Server",
    "SharedState",
    "SignatureServer",
    "Signatures",
    "Test",
    "TestNg",
    "TestServer",
    "Watchdog"
];
const GRADLE_SCRIPT: &str = include_str!("../../jvm/init.gradle");
/// scripts/lint-java.sh reads this line.
const JACOCO_VERSION: &str = "0.8.16";
/// The jar with JaCoCo's core library. It has its own copy of ASM, under a package name that cannot clash with a
/// project's.
const JACOCO_CORE: &str = "jacoco-core.jar";
const JACOCO: [Artifact; 2] =
    [jacoco("org.jacoco.agent", "runtime", "jacoco-agent.jar"), jacoco("org.jacoco.cli", "nodeps", JACOCO_CORE)];
const AGENT: &str = "fixpick-agent.jar";
const GRADLE_SCRIPT_FILE: &str = "init.gradle";
const CHECKSUM: &str = "checksum";
const LONGEST_STEP: Duration = Duration::from_secs(600);

/// A library of Maven Central, and the name to save it under.
pub(crate) struct Artifact {
    pub group: &'static str,
    pub name: &'static str,
    pub version: &'static str,
    pub classifier: &'static str,
    pub file: &'static str,
}

const fn jacoco(name: &'static str, classifier: &'static str, file: &'static str) -> Artifact {
    Artifact { group: "org.jacoco", name, version: JACOCO_VERSION, classifier, file }
}

/// The path of a JDK program such as `javac`, found as the build tools find it: in `JAVA_HOME` if that is set, and
/// otherwise on the `PATH`.
pub(crate) fn jdk_program(name: &str) -> Result<String> {
    let (found, advice) = match std::env::var_os("JAVA_HOME").filter(|home| !home.is_empty()) {
        Some(home) => (which::which(Path::new(&home).join("bin").join(name)), "in JAVA_HOME. Set that to a JDK"),
        None => (which::which(name), "on the PATH. Install a JDK"),
    };
    let missing = |_| Error::Harness(format!("there is no JDK: {name} is not {advice}, version 8 or later."));
    found.map(|program| files::name(&program)).map_err(missing)
}

/// The cache folder that holds the agent's jar, JaCoCo's jars and the Gradle init script.
#[derive(Debug, Clone)]
pub(crate) struct AgentJars {
    folder: PathBuf,
}

impl AgentJars {
    /// Returns the cached jars, and makes them first if they are missing or damaged. Only then is `fetch` called, which
    /// must download the artifacts into the given folder.
    pub fn prepare(
        fetch: impl FnOnce(&[Artifact], &Path) -> Result<()>,
        copy: &WorkingCopy,
        monitor: &Monitor,
    ) -> Result<Self> {
        let agents = cache::folder("agents")?;
        let agent_jars = Self::among(&agents);
        if agent_jars.is_intact() {
            return Ok(agent_jars);
        }
        monitor.emit(Event::Stage("Fetching JaCoCo and compiling Fixpick's agent (needed only once)"));
        let making =
            files::private_temporary_folder("unfinished-", &agents).map_err(|cause| cache::unusable(&agents, cause))?;
        fetch(&JACOCO, making.path())?;
        compile(making.path(), copy, monitor)?;
        files::write(&making.path().join(CHECKSUM), checksum_of(making.path()).as_bytes())?;
        if !agent_jars.is_intact() {
            _ = std::fs::remove_dir_all(&agent_jars.folder);
        }
        match std::fs::rename(making.path(), &agent_jars.folder) {
            // Another run may have filled the cache in the meantime, which is fine.
            Err(cause) if !agent_jars.is_intact() => Err(cache::unusable(&agent_jars.folder, cause)),
            _ => Ok(agent_jars),
        }
    }

    /// The cached jars. `None` if they are missing or damaged.
    pub fn cached() -> Option<Self> {
        Some(Self::among(&cache::folder("agents").ok()?)).filter(Self::is_intact)
    }

    fn among(agents: &Path) -> Self {
        Self { folder: agents.join(cache::hash_of((SOURCES, GRADLE_SCRIPT, JACOCO_VERSION))) }
    }

    /// Whether the files match their checksum. A crash, a full disk or a clean-up tool may have damaged the cache.
    fn is_intact(&self) -> bool {
        std::fs::read_to_string(self.folder.join(CHECKSUM)).is_ok_and(|noted| noted == checksum_of(&self.folder))
    }

    pub fn agent(&self) -> PathBuf {
        self.folder.join(AGENT)
    }

    pub fn gradle_script(&self) -> PathBuf {
        self.folder.join(GRADLE_SCRIPT_FILE)
    }
}

/// A checksum of the files in `folder` that a run needs.
fn checksum_of(folder: &Path) -> String {
    let names = JACOCO.iter().map(|artifact| artifact.file).chain([AGENT, GRADLE_SCRIPT_FILE]);
    cache::hash_of(names.map(|name| std::fs::read(folder.join(name)).ok()).collect::<Vec<_>>())
}

fn compile(folder: &Path, copy: &WorkingCopy, monitor: &Monitor) -> Result<()> {
    let inside = |name: &str| files::name(&folder.join(name));
    let (classes, manifest) = (inside("classes"), inside("manifest"));
    let mut javac = Command::of([jdk_program("javac")?]);
    javac =
        javac.with_arguments(&["-nowarn", "-source", "8", "-target", "8", "-cp", &inside(JACOCO_CORE), "-d", &classes]);
    for (class, text) in SOURCES {
        let source = inside(&format!("{class}.java"));
        files::write(source.as_ref(), text.as_bytes())?;
        javac.arguments.push(source);
    }
    std::fs::create_dir(&classes).map_err(|cause| cache::unusable(folder, cause))?;
    files::write(&folder.join(GRADLE_SCRIPT_FILE), GRADLE_SCRIPT.as_bytes())?;
    let attributes =
        format!("Premain-Class: fixpick.Agent\nCan-Retransform-Classes: true\nClass-Path: {JACOCO_CORE}\n");
    files::write(manifest.as_ref(), attributes.as_bytes())?;
    let jar = Command::of([jdk_program("jar")?]);
    for command in [javac, jar.with_arguments(&["cfm", &inside(AGENT), &manifest, "-C", &classes, "."])] {
        process::run(&command, copy, LONGEST_STEP.into(), None, monitor)
            .succeeded("the JDK cannot compile Fixpick's agent, which needs version 8 or later.")?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_toolkit_with_a_file_cut_short_or_missing_is_not_intact() {
        let folder = tempfile::tempdir().unwrap();
        let agent_jars = AgentJars { folder: folder.path().into() };
        let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        let names = [AGENT, GRADLE_SCRIPT_FILE, JACOCO[0].file, JACOCO[1].file];
        names.iter().for_each(|name| write(name, "whole"));
        assert!(!agent_jars.is_intact());
        write(CHECKSUM, &checksum_of(folder.path()));
        for name in names {
            assert!(agent_jars.is_intact());
            write(name, "who");
            assert!(!agent_jars.is_intact(), "{name}");
            std::fs::remove_file(folder.path().join(name)).unwrap();
            assert!(!agent_jars.is_intact(), "{name}");
            write(name, "whole");
        }
    }

    #[test]
    fn every_java_source_is_built_in() {
        let on_disk = std::fs::read_dir("jvm/fixpick").unwrap().map(|entry| entry.unwrap().file_name());
        let built_in = SOURCES.iter().map(|(class, _)| format!("{class}.java").into());
        assert_eq!(std::collections::BTreeSet::from_iter(on_disk), built_in.collect());
    }
}
