//! Removes class renames and moves from a change, so that a small edit in a renamed class still appears as a small
//! edit.

use std::collections::HashSet;

use crate::change::Change;
use crate::java::{package_of, tokens};
use crate::text::java_file_stem;

/// A deleted file and an added file that share at least this fraction of their lines count as a rename.
const LEAST_SHARED: f64 = 0.5;

struct Class<'a> {
    path: &'a str,
    text: &'a str,
    lines: HashSet<&'a str>,
}

impl<'a> Class<'a> {
    fn of(path: &'a str, bytes: &'a Option<Vec<u8>>) -> Option<Self> {
        let text = str::from_utf8(bytes.as_deref()?).ok().filter(|_| path.ends_with(".java"))?;
        Some(Self { path, text, lines: text.lines().map(str::trim).filter(|line| line.len() > 3).collect() })
    }

    fn name(&self) -> &'a str {
        java_file_stem(self.path)
    }

    fn likeness(&self, other: &Self) -> f64 {
        self.lines.intersection(&other.lines).count() as f64 / self.lines.len().max(other.lines.len()).max(1) as f64
    }
}

fn renamed_in(text: &str, old: &Class, new: &Class) -> String {
    let full_name = |class: &Class, name| format!("{}.{name}", package_of(class.text));
    let text = [";", "."].iter().fold(text.to_string(), |text, end| {
        text.replace(&(full_name(old, old.name()) + end), &(full_name(new, old.name()) + end))
    });
    let (mut renamed, mut at) = (String::new(), 0);
    for token in tokens(&text).filter(|token| *token == old.name()) {
        let start = token.as_ptr() as usize - text.as_ptr() as usize;
        renamed.extend([&text[at..start], new.name()]);
        at = start + token.len();
    }
    renamed + &text[at..]
}

/// Rewrites a change as if each renamed or moved class had always had its current name and location.
pub fn without_renames(change: &Change) -> Change {
    let deleted =
        change.files().filter(|(_, file)| file.new.is_none()).filter_map(|(path, file)| Class::of(path, &file.old));
    let added =
        change.files().filter(|(_, file)| file.old.is_none()).filter_map(|(path, file)| Class::of(path, &file.new));
    let (mut added, mut renames): (Vec<_>, Vec<_>) = (added.collect(), Vec::new());
    for old in deleted {
        let likest = added.iter().map(|new| old.likeness(new)).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((index, _)) = likest.filter(|(_, likeness)| *likeness >= LEAST_SHARED) {
            renames.push((old, added.swap_remove(index)));
        }
    }
    let with_new_names =
        |text: &str| renames.iter().fold(text.to_string(), |text, (old, new)| renamed_in(&text, old, new));
    let mut result = Change::default();
    for (path, file) in change.files().filter(|(path, _)| renames.iter().all(|(old, _)| old.path != *path)) {
        let moved = renames.iter().find(|(_, new)| new.path == path).map(|(old, new)| {
            let [old_package, new_package] = [old, new].map(|class| format!("package {};", package_of(class.text)));
            old.text.replacen(&old_package, &new_package, 1)
        });
        let old_text = moved.as_deref().or(Class::of(path, &file.old).map(|class| class.text));
        result.set(path, old_text.map(|text| with_new_names(text).into()).or(file.old.clone()), file.new.clone());
    }
    result
}
