//! `fixpick rank`: scores each repair tool for one bug with P-EPR, and prints the ranking.

use anyhow::Result;
use fixpick_core::features::Analysis;
use fixpick_core::rank::{Formula, Ranking, rank};

use crate::bug::BugArguments;
use crate::evidence::{HistoryArguments, ScoringArguments, with_bug};
use crate::output;

/// Rank repair tools for a bug by their P-EPR score
///
/// P-EPR is a published method. It scores a tool by its past results on the same kind of code and the same test error,
/// with a bonus if one of the tool's repair patterns matches a faulty line.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick rank Cart.java --lines 3-4,7 --error NullPointerException
  fixpick rank Cart.java:15 Till.java:8 --failure test-output.txt --top 5 --json
  fixpick rank Cart.java:15 --history pepr --history mine.json --without patterns")]
pub struct Arguments {
    #[command(flatten)]
    bug: BugArguments,
    #[command(flatten)]
    history: HistoryArguments,
    #[command(flatten)]
    scoring: ScoringArguments,
    /// Show only the K best tools
    #[arg(long, value_name = "K")]
    top: Option<std::num::NonZeroUsize>,
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let (mut evidence, analysis) = with_bug(&arguments.bug, || arguments.history.evidence())?;
    arguments.scoring.ablate(&mut evidence);
    let options = arguments.scoring.options(&evidence, None)?;
    let mut ranking = rank(&analysis.bug, &evidence, &options);
    ranking.tools.truncate(arguments.top.map_or(usize::MAX, usize::from));
    output::warn(analysis.warnings.iter().chain(&ranking.notes).chain(&ranking.warnings));
    if json {
        output::json(&ranking.to_json(&analysis));
    } else {
        print(&ranking, &analysis, options.formula);
    }
    Ok(())
}

fn scored_error(ranking: &Ranking, errors: &[String], formula: Formula) -> String {
    match (&ranking.error, formula.error(errors)) {
        (Some(error), _) => error.clone(),
        (None, Some(_)) => "switched off".into(),
        (None, None) => format!("none. {}", formula.error_reason(errors)),
    }
}

fn print(ranking: &Ranking, analysis: &Analysis, formula: Formula) {
    let lines = analysis.lines.iter().zip(analysis.bug.lines()).zip(&ranking.lines).map(|((place, line), patterns)| {
        let ids: Vec<_> = patterns.iter().map(|pattern| pattern.id.as_str()).collect();
        vec![format!("{}:{}", place.file, place.line), line.kind.clone().unwrap_or("none".into()), ids.join(" ")]
    });
    output::table(&["Line", "Kind", "Patterns"], lines);
    output::line(format!("\nError: {}\n", scored_error(ranking, &analysis.bug.errors, formula)));
    let tools = ranking.tools.iter().map(|tool| {
        let mut row = vec![format!("{}{}", if tool.is_tied { "=" } else { "" }, tool.place), tool.name.clone()];
        row.extend([tool.score].into_iter().chain(tool.parts()).map(|part| format!("{part:.3}")));
        row.extend([format!("{} of {}", tool.overall.fixed, tool.overall.total()), tool.about.family.clone()]);
        row
    });
    output::table(&[">#", "Tool", ">Score", ">Kind", ">Error", ">Bonus", ">Fixed overall", "Family"], tools);
    let patched: Vec<_> = ranking
        .known
        .iter()
        .filter(|known| known.outcome.passes_tests())
        .map(|known| format!("{} ({})", known.tool, known.outcome))
        .collect();
    if !ranking.known.is_empty() {
        output::line(format!(
            "\nPublished patches for this same bug: {}",
            if patched.is_empty() { "none".into() } else { patched.join(", ") }
        ));
    }
}
