//! The project's main sources, by the names that class files know them under.

use std::collections::{BTreeMap, BTreeSet};

use fixpick_core::change::Tree;
use fixpick_core::java::package_of;
use fixpick_core::text::{decode, file_name};

use crate::workspace::{Snapshot, objection_to};

/// The paths for each package and file name.
pub(crate) struct MainSources(BTreeMap<(String, String), Vec<String>>);

/// The build writes such a file again, so a patch to it would be lost.
fn is_generated(path: &str) -> bool {
    ["/target/generated", "/build/generated"].iter().any(|folder| format!("/{path}").contains(folder))
}

impl MainSources {
    pub fn of(snapshot: &Snapshot) -> Self {
        let mut paths: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for path in snapshot.paths().iter().filter(|path| path.ends_with(".java")) {
            if objection_to(path, false).is_none() && !is_generated(path) && file_name(path) != "module-info.java" {
                let package = package_of(&decode(&snapshot.read(path).unwrap_or_default())).to_string();
                paths.entry((package, file_name(path).to_string())).or_default().push(path.clone());
            }
        }
        Self(paths)
    }

    pub fn paths(&self) -> BTreeSet<&String> {
        self.0.values().flatten().collect()
    }

    /// JaCoCo's pattern for their classes, so that it leaves libraries alone.
    pub fn jacoco_includes(&self) -> String {
        let starts = self.0.keys().map(|(package, file)| match package.as_str() {
            "" => file.trim_end_matches(".java").to_string(),
            package => format!("{package}."),
        });
        let mut shortest: Vec<String> = Vec::new();
        for start in BTreeSet::from_iter(starts) {
            if shortest.last().is_none_or(|last| !start.starts_with(last)) {
                shortest.push(start);
            }
        }
        shortest.join("*:") + "*"
    }

    /// The source of a class such as `shop/Cart`. Of several, the one in the module that holds the class file.
    pub(super) fn find(&self, class: &str, source_file: &str, class_file: &str) -> Option<&String> {
        let package = class.rsplit_once('/').map_or("", |(package, _)| package).replace('/', ".");
        let module_length = |path: &&String| {
            let module = format!("/{}", path.split_once("src/")?.0);
            class_file.contains(&module).then_some(module.len())
        };
        self.0.get(&(package, source_file.into()))?.iter().max_by_key(module_length)
    }
}
