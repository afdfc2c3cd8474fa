//! Zeller's ddmin: shrinks a set of edits whose undoing mends the tests.

use std::collections::HashMap;

/// A part of `edits` that `mends`, and from which no single edit can be left out. `edits` as a whole must mend, and must be
/// sorted. `with_needs` completes a set with the edits that it is likely to need, which saves tries that would not compile.
pub fn minimal_set<E>(
    edits: Vec<usize>,
    with_needs: &dyn Fn(&[usize]) -> Vec<usize>,
    mends: &mut dyn FnMut(&[usize]) -> Result<bool, E>,
) -> Result<Vec<usize>, E> {
    let mut known = HashMap::new();
    let mut mends = |set: &[usize]| {
        if !known.contains_key(set) {
            known.insert(set.to_vec(), mends(set)?);
        }
        Ok(known[set])
    };
    let complete = shrunk(edits, with_needs, &mut mends)?;
    shrunk(complete, &|set| set.to_vec(), &mut mends)
}

fn shrunk<E>(
    mut edits: Vec<usize>,
    with_needs: &dyn Fn(&[usize]) -> Vec<usize>,
    mends: &mut dyn FnMut(&[usize]) -> Result<bool, E>,
) -> Result<Vec<usize>, E> {
    let mut parts = 2;
    'shrinking: while edits.len() > 1 {
        let chunks: Vec<_> = edits.chunks(edits.len().div_ceil(parts)).map(<[_]>::to_vec).collect();
        let without = |chunk: &Vec<usize>| edits.iter().copied().filter(|edit| !chunk.contains(edit)).collect();
        let complements = chunks.iter().map(|chunk| (without(chunk), parts.max(3) - 1));
        let tries: Vec<(Vec<_>, _)> = chunks.iter().map(|chunk| (chunk.clone(), 2)).chain(complements).collect();
        for (part, parts_after) in tries {
            let mut part = with_needs(&part);
            part.retain(|edit| edits.binary_search(edit).is_ok());
            if part.len() < edits.len() && mends(&part)? {
                (edits, parts) = (part, parts_after);
                continue 'shrinking;
            }
        }
        if parts >= edits.len() {
            break;
        }
        parts = edits.len().min(2 * parts);
    }
    Ok(edits)
}
