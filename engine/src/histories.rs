//! Loads histories by name: either a built-in history or a file.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use fixpick_core::history::{BUILT_IN, CatalogEntry, Evidence, History, built_in, on_defects4j};
use fixpick_core::limits;

use crate::error::refuse;
use crate::{Result, files};

/// The name that stands for every built-in history on Defects4J.
pub const ALL: &str = "all";

/// Whether `name` refers to an existing file. A built-in history takes precedence over a file with the same name.
pub fn is_file(name: &str) -> bool {
    Path::new(name).exists() && name != ALL && BUILT_IN.iter().all(|built_in| built_in.name != name)
}

/// Loads the named histories. An empty list means `pepr`, and the name `none` means no history.
pub fn load(names: &[String]) -> Result<Vec<Arc<History>>> {
    if names.is_empty() {
        return load(&["pepr".into()]);
    }
    let load_one = |name: &String| {
        if is_file(name) {
            return Ok(Arc::new(History::from_file(name, &files::read(Path::new(name), limits::HISTORY)?)?));
        }
        let Some(history) = built_in(name) else {
            let built_in = BUILT_IN.map(|built_in| built_in.name).join(", ");
            refuse!("{name}: there is no such file or built-in history. The built-in ones are {built_in}.");
        };
        Ok(history)
    };
    let meant = |name: &String| match name.as_str() {
        "none" => Vec::new(),
        ALL => on_defects4j().map(String::from).collect(),
        _ => vec![name.clone()],
    };
    names.iter().flat_map(meant).map(|name| load_one(&name)).collect()
}

/// The names to pass to [`load`] for a built-in history plus the user's own file, if that file exists.
pub fn with_own(built_in: &str, own: Option<&Path>) -> Vec<String> {
    // Prefix a bare file name with `./`, so that it is not mistaken for a built-in history.
    let with_folder = |path: &Path| if path.components().count() > 1 { path.into() } else { Path::new(".").join(path) };
    let own = own.filter(|path| path.exists()).map(|path| files::name(&with_folder(path)));
    [built_in.to_string()].into_iter().chain(own).collect()
}

/// Combines histories into the evidence that tools are ranked by.
pub fn evidence_of(histories: &[Arc<History>]) -> Evidence {
    let histories: Vec<_> = histories.iter().map(|history| &**history).collect();
    Evidence::new(&histories, &BTreeSet::new())
}

/// The tools that work only on benchmarks, and cannot be run on the user's own project.
pub fn benchmark_tools(evidence: &Evidence) -> impl Iterator<Item = String> {
    evidence.tools.iter().map(|tool| tool.0.clone()).filter(|name| CatalogEntry::is_for_benchmarks(name))
}
