//! Delta debugging: finds a minimal set of edits whose undoing makes the failing tests pass.

/// Shrinks `edits` to a subset that satisfies `fixes_tests`, and from which no single edit can be removed.
///
/// `fixes_tests` says whether undoing a set of edits fixes the tests. It must be true for all of `edits`, and may be called
/// more than once with the same set. `with_needs` adds the edits that a set probably depends on, which avoids trying
/// sets that would not compile.
pub fn minimal_set<E>(
    mut edits: Vec<usize>,
    with_needs: &dyn Fn(&[usize]) -> Vec<usize>,
    fixes_tests: &mut dyn FnMut(&[usize]) -> Result<bool, E>,
) -> Result<Vec<usize>, E> {
    let mut size = edits.len();
    while size > 1 {
        size = size.min(edits.len()).div_ceil(2);
        edits = without_spare_chunks(edits, size, with_needs, fixes_tests)?;
    }
    // The dependencies are only a guess, so irrelevant edits may remain because they seem to need each other. Try each
    // edit alone, and then with only its own dependencies.
    for edit in edits.clone() {
        let mut alone = with_needs(&[edit]);
        alone.retain(|needed| edits.contains(needed));
        for part in [vec![edit], alone] {
            if edits.contains(&edit) && part.len() < edits.len() && fixes_tests(&part)? {
                edits = part;
            }
        }
    }
    loop {
        let count = edits.len();
        edits = without_spare_chunks(edits, 1, &|edits| edits.to_vec(), fixes_tests)?;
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
    fixes_tests: &mut dyn FnMut(&[usize]) -> Result<bool, E>,
) -> Result<Vec<usize>, E> {
    for chunk in edits.clone().chunks(size) {
        let left_out: Vec<_> = chunk.iter().filter(|edit| edits.contains(edit)).collect();
        let does_without = |edit: &usize| with_needs(&[*edit]).iter().all(|needed| !left_out.contains(&needed));
        let rest: Vec<_> = edits.iter().copied().filter(does_without).collect();
        if !rest.is_empty() && rest.len() < edits.len() && fixes_tests(&rest)? {
            edits = rest;
        }
    }
    Ok(edits)
}
