//! Hashes a bug's location, to distinguish two bugs that have the same code and so the same fingerprint.

use std::collections::BTreeMap;

use xxhash_rust::xxh64::xxh64;

use super::FaultyFile;
use super::bug::PLACE_MEASURES;
use crate::java::{Node, Role};

/// Adds a hash of the hunks' enclosing classes, and a hash of their positions within their methods.
pub(super) fn add_measures(files: &[FaultyFile], measures: &mut BTreeMap<String, f64>) {
    let (mut classes, mut positions) = (Vec::new(), Vec::new());
    for file in files {
        for hunk in file.lines.chunk_by(|a, b| a + 1 == *b) {
            let mut lines = hunk[0]..=file.source.line_count();
            let Some(token) = lines.find_map(|line| file.source.nodes_on(line).find(|node| node.is_token())) else {
                continue;
            };
            let types = token.ancestors().filter(|node| node.is_type_declaration() && node.is_written());
            let names: Vec<_> = types.map(|node| node.field_text(Role::Name)).collect();
            if !names.is_empty() {
                classes.push(format!("{} {}", file.source.package(), names.join(" ")));
            }
            if let Some(method) = token.method().filter(|method| method.is_written()) {
                positions.push(tokens_before(token, method).to_string());
            }
        }
    }
    for (name, mut parts) in PLACE_MEASURES.into_iter().zip([classes, positions]) {
        parts.sort_unstable();
        parts.dedup();
        if !parts.is_empty() {
            // Only visible ASCII counts, so that the file's encoding does not.
            let bytes: Vec<_> = parts.join(";").bytes().filter(u8::is_ascii_graphic).collect();
            measures.insert(name.to_string(), f64::from(xxh64(&bytes, 0) as u32));
        }
    }
}

fn tokens_before(token: Node, method: Node) -> usize {
    method.tokens().take_while(|other| *other != token).count()
}
