//! Adds static data to the ranking. A table, pattern or constant becomes suspicious when suspicious lines read it.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Location;
use crate::failure::Failure;
use crate::java::{Detail, Kind, Node, Parser, Role, Source, SourceFile, tokens};
use crate::text;

/// The number of top-ranked lines that pass suspicion on to the data that they read.
const READERS: usize = 30;
/// The fraction of its most suspicious reader's score that a field gets. It is below 1, so this never ranks data above
/// that reader.
const SHARE: f64 = 0.4;
/// The most lines listed per field. Lines that share words with the failure messages are preferred, then the first
/// lines.
const MOST_ROWS: usize = 3;

/// For each static field of a file, the lines with literals that fill it, in its initialiser or in a static block.
fn data_lines(source: &Source) -> HashMap<&str, Vec<usize>> {
    let mut data: HashMap<_, Vec<_>> = HashMap::new();
    let literal_lines =
        |node: Node| node.subtree().filter(|part| part.is_literal()).map(Node::line).collect::<Vec<_>>();
    for node in source.root().subtree_without(Node::is_callable) {
        let is_static = |field: Node| field.has_modifier("static") || field.is(Kind::ConstantDeclaration);
        if node.is(Kind::VariableDeclarator) && node.parent().is_some_and(is_static) {
            data.entry(node.field_text(Role::Name)).or_default().extend(literal_lines(node));
        } else if node.is(Kind::ExpressionStatement) && node.ancestors().any(|outer| outer.is(Kind::StaticInitializer))
        {
            node.tokens().take(1).for_each(|name| data.entry(name.text()).or_default().extend(literal_lines(node)));
        }
    }
    data.values_mut().for_each(Vec::dedup);
    data
}

/// Adds the static data that the top-ranked lines read, and drops lines that hold only brackets and semicolons.
pub fn with_data_lines(mut lines: Vec<Location>, files: &[SourceFile], failures: &[Failure]) -> Vec<Location> {
    let by_name: HashMap<_, _> = files.iter().map(|file| (file.name.as_str(), file)).collect();
    let mut texts: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut code_at = |path: &str, line: usize| {
        let file = by_name.get(path)?;
        texts.entry(&file.name).or_insert_with(|| text::lines(&file.text).collect()).get(line.wrapping_sub(1)).copied()
    };
    lines.retain(|place| {
        code_at(&place.file, place.line).is_none_or(|code| tokens(code).any(|token| !"{}();".contains(token)))
    });

    let by_class: HashMap<_, _> = files.iter().map(|file| (super::candidates::stem(file), file)).collect();
    // For each file, the names that are read from it, each with the score of its highest-ranked reader.
    let mut read: BTreeMap<&str, HashMap<&str, f64>> = BTreeMap::new();
    for place in lines.iter().take(READERS) {
        let words: Vec<_> = tokens(code_at(&place.file, place.line).unwrap_or_default()).collect();
        for (at, word) in words.iter().enumerate() {
            let class = at.checked_sub(2).filter(|_| words[at - 1] == ".").and_then(|start| by_class.get(words[start]));
            if let Some(file) = class.or(by_name.get(place.file.as_str())) {
                read.entry(&file.name).or_default().entry(word).or_insert(place.score);
            }
        }
    }
    let told: HashSet<_> = failures.iter().flat_map(|failure| words_of(&failure.message)).collect();
    let mut scores = BTreeMap::new();
    for (path, names) in read {
        let Ok(source) = Parser::default().parse(&by_name[path].text, Detail::Everything) else { continue };
        for (name, mut rows) in data_lines(&source) {
            rows.sort_by_cached_key(|&row| {
                std::cmp::Reverse(words_of(source.line_text(row)).filter(|word| told.contains(word)).count())
            });
            for (row, rank) in rows.into_iter().take(MOST_ROWS).zip(1..).filter(|_| names.contains_key(name)) {
                let score: &mut f64 = scores.entry((path, row)).or_default();
                *score = score.max(SHARE * names[name] / f64::from(rank));
            }
        }
    }
    for ((path, line), score) in scores.into_iter().filter(|(_, score)| *score > 0.0) {
        match lines.iter_mut().find(|place| place.line == line && place.file == path) {
            Some(place) => place.score = place.score.max(score),
            None => lines.push(Location { file: path.into(), line, score, shares: [0.0, 1.0, 0.0], baseline: 0.0 }),
        }
    }
    lines.sort_by(|a, b| b.score.total_cmp(&a.score));
    lines
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}
