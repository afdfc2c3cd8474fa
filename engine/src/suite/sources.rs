//! Maps compiled classes to the project's main source files.

use std::collections::{BTreeMap, BTreeSet};

use fixpick_core::java::package_of;
use fixpick_core::text::file_name;

use crate::workspace::Snapshot;

/// The paths of the main sources, by package and file name. Several modules may have a file with the same name.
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

    /// JaCoCo's `includes` pattern for the classes of these sources, so that it does not instrument libraries.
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

    /// The source path of a class such as `shop/Cart`. If several match, it picks the one in the class file's module
    /// and Java release.
    pub(super) fn find(&self, class: &str, source_file: &str, class_file: &str) -> Option<&String> {
        let package = class.rsplit_once('/').map_or("", |(package, _)| package).replace('/', ".");
        let module_length = |path: &&String| {
            let module = format!("/{}", path.split_once("src/")?.0);
            class_file.contains(&module).then_some(module.len())
        };
        // A multi-release build compiles a folder such as src/main/java11 into META-INF/versions/11.
        let release = class_file.split_once("META-INF/versions/").and_then(|(_, rest)| rest.split('/').next());
        let source_folder = format!("/java{}/", release.unwrap_or_default());
        let paths = self.0.get(&(package, source_file.into()))?;
        paths.iter().max_by_key(|path| (module_length(path), path.contains(&source_folder)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_belongs_to_the_source_of_its_module_and_release() {
        let paths = ["a/src/main/java/post/A.java", "a/src/main/java11/post/A.java", "b/src/main/java/post/A.java"];
        let sources = MainSources([(("post".into(), "A.java".into()), paths.map(String::from).into())].into());
        let class_folders = ["a/target/classes", "a/target/classes/META-INF/versions/11", "b/target/classes"];
        let source_of =
            |folder| sources.find("post/A", "A.java", &format!("file:/copy/{folder}/post/A.class")).unwrap();
        assert_eq!(class_folders.map(source_of), paths);
    }
}
