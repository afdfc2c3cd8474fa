//! The Maven and Gradle projects of `tests/fixtures/builds`. Each has the files of both tools.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Once;

use super::{Folder, read_in_repository};

pub const METER: &str = "src/main/java/meter/Meter.java";
pub const METER_TEST: &str = "src/test/java/meter/MeterTest.java";
/// The edit that fixes the meter's bug, which is in line 11.
pub const METER_FIX: (&str, &str) = ("day <= readings", "day < readings");

/// An edit to a pom that adds a JaCoCo old enough to open `java.lang` to the tests.
pub const OLD_JACOCO: (&str, &str) = (
    "</plugins>",
    "<plugin>
        <groupId>org.jacoco</groupId><artifactId>jacoco-maven-plugin</artifactId><version>0.8.8</version>
        <executions><execution><goals><goal>prepare-agent</goal></goals></execution></executions>
    </plugin></plugins>",
);

/// An edit to the meter's pom. This Surefire runs JUnit 4 on the JUnit Platform, with libraries of its own.
pub const NEW_SUREFIRE: (&str, &str) = ("2.22.2", "3.6.0");

/// A folder that is this project, without its Gradle files.
pub fn maven_project(name: &str) -> Folder {
    project_without(name, &[".gradle", ".gradle.kts"])
}

/// A folder that is this project, without its Maven files.
pub fn gradle_project(name: &str) -> Folder {
    project_without(name, &["pom.xml"])
}

fn project_without(name: &str, endings: &[&str]) -> Folder {
    let mut folder = Folder::empty();
    folder.prepare_for_builds();
    folder.copy_in(&format!("tests/fixtures/builds/{name}"), "");
    for file in folder.snapshot("").keys().filter(|file| endings.iter().any(|ending| file.ends_with(ending))) {
        folder.remove(file);
    }
    folder
}

impl Folder {
    /// Makes sure that Maven has nothing left to download, and that JVMs start quickly.
    pub fn prepare_for_builds(&mut self) {
        static DOWNLOADS: Once = Once::new();
        DOWNLOADS.call_once(download_for_maven);
        // These JVMs live for seconds, so the optimising compiler and a concurrent collector only cost time.
        self.set_variable("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -Xms128m");
    }

    /// Writes a diff beside the project that makes each replacement within one line, and returns its path.
    pub fn write_diff(&self, name: &str, file: &str, replacements: &[(&str, &str)]) -> String {
        let (text, mut diff) = (self.read(file), format!("--- a/{file}\n+++ b/{file}\n"));
        for (old, new) in replacements {
            let (number, line) =
                (1..).zip(text.lines()).find(|(_, line)| line.contains(old)).expect("the file has the text");
            diff += &format!("@@ -{number} +{number} @@\n-{line}\n+{}\n", line.replacen(old, new, 1));
        }
        let path = format!("../{name}.diff");
        self.write(&path, diff);
        path
    }

    /// Fails if the history beside the project holds an attempt.
    #[track_caller]
    pub fn assert_nothing_is_recorded(&self) {
        if self.exists("../history.json") {
            assert_eq!(self.attempts("../history.json"), [""; 0]);
        }
    }
}

/// Maven 3.8 can corrupt its local repository when two runs download at once. So before any other build starts, each
/// project is built once, one after another. A stamp file saves this until a pom changes or the repository is replaced.
fn download_for_maven() {
    const PROJECTS: [&str; 5] = [
        "tests/fixtures/builds/meter",
        "tests/fixtures/builds/library",
        "tests/fixtures/builds/orders",
        "tests/fixtures/builds/parking",
        "public/examples/timetable",
    ];
    let state = || {
        let repository = std::env::home_dir().unwrap_or_default().join(".m2/repository");
        let poms = PROJECTS.map(|project| read_in_repository(&format!("{project}/pom.xml")));
        format!(
            "{:?}\n{OLD_JACOCO:?}{NEW_SUREFIRE:?}\n{}",
            fs::metadata(repository).and_then(|folder| folder.created()).ok(),
            poms.concat()
        )
    };
    let stamp = Path::new(env!("CARGO_TARGET_TMPDIR")).join("maven-downloads");
    // Another process may be running these tests too.
    let lock = File::create(stamp.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    if fs::read_to_string(&stamp).is_ok_and(|stamped| stamped == state()) {
        return;
    }
    // With an empty cache, Fixpick also has Maven download what it needs to fetch JaCoCo.
    let mut folder = Folder::empty();
    folder.set_variable("FIXPICK_CACHE", folder.path("../empty-cache"));
    for project in PROJECTS {
        folder.copy_in(project, project);
        if project.ends_with("meter") {
            folder.edit(&format!("{project}/pom.xml"), OLD_JACOCO.0, OLD_JACOCO.1);
        }
        folder.run(&format!("cover --project {project} -o coverage"));
    }
    folder.edit(&format!("{}/pom.xml", PROJECTS[0]), NEW_SUREFIRE.0, NEW_SUREFIRE.1);
    folder.run(&format!("cover --project {} -o coverage", PROJECTS[0]));
    fs::write(stamp, state()).unwrap();
}
