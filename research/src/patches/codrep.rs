//! Reads the one-line edits of the CodRep data set (Chen and Monperrus, 2018). Each task file holds the new line, a
//! blank line, and the old file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use fixpick_core::java::{SourceFile, package_of};

use super::bug::Bug;
use crate::data::read_text;

/// The packages of Defects4J's projects. They are excluded from training, because results are measured on them.
const LEFT_OUT: [&str; 15] = [
    "org.apache.commons.cli",
    "org.apache.commons.codec",
    "org.apache.commons.collections",
    "org.apache.commons.compress",
    "org.apache.commons.csv",
    "org.apache.commons.jxpath",
    "org.apache.commons.lang",
    "org.apache.commons.math",
    "com.fasterxml",
    "com.google.gson",
    "com.google.javascript",
    "org.jfree",
    "org.joda",
    "org.jsoup",
    "org.mockito",
];

pub struct Task {
    path: PathBuf,
    line: usize,
}

/// The edits to main code that could change its behaviour, without duplicates.
pub fn tasks(datasets: &Path) -> Result<Vec<Task>> {
    let (mut tasks, mut known) = (Vec::new(), HashSet::new());
    for entry in walkdir::WalkDir::new(datasets).sort_by_file_name() {
        let path = entry?.into_path();
        let (Some(folder), Some(name)) = (path.parent().filter(|folder| folder.ends_with("Tasks")), path.file_name())
        else {
            continue;
        };
        let line: usize = read_text(&folder.with_file_name("Solutions").join(name))?.trim().parse()?;
        let text = read_text(&path)?;
        let mut lines = text.lines();
        let (Some(new), Some(old)) = (lines.next().map(str::trim), lines.nth(line).map(str::trim)) else { continue };
        let is_left_out = LEFT_OUT.iter().any(|package| package_of(&text).starts_with(package));
        let is_test = text.contains("import org.junit") || text.contains("import junit.");
        if !is_left_out
            && !is_test
            && changes_behaviour(old, new)
            && is_in_reach(old, new, &text)
            && known.insert((old.to_string(), new.to_string()))
        {
            tasks.push(Task { path, line });
        }
    }
    Ok(tasks)
}

/// Whether an edit could fix a failing test. Edits to imports, declarations, logging or the text of a message do not
/// count.
fn changes_behaviour(old: &str, new: &str) -> bool {
    const OTHER_STARTS: [&str; 13] = [
        "import ",
        "package ",
        "@",
        "*",
        "/*",
        "//",
        "public ",
        "protected ",
        "class ",
        "log",
        "LOG",
        "System.",
        "assert",
    ];
    let without_texts = |line: &str| line.split('"').step_by(2).flat_map(str::split_whitespace).collect::<String>();
    let is_code = |line: &str| !OTHER_STARTS.iter().any(|start| line.starts_with(start));
    is_code(old) && is_code(new) && without_texts(old) != without_texts(new)
}

/// Whether Fixpick's search could find the edit: it adds at most four names, each a number or already in the file. A
/// single new method name is allowed too, since it may be from the JDK.
fn is_in_reach(old: &str, new: &str, task: &str) -> bool {
    let file = task.split_once('\n').map_or("", |(_, file)| file);
    let names = |line| str::split(line, |c: char| !c.is_alphanumeric() && c != '_').filter(|name| !name.is_empty());
    let added: Vec<_> = names(new).filter(|name| names(old).all(|other| other != *name)).collect();
    let may_be_of_jdk = |name: &str| new.contains(&format!(".{name}(")) && name.len() <= 16 && added.len() == 1;
    added.len() <= 4
        && added
            .iter()
            .all(|name| file.contains(name) || may_be_of_jdk(name) || name.starts_with(|c: char| c.is_ascii_digit()))
}

impl Task {
    pub fn read(&self) -> Result<Bug> {
        let text = read_text(&self.path)?;
        let all: Vec<_> = text.lines().collect();
        let (buggy, mut fixed) = (all[2..].join("\n"), all[2..].to_vec());
        fixed[self.line - 1] = all[0];
        let files = vec![SourceFile { name: "Edited.java".into(), text: buggy }];
        Ok(Bug { files, lines: vec![self.line], fixed: fixed.join("\n"), ..Bug::default() })
    }
}
