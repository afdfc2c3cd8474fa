//! Writes unified diffs.

use crate::text::shared_ends;

/// A diff of two versions of a file, with git's `a/` and `b/` prefixes.
pub fn unified_diff(path: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    diff(path.trim_start_matches('/'), Some(old), Some(new))
}

/// Formats a file name as git does: quoted if it contains special characters, or followed by a tab if it has a space.
fn header_name(prefix: &str, path: &str) -> String {
    let needs_escape = |c: char| c.is_ascii_control() || c == '"' || c == '\\';
    if path.contains(needs_escape) {
        let escape = |c: char| if needs_escape(c) { format!("\\{:03o}", u32::from(c)) } else { c.to_string() };
        return format!("\"{prefix}{}\"", path.chars().map(escape).collect::<String>());
    }
    format!("{prefix}{path}{}", if path.contains(' ') { "\t" } else { "" })
}

pub(super) fn diff(path: &str, old: Option<&[u8]>, new: Option<&[u8]>) -> Vec<u8> {
    let name = |prefix, side: Option<_>| side.map_or("/dev/null".into(), |_| header_name(prefix, path));
    let mut diff = format!("--- {}\n+++ {}\n", name("a/", old), name("b/", new)).into_bytes();
    let (old, new) = (old.unwrap_or_default(), new.unwrap_or_default());
    let (start, end) = equal_ends(old, new);
    let skipped_lines = memchr::memchr_iter(b'\n', &old[..start]).count();
    let patch = diffy::create_patch_bytes(&old[start..old.len() - end], &new[start..new.len() - end]);
    let mut written = Vec::new();
    let formatter = diffy::PatchFormatter::new().suppress_blank_empty(false);
    formatter.write_patch_into(&patch, &mut written).expect("writing to memory cannot fail");
    let mut hunks = patch.hunks().iter();
    for line in written.split_inclusive(|&byte| byte == b'\n').skip(2) {
        if line.starts_with(b"@@")
            && let Some(hunk) = hunks.next()
        {
            let (old, new) = (moved(hunk.old_range(), skipped_lines), moved(hunk.new_range(), skipped_lines));
            diff.extend(format!("@@ -{old} +{new} @@\n").as_bytes());
        } else {
            diff.extend(line);
        }
    }
    diff
}

/// The byte lengths of the unchanged start and end that the diff can skip, in whole lines and leaving a margin for
/// context. In a long file, they cover nearly everything.
fn equal_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    const MARGIN: usize = 100;
    let (start, end) = shared_ends(old, new);
    let before = memchr::memrchr_iter(b'\n', &old[..start]).nth(MARGIN).map_or(0, |at| at + 1);
    let after = memchr::memchr_iter(b'\n', &old[old.len() - end..]).nth(MARGIN).map_or(0, |at| end - at - 1);
    (before, after)
}

fn moved(range: diffy::HunkRange, lines: usize) -> String {
    match range.len() {
        1 => format!("{}", range.start() + lines),
        length => format!("{},{length}", range.start() + lines),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_long_file_gets_the_hunks_of_a_whole_comparison(at in 0..400_usize, removed in 0..3_usize, added in 0..3_usize) {
            let mut lines: Vec<_> = (0..402).map(|number| format!("line {number}\n")).collect();
            let old = lines.concat();
            lines.splice(at..at + removed, vec!["new\n".to_string(); added]);
            let new = lines.concat();
            let whole = diffy::create_patch(&old, &new).to_string();
            let own = String::from_utf8(super::diff("A.java", Some(old.as_bytes()), Some(new.as_bytes()))).unwrap();
            prop_assert!(own.lines().skip(2).eq(whole.lines().skip(2)), "{own}");
        }
    }
}
