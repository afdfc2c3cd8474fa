//! The project's main sources, by the names that class files know them under.

use std::collections::{BTreeMap, BTreeSet};

use fixpick_core::java::package_of;
use fixpick_core::text::file_name;

use crate::workspace::Snapshot;

/// The paths for each package and file name.
pub(crate) struct MainSources(BTreeMap<(String, String), Vec<String>>);

impl MainSources {
    pub fn of(snapshot: &Snapshot) -> Self {
        let mut paths: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for source in snapshot.main_sources() {
            let class = (package_of(&source.text).to_string(), file_name(&source.name).to_string());
            paths.entry(class).or_default().push(source.name.clone());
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
