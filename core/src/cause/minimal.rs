//! Delta debugging: shrinks a set of edits whose undoing mends the tests.

/// A part of `edits` that `mends`, and from which no single edit can be left out. `edits` as a whole must mend.
/// `with_needs` completes a set with the edits that it is likely to need, which saves tries that would not compile.
/// `mends` may be asked about a set more than once.
pub fn minimal_set<E>(
    mut edits: Vec<usize>,
    with_needs: &dyn Fn(&[usize]) -> Vec<usize>,
    mends: &mut dyn FnMut(&[usize]) -> Result<bool, E>,
) -> Result<Vec<usize>, E> {
    let mut size = edits.len();
    while size > 1 {
        size = size.min(edits.len()).div_ceil(2);
        edits = without_spare_chunks(edits, size, with_needs, mends)?;
    }
    // The needs are only a guess, so edits that have nothing to do with the tests may be left, and hold on to each other.
    for edit in edits.clone() {
        let mut alone = with_needs(&[edit]);
        alone.retain(|needed| edits.contains(needed));
        for part in [vec![edit], alone] {
            if edits.contains(&edit) && part.len() < edits.len() && mends(&part)? {
                edits = part;
            }
        }
    }
    loop {
        let count = edits.len();
        edits = without_spare_chunks(edits, 1, &|edits| edits.to_vec(), mends)?;
        if edits.len() == count {
            return Ok(edits);
        }
    }
}

/// Tries to leave out each run of `size` edits in turn, together with the edits that need one of them.
fn without_spare_chunks<E>(
    mut edits: Vec<usize>,
    size: usize,
    with_needs: &dyn Fn(&[usize]) -> Vec<usize>,
    mends: &mut dyn FnMut(&[usize]) -> Result<bool, E>,
) -> Result<Vec<usize>, E> {
    for chunk in edits.clone().chunks(size) {
        let left_out: Vec<_> = chunk.iter().filter(|edit| edits.contains(edit)).collect();
        let does_without = |edit: &usize| with_needs(&[*edit]).iter().all(|needed| !left_out.contains(&needed));
        let rest: Vec<_> = edits.iter().copied().filter(does_without).collect();
        if !rest.is_empty() && rest.len() < edits.len() && mends(&rest)? {
            edits = rest;
        }
    }
    Ok(edits)
}
