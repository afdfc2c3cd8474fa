//! Arranges a case's files as a tree, with each file's and folder's share of the suspicion.

use super::CaseLine;

/// A folder or file in the tree. A folder that contains only one subfolder is merged with it into one row.
#[derive(Debug, Clone, PartialEq)]
pub struct TreeRow {
    /// The name to show, such as `src/main/java` or `Cart.java`.
    pub name: String,
    pub path: String,
    /// The sum of its lines' scores, divided by the sum for all lines.
    pub suspicion: f64,
    /// A folder's contents, the most suspicious first. Empty for a file.
    pub children: Vec<TreeRow>,
}

/// The greatest depth of the tree. Deeper folders are shown as part of their files' names.
const DEEPEST: usize = 30;

pub fn file_tree(paths: &[&str], lines: &[CaseLine]) -> Vec<TreeRow> {
    let total = lines.iter().map(|line| line.score).sum::<f64>().max(f64::MIN_POSITIVE);
    let share =
        |path: &str| lines.iter().filter(|line| line.file == path).fold(0.0, |sum, line| sum + line.score) / total;
    let mut files: Vec<_> = paths.iter().map(|&path| (path, share(path))).collect();
    files.sort_by_key(|file| file.0);
    rows_below(&files, 0, 0)
}

/// The rows for the contents of one folder. All paths in `files` share their first `start` bytes.
fn rows_below<'a>(files: &[(&'a str, f64)], start: usize, depth: usize) -> Vec<TreeRow> {
    let folder_of = |path: &'a str| if depth < DEEPEST { Some(path[start..].split_once('/')?.0) } else { None };
    let mut rows = Vec::new();
    for own in files.chunk_by(|a, b| folder_of(a.0).is_some() && folder_of(a.0) == folder_of(b.0)) {
        let (path, suspicion) = (own[0].0, own.iter().map(|file| file.1).sum());
        let Some(folder) = folder_of(path) else {
            rows.push(TreeRow { name: path[start..].into(), path: path.into(), suspicion, children: Vec::new() });
            continue;
        };
        let end = start + folder.len();
        let children = rows_below(own, end + 1, depth + 1);
        rows.push(match &children[..] {
            [only] if !only.children.is_empty() => TreeRow { name: format!("{folder}/{}", only.name), ..only.clone() },
            _ => TreeRow { name: folder.into(), path: path[..end].into(), suspicion, children },
        });
    }
    rows.sort_by(|a, b| b.suspicion.total_cmp(&a.suspicion));
    rows
}
