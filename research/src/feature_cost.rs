//! Measures how much time feature extraction and ranking add to parsing a Java file.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;
use fixpick_core::features::{FaultyFile, analyse};
use fixpick_core::history::History;
use fixpick_core::java::{Detail, Parser};
use fixpick_core::rank::{Options, rank};
use fixpick_core::session::Settings;

const ROUNDS: usize = 41;

/// Runs `work` twice and times the second run. The allocator frees memory lazily, so the first run would also pay for
/// the previous workload's cleanup.
fn milliseconds(work: impl Fn() -> Result<()>) -> Result<f64> {
    work()?;
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64() * 1e3)
}

pub fn run(file: &Path) -> Result<()> {
    let (text, evidence) = (crate::data::read_text(file)?, Settings::default().evidence(&History::default()));
    let statements: Vec<usize> =
        text.lines().zip(1..).filter(|(line, _)| line.ends_with(';')).map(|line| line.1).collect();
    for count in [1, 50] {
        // Spread the lines evenly, so that as many methods as possible must be read.
        let lines: Vec<_> =
            (0..count).map(|index| statements[(2 * index + 1) * statements.len() / (2 * count)]).collect();
        let bare = || {
            let mut parser = tree_sitter::Parser::new();
            parser.set_language(&tree_sitter_java_orchard::LANGUAGE.into())?;
            black_box(parser.parse(&text, None));
            Ok(())
        };
        let whole = || {
            let source = Parser::default().parse(&text, Detail::Around(&lines))?;
            let analysis = analyse(&[FaultyFile { name: "", source: &source, lines: &lines }], Vec::new())?;
            black_box(rank(&analysis.bug, &evidence, &Options::default()));
            Ok(())
        };
        let mut rounds =
            (0..ROUNDS).map(|_| Ok((milliseconds(bare)?, milliseconds(whole)?))).collect::<Result<Vec<_>>>()?;
        rounds.sort_by(|a, b| (a.1 / a.0).total_cmp(&(b.1 / b.0)));
        let (bare, whole) = rounds[ROUNDS / 2];
        println!(
            "| Parse, features and ranking of {count} line(s), against a bare parse | {whole:.1} ms against {bare:.1} ms: {:.2} times |",
            whole / bare
        );
    }
    Ok(())
}
