//! Computes a bug's fingerprint: a hash that identifies its code even after reformatting, without storing the text.

use std::collections::BTreeMap;

use xxhash_rust::xxh64::xxh64;

use super::FaultyFile;
use crate::java::{Node, Role};

pub(super) fn fingerprint(files: &[FaultyFile]) -> String {
    let mut hashes = Vec::new();
    for file in files {
        let tokens_on = |line: usize| file.source.nodes_on(line).filter(|node| node.is_token());
        let mut by_holder: BTreeMap<u32, Vec<u8>> = BTreeMap::new();
        for hunk in file.lines.chunk_by(|a, b| a + 1 == *b) {
            // A hunk with only blank lines and comments marks missing code. Hash the next line of code instead, or the
            // previous one at the end of the file.
            let with_code: Vec<_> = hunk.iter().copied().filter(|&line| tokens_on(line).next().is_some()).collect();
            let mut around = (hunk[0]..=file.source.line_count()).chain((1..hunk[0]).rev());
            let stand_in =
                with_code.is_empty().then(|| around.find(|&line| tokens_on(line).next().is_some())).flatten();
            for line in with_code.into_iter().chain(stand_in) {
                let Some((holder, context)) = tokens_on(line).next().map(holder_of) else { continue };
                let bytes = by_holder.entry(holder.id()).or_insert_with(|| {
                    let mut bytes = Vec::with_capacity(2 * context.range().len());
                    append(&mut bytes, context.tokens());
                    bytes.push(1);
                    bytes
                });
                append(bytes, tokens_on(line));
            }
        }
        hashes.extend(by_holder.values().map(|bytes| xxh64(bytes, 0).to_le_bytes()));
    }
    hashes.sort_unstable();
    format!("{:016x}", xxh64(hashes.as_flattened(), 0))
}

/// Returns the declaration that encloses a token, and the code to hash for that declaration. These are the method and
/// all of its code, or else the class and its name, or else the whole fragment.
fn holder_of(token: Node<'_>) -> (Node<'_>, Node<'_>) {
    if let Some(method) = token.method().filter(|method| method.is_written()) {
        return (method, method);
    }
    let class = token.ancestors().find(|node| node.is_type_declaration() && node.is_written());
    let holder = class.or_else(|| token.ancestors().last()).unwrap_or(token);
    (holder, holder.field(Role::Name).unwrap_or(holder))
}

/// Appends the tokens' text to `bytes`. Only visible ASCII is kept, so the hash does not depend on the file's encoding.
fn append<'s>(bytes: &mut Vec<u8>, tokens: impl Iterator<Item = Node<'s>>) {
    for token in tokens {
        bytes.extend(token.text().bytes().filter(u8::is_ascii_graphic));
        bytes.push(0);
    }
}
