//! Finds the modules that exist only to help other modules' tests. Their `src/main` counts as test code.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fixpick_core::change::Tree;
use regex_lite::Regex;
use roxmltree::{Document, Node};

use super::poms::{self, build_files, child_text};

/// One module's dependency on another. A module is named by its folder with a trailing `/`, and the root module by the
/// empty string.
struct Dependency {
    user: String,
    used: String,
    is_for_tests: bool,
}

/// The folders of the test support modules, which other modules use only in test scope.
///
/// A module of integration tests uses an ordinary library in that way too. So at least one dependent module must have
/// main code. The support module must also either have "test" in its name, or make assertions and have no tests of its
/// own.
pub(super) fn find(project: &dyn Tree) -> Vec<String> {
    let dependencies: Vec<_> = of_maven(project).into_iter().chain(of_gradle(project)).collect();
    let has_code_in = |module: &str, source_set: &str| {
        let folder = format!("{module}src/{source_set}/");
        let is_code = |path: &str| [".java", ".kt", ".groovy", ".scala"].iter().any(|ending| path.ends_with(ending));
        let is_descriptor = |path: &str| path.ends_with("-info.java");
        project.paths().iter().any(|path| path.starts_with(&folder) && is_code(path) && !is_descriptor(path))
    };
    let mut uses: BTreeMap<&str, Vec<&Dependency>> = BTreeMap::new();
    for dependency in dependencies.iter().filter(|found| !found.used.is_empty() && found.used != found.user) {
        uses.entry(&dependency.used).or_default().push(dependency);
    }
    uses.retain(|module, uses| {
        let is_named_for_tests = module.split(['/', '-', '_']).any(|word| word.starts_with("test"));
        uses.iter().all(|dependency| dependency.is_for_tests || !has_code_in(&dependency.user, "main"))
            && uses.iter().any(|dependency| has_code_in(&dependency.user, "main"))
            && (is_named_for_tests || !has_code_in(module, "test") && makes_assertions(project, module))
    });
    uses.into_keys().map(String::from).collect()
}

fn makes_assertions(project: &dyn Tree, module: &str) -> bool {
    const SIGNS: [&str; 6] =
        ["org.junit.", "junit.framework.", "org.testng.", "org.assertj.", "org.hamcrest.", "AssertionError"];
    let folder = format!("{module}src/main/");
    let mut sources = project.paths().iter().filter(|path| path.starts_with(&folder) && path.ends_with(".java"));
    sources.any(|path| {
        let bytes = project.read(path).unwrap_or_default();
        SIGNS.iter().any(|sign| memchr::memmem::find(&bytes, sign.as_bytes()).is_some())
    })
}

/// The `dependency` elements in the `dependencies` of each element named `holder`.
fn dependencies_of<'a, 'text>(pom: &'a Document<'text>, holder: &'a str) -> impl Iterator<Item = Node<'a, 'text>> {
    let is_held = move |node: &Node| node.ancestors().nth(2).is_some_and(|above| above.has_tag_name(holder));
    pom.descendants().filter(|node| node.has_tag_name("dependency")).filter(is_held)
}

fn of_maven(project: &dyn Tree) -> Vec<Dependency> {
    let texts = build_files(project, &["pom.xml"]);
    let poms: Vec<_> = texts.iter().filter_map(|(module, text)| Some((module, poms::parse(text)?))).collect();
    let modules: BTreeMap<_, _> = poms
        .iter()
        .filter_map(|(module, pom)| Some((child_text(pom.root_element(), "artifactId")?, *module)))
        .collect();
    let managed = poms.iter().flat_map(|(_, pom)| dependencies_of(pom, "dependencyManagement"));
    let managed_scopes: BTreeMap<_, _> =
        managed.filter_map(|node| child_text(node, "artifactId").zip(child_text(node, "scope"))).collect();

    let mut found = Vec::new();
    for (user, pom) in &poms {
        for node in dependencies_of(pom, "project").chain(dependencies_of(pom, "profile")) {
            let Some((artifact, used)) = child_text(node, "artifactId").and_then(|id| modules.get_key_value(id)) else {
                continue;
            };
            // Such a dependency is on the module's tests, and not on its main code.
            if child_text(node, "type") == Some("test-jar") || child_text(node, "classifier") == Some("tests") {
                continue;
            }
            let is_for_tests = child_text(node, "scope").or(managed_scopes.get(artifact).copied()) == Some("test");
            found.push(Dependency { user: user.to_string(), used: used.to_string(), is_for_tests });
        }
    }
    found
}

fn of_gradle(project: &dyn Tree) -> Vec<Dependency> {
    /// Matches a dependency on a module, as in `testImplementation(project(":test-util"))` or `api(projects.testUtil)`.
    static DEPENDENCY: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r#"(\w+)[ \t(]+(?:project\( *(?:path *[:=] *)?['"]|projects\.)([\w:.-]+)"#;
        Regex::new(pattern).expect("a fixed pattern")
    });
    // A module's folder, its path and its accessor differ only in case and punctuation.
    let letters_of = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let files = build_files(project, &["build.gradle", "build.gradle.kts"]);
    let modules: BTreeMap<_, _> = files.iter().map(|(module, _)| (letters_of(module), module)).collect();
    let mut found = Vec::new();
    for (user, text) in &files {
        for (_, [configuration, name]) in DEPENDENCY.captures_iter(text).map(|found| found.extract()) {
            // `testFixtures(project(":a"))` is a dependency on the module's fixtures, and not on its main code.
            if let Some(used) = modules.get(&letters_of(name)).filter(|_| configuration != "testFixtures") {
                let is_for_tests = configuration.starts_with("test") || configuration.contains("Test");
                found.push(Dependency { user: user.clone(), used: used.to_string(), is_for_tests });
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Files(Vec<String>, BTreeMap<String, String>);

    impl Tree for Files {
        fn paths(&self) -> &[String] {
            &self.0
        }

        fn read(&self, path: &str) -> Option<Vec<u8>> {
            self.1.get(path).map(|text| text.clone().into())
        }
    }

    /// A module's name, its source sets, and the modules that it uses, each with `+` for test scope.
    type Module<'a> = (&'a str, &'a str, &'a str);

    fn build_file(tool: &str, (name, _, uses): Module) -> String {
        let declared = uses.split_whitespace().map(|used| match (tool, used.strip_prefix('+')) {
            ("pom.xml", Some(used)) => {
                format!("<dependency><artifactId>{used}</artifactId><scope>test</scope></dependency>")
            }
            ("pom.xml", None) => format!("<dependency><artifactId>{used}</artifactId></dependency>"),
            (_, Some(used)) => format!("testImplementation(project(\":{used}\"))\n"),
            (_, None) => format!("api projects.{used}\n"),
        });
        let declared = String::from_iter(declared);
        match tool {
            "pom.xml" => format!(
                "<project xmlns='http://maven.apache.org/POM/4.0.0'><parent><artifactId>all</artifactId></parent>\
                 <artifactId>{name}</artifactId><dependencies>{declared}</dependencies></project>"
            ),
            _ => format!("dependencies {{\n{declared}}}"),
        }
    }

    #[test]
    fn a_module_is_test_support_only_if_it_serves_the_tests_of_other_code() {
        let table: [(&[Module], &[&str]); 8] = [
            (&[("checks", "main", ""), ("till", "main test", "+checks")], &["checks/"]),
            (&[("test-util", "main test", ""), ("till", "main test", "+test-util")], &["test-util/"]),
            (&[("checks", "main", ""), ("till", "main test", "+checks"), ("it", "test", "checks")], &["checks/"]),
            (&[("plain", "main", ""), ("till", "main test", "+plain")], &[]),
            (&[("core", "main", ""), ("it", "test", "+core")], &[]),
            (&[("core", "main test", ""), ("till", "main test", "+core")], &[]),
            (&[("core", "main", ""), ("till", "main test", "core")], &[]),
            (&[("core", "main", ""), ("till", "main test", "+core"), ("app", "main", "core")], &[]),
        ];
        for (modules, expected) in table {
            for tool in ["pom.xml", "build.gradle"] {
                let mut files = BTreeMap::new();
                for &module @ (name, source_sets, _) in modules {
                    let code = if name == "plain" { "" } else { "throw new AssertionError();" };
                    files.insert(format!("{name}/{tool}"), build_file(tool, module));
                    files.extend(
                        source_sets.split(' ').map(|set| (format!("{name}/src/{set}/java/A.java"), code.to_string())),
                    );
                }
                assert_eq!(find(&Files(files.keys().cloned().collect(), files)), expected, "{tool}: {modules:?}");
            }
        }
    }
}
