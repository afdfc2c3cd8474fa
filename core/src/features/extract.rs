//! Extracts the features of the faulty lines from parsed files.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::bug::{Bug, EXTRACTOR_VERSION, Line};
use super::faulty_file::FaultyFile;
use super::fingerprint::fingerprint;
use super::kinds::is_implicit_block;
use super::statement::{PatternMatch, Statement, matches};
use super::{eapr, kind_of, place};
use crate::java::{Detail, Kind, Node, Parser};
use crate::text::Span;
use crate::{Result, line_ranges};

/// A bug's features, and where in the files they were found.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    pub bug: Bug,
    /// One report for each faulty line, in the order of [`Bug::lines`].
    pub lines: Vec<LineReport>,
    pub warnings: Vec<String>,
}

/// The source positions at which one faulty line's features were found.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LineReport {
    pub file: String,
    pub line: usize,
    /// The syntax element that determines the line's kind.
    pub element: Option<Span>,
    pub paper: Vec<PatternMatch>,
    pub toolranker: Vec<PatternMatch>,
}

/// Like [`analyse`], but parses the files first. Each is given as its name, its text and its sorted faulty lines.
pub fn analyse_texts(files: &[(&str, &str, &[usize])], errors: Vec<String>) -> Result<Analysis> {
    let mut sources = Vec::new();
    for (name, text, lines) in files {
        sources.push(Parser::default().parse(text, Detail::Around(lines)).map_err(|error| error.within(name))?);
    }
    let faulty = files.iter().zip(&sources).map(|(&(name, _, lines), source)| FaultyFile { name, source, lines });
    analyse(&Vec::from_iter(faulty), errors)
}

/// Extracts a bug's features. `errors` holds the error class of each failing test.
pub fn analyse(files: &[FaultyFile], errors: Vec<String>) -> Result<Analysis> {
    let mut analysis = Analysis::default();
    let mut measures = BTreeMap::new();
    for file in files {
        line_ranges::check_count(file.lines.len()).map_err(|error| error.within(file.name))?;
        if let Some(problem) = file.source.problems().first() {
            let (name, line, message) = (file.name, problem.span.from.line, &problem.message);
            analysis.warnings.push(format!("{name}:{line}: {message}. The result uses only the code that parses."));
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
        // If a switch arm has code on its label's line, use the arm as the statement, not the switch or the label.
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
