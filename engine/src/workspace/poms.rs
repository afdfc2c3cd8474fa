//! Reads a project's Maven build files.

use std::collections::BTreeSet;

use fixpick_core::change::Tree;
use fixpick_core::text::{decode, file_name};
use roxmltree::{Document, Node};

/// The folder and the build file's text of each module that has a build file with one of these names.
pub(super) fn build_files(project: &dyn Tree, names: &[&str]) -> Vec<(String, String)> {
    let paths = project.paths().iter().filter(|path| names.contains(&file_name(path)));
    let with_text = |path: &String| {
        let module = path.strip_suffix(file_name(path))?;
        Some((module.to_string(), decode(&project.read(path)?).into_owned()))
    };
    paths.filter_map(with_text).collect()
}

/// Parses a pom. `None` if it is not valid XML, or is nested too deeply.
pub(super) fn parse(text: &str) -> Option<Document<'_>> {
    fixpick_core::xml::parse(text).ok()
}

pub(super) fn child_text<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    node.children().find(|child| child.has_tag_name(name))?.text().map(str::trim)
}

/// The artifact ids of all of the project's modules.
pub(crate) fn artifact_ids(project: &dyn Tree) -> BTreeSet<String> {
    let id_in = |text: &str| Some(child_text(parse(text)?.root_element(), "artifactId")?.to_string());
    build_files(project, &["pom.xml"]).iter().filter_map(|(_, text)| id_in(text)).collect()
}
