//! Finds the few other files of a project whose code is most like that around the faulty lines.

use std::collections::BTreeSet;

use memchr::memmem::Finder;

use crate::java::{Detail, Parser, Source, SourceFile, tokens};

const MOST_FILES: usize = 3;
/// The limit on the related files' total size, so that parsing them takes no longer than the rest of the search.
const MOST_BYTES: usize = 150_000;
const MOST_NAMES: usize = 10;
const NEARBY_LINES: usize = 3;

pub(in crate::suggest) fn related_sources(files: &[SourceFile], source: &Source, faulty: &[usize]) -> Vec<Source> {
    let others: Vec<_> = files.iter().filter(|file| file.text != source.text()).collect();
    let mut scores = vec![0.0; others.len()];
    for name in telling_names(source, faulty) {
        let finder = Finder::new(name);
        let holders: Vec<_> =
            (0..others.len()).filter(|&file| finder.find(others[file].text.as_bytes()).is_some()).collect();
        for &file in &holders {
            scores[file] += ((others.len() + 1) as f64 / holders.len() as f64).ln();
        }
    }
    let mut order: Vec<_> = (0..others.len()).filter(|&file| scores[file] > 0.0).collect();
    order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    let (mut related, mut bytes) = (Vec::new(), 0);
    for file in order.into_iter().map(|file| others[file]).filter(|file| !file.is_test()).take(2 * MOST_FILES) {
        if related.len() < MOST_FILES && bytes + file.text.len() <= MOST_BYTES {
            bytes += file.text.len();
            related.extend(Parser::default().parse(&file.text, Detail::Everything));
        }
    }
    related
}

/// The distinctive names to search other files for: the longer names on the faulty lines, then those on nearby lines.
fn telling_names<'s>(source: &'s Source, faulty: &[usize]) -> Vec<&'s str> {
    let lines = (0..=NEARBY_LINES)
        .flat_map(|gap| faulty.iter().flat_map(move |line| [line + gap, line.saturating_sub(gap).max(1)]));
    let code = lines
        .flat_map(|line| source.nodes_on(line))
        .filter(|node| node.is_token())
        .flat_map(|node| tokens(node.text()));
    let mut known = BTreeSet::new();
    let is_telling =
        |name: &&str| name.len() > 4 && name.starts_with(char::is_alphabetic) && !crate::words::is_stop_word(name);
    code.filter(is_telling).filter(|name| known.insert(*name)).take(MOST_NAMES).collect()
}
