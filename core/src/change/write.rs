//! Writes unified diffs.

/// A diff of two versions of a file, with git's `a/` and `b/` prefixes.
pub fn unified_diff(path: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    let path = path.trim_start_matches('/');
    let mut options = diffy::DiffOptions::new();
    options.set_original_filename(format!("a/{path}")).set_modified_filename(format!("b/{path}"));
    let mut diff = Vec::new();
    let formatter = diffy::PatchFormatter::new().suppress_blank_empty(false);
    formatter
        .write_patch_into(&options.create_patch_bytes(old, new), &mut diff)
        .expect("writing to memory cannot fail");
    diff
}
