//! Writes unified diffs.

/// A diff of two versions of a file, with git's `a/` and `b/` prefixes.
pub fn unified_diff(path: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    diff(path.trim_start_matches('/'), Some(old), Some(new))
}

/// As git writes a name: quoted if it holds odd characters, and ended by a tab if it holds a space.
fn header_name(prefix: &str, path: &str) -> String {
    let needs_escape = |c: char| c.is_ascii_control() || c == '"' || c == '\\';
    if path.contains(needs_escape) {
        let escape = |c: char| if needs_escape(c) { format!("\\{:03o}", u32::from(c)) } else { c.to_string() };
        return format!("\"{prefix}{}\"", String::from_iter(path.chars().map(escape)));
    }
    format!("{prefix}{path}{}", if path.contains(' ') { "\t" } else { "" })
}

pub(super) fn diff(path: &str, old: Option<&[u8]>, new: Option<&[u8]>) -> Vec<u8> {
    let name = |prefix, side: Option<_>| side.map_or("/dev/null".into(), |_| header_name(prefix, path));
    let mut diff = format!("--- {}\n+++ {}\n", name("a/", old), name("b/", new)).into_bytes();
    let patch = diffy::create_patch_bytes(old.unwrap_or_default(), new.unwrap_or_default());
    let mut written = Vec::new();
    let formatter = diffy::PatchFormatter::new().suppress_blank_empty(false);
    formatter.write_patch_into(&patch, &mut written).expect("writing to memory cannot fail");
    let hunks = written.split_inclusive(|&byte| byte == b'\n').skip(2);
    diff.extend(hunks.flatten());
    diff
}
