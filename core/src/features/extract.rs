//! Reads the features of the faulty lines out of parsed files.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::bug::{Bug, EXTRACTOR_VERSION, Line};
use super::kinds::is_implicit_block;
use super::patterns::{Element, PATTERNS};
use super::{eapr, fingerprint::fingerprint, kind_of, place};
use crate::java::{Kind, Node, Source, Variable, declared_by, locals_at};
use crate::text::Span;
use crate::{Result, line_ranges};

/// One file of a bug.
pub struct FaultyFile<'a> {
    pub name: &'a str,
    pub source: &'a Source,
    /// Sorted, each once.
    pub lines: &'a [usize],
}

/// A bug's features, and where in the files they were found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    pub bug: Bug,
    /// In the order of [`Bug::lines`].
    pub lines: Vec<LineReport>,
    pub warnings: Vec<String>,
}

/// Where one faulty line's features are.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LineReport {
    pub file: String,
    pub line: usize,
    /// The element that gave the line its kind.
    pub element: Option<Span>,
    pub paper: Vec<PatternMatch>,
    pub toolranker: Vec<PatternMatch>,
}

/// The first code that a pattern matched.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PatternMatch {
    pub id: String,
    pub span: Span,
}

/// Extracts a bug's features. `errors` holds the error class of each failing test.
pub fn analyse(files: &[FaultyFile], errors: Vec<String>) -> Result<Analysis> {
    let mut analysis = Analysis::default();
    let mut measures = BTreeMap::new();
    for file in files {
        line_ranges::check_count(file.lines.len()).map_err(|error| error.within(file.name))?;
        if let Some(problem) = file.source.problems().first() {
            let (name, line, message) = (file.name, problem.span.from.line, &problem.message);
            analysis.warnings.push(format!("{name}:{line}: {message}. The result comes from what parses."));
        }
        if !file.lines.is_empty() && !file.lines.iter().any(|&line| file.source.nodes_on(line).any(Node::is_token)) {
            analysis.warnings.push(format!(
                "{}: the faulty lines hold no code. For missing code, pick the statement next to the gap.",
                file.name
            ));
        }
        let mut statements: Vec<Statement> = Vec::new();
        for hunk in file.lines.chunk_by(|a, b| a + 1 == *b) {
            let (lines, reports): (Vec<_>, Vec<_>) =
                hunk.iter().map(|&line| read_line(file, line, &mut statements)).unzip();
            analysis.bug.hunks.push(lines);
            analysis.lines.extend(reports);
        }
        add_size_measures(file, &mut measures);
        eapr::add_measures(&statements, &mut measures);
    }
    measures.retain(|_, value| *value != 0.0);
    place::add_measures(files, &mut measures);
    analysis.bug =
        Bug { fingerprint: fingerprint(files), errors, extractor: EXTRACTOR_VERSION, measures, ..analysis.bug };
    Ok(analysis)
}

/// A faulty statement, read once however many of its lines are faulty.
pub(super) struct Statement<'s> {
    pub node: Node<'s>,
    pub locals: Vec<Variable<'s>>,
    local_names: HashSet<&'s str>,
    elements: Vec<Element<'s>>,
    kind_counts: BTreeMap<&'static str, usize>,
    patterns: Vec<PatternMatch>,
}

impl<'s> Statement<'s> {
    /// Takes the header, and what is nested in it on the faulty line itself: `if (done) return;`.
    fn read(node: Node<'s>, line: usize) -> Self {
        let nodes: Vec<_> = node.subtree_without(|inner| inner.is_nested_code() && inner.line() != line).collect();
        let locals = locals_at(node);
        let declared = nodes.iter().filter(|inner| !inner.is_field_declaration()).flat_map(|&inner| declared_by(inner));
        let local_names: HashSet<_> = locals.iter().copied().chain(declared).map(|local| local.name.text()).collect();
        let written = nodes.into_iter().filter(|inner| inner.is_written() && !inner.is_comment());
        let elements: Vec<_> =
            written.map(|inner| (inner, kind_of(inner, &|name| local_names.contains(name)))).collect();
        let mut kind_counts = BTreeMap::new();
        for kind in elements.iter().filter_map(|element| element.1).filter(|&kind| kind != "Block") {
            *kind_counts.entry(kind).or_default() += 1;
        }
        let patterns =
            matches(|pattern| elements.iter().find(|&&element| (pattern.paper)(element)).map(|found| found.0));
        Self { node, locals, local_names, elements, kind_counts, patterns }
    }

    pub fn elements(&self) -> impl Iterator<Item = Element<'s>> {
        self.elements.iter().copied()
    }
}

fn matches<'s>(find: impl Fn(&super::Pattern) -> Option<Node<'s>>) -> Vec<PatternMatch> {
    let found = PATTERNS.iter().filter_map(|pattern| Some((pattern.id, find(pattern)?)));
    found.map(|(id, node)| PatternMatch { id: id.to_string(), span: node.span() }).collect()
}

fn read_line<'s>(file: &FaultyFile<'s>, line: usize, statements: &mut Vec<Statement<'s>>) -> (Line, LineReport) {
    let nodes = file.source.nodes_on(line);
    let is_filler = |node: Node| {
        matches!(node.kind(), Kind::OpenBrace | Kind::CloseBrace | Kind::Else | Kind::Try | Kind::Finally | Kind::Do)
    };
    let has_code = nodes.clone().any(Node::is_token);
    let element = nodes.clone().find(|&node| {
        (kind_of(node, &|_| false).is_some() || is_implicit_block(node))
            && node.ends_on(line)
            && !(node.is_comment() && has_code)
    });
    let anchor = element
        .filter(|node| !node.is_comment())
        .or_else(|| nodes.clone().find(|&node| node.is_token() && !is_filler(node)));
    let statement = anchor.and_then(Node::statement).map(|node| {
        // An arm with its code on the label's line stands for itself, and not for the switch or the label.
        let has_code_here = |arm: &Node| arm.parts().any(|part| part.is_nested_code() && part.line() == line);
        let arm = anchor.and_then(Node::switch_arm).filter(|arm| arm.line() == line && has_code_here(arm));
        let node = arm.unwrap_or(node);
        if statements.last().is_none_or(|last| last.node != node) {
            statements.push(Statement::read(node, line));
        }
        &statements[statements.len() - 1]
    });
    let is_local = |name: &str| statement.is_some_and(|statement| statement.local_names.contains(name));
    let kind = element.and_then(|node| if is_implicit_block(node) { Some("Block") } else { kind_of(node, &is_local) });
    let toolranker = matches(|pattern| {
        element.and_then(|node| node.subtree().find(|&inside| (pattern.toolranker)((node, kind), inside)))
    });
    let paper = statement.map(|statement| statement.patterns.clone()).unwrap_or_default();
    let counts = statement.iter().flat_map(|statement| &statement.kind_counts);
    let children: BTreeSet<_> =
        counts.filter(|&(&child, &count)| count > usize::from(Some(child) == kind)).map(|(child, _)| *child).collect();
    let ids = |matches: &[PatternMatch]| matches.iter().map(|found| found.id.clone()).collect();
    let features = Line {
        kind: kind.map(String::from),
        children: children.into_iter().map(String::from).collect(),
        paper: ids(&paper),
        toolranker: ids(&toolranker),
    };
    (features, LineReport { file: file.name.to_string(), line, element: element.map(Node::span), paper, toolranker })
}

fn add_size_measures(file: &FaultyFile, measures: &mut BTreeMap<String, f64>) {
    let mut add = |name: &str, amount: usize| *measures.entry(name.to_string()).or_default() += amount as f64;
    add("files", usize::from(!file.lines.is_empty()));
    let mut last_method = None;
    for &line in file.lines {
        add("tokens", file.source.nodes_on(line).filter(|node| node.is_token()).count());
        let Some(first) = file.source.nodes_on(line).find(|node| node.is_token()) else { continue };
        match first.method() {
            None => add(
                "lines_outside_methods",
                usize::from(first.ancestors().any(|n| n.is_type_declaration() && n.is_written())),
            ),
            Some(method) if last_method == Some(method) => {}
            Some(method) => {
                add("methods", 1);
                add("method_tokens", method.tokens().count());
                last_method = Some(method);
            }
        }
    }
}
