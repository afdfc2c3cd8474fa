use std::path::PathBuf;

use anyhow::Result;
use fixpick_core::locate::{Fusion, Located, SpectrumFormula, Stream, locate};
use fixpick_engine::locate::{Clues, signals};

use crate::bug::read_failures;
use crate::evidence::choice;
use crate::progress::{Following, Reporter};
use crate::{files, output};

const LINES_IN_TABLE: usize = 20;

/// Find the faulty lines from coverage, test output and a bug report
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick locate --source src/main/java --failure test-output.txt
  fixpick locate --source src/main/java --coverage target/site/gzoltar/sfl/txt --report issue.txt --json")]
pub struct Arguments {
    /// A folder or zip of Java files
    #[arg(long, value_name = "DIR")]
    source: PathBuf,
    /// GZoltar's files, JaCoCo's reports or a ranking, plain or gzipped
    #[arg(long, value_name = "DIR_OR_FILE")]
    coverage: Vec<PathBuf>,
    /// Test output
    #[arg(long, value_name = "FILE")]
    failure: Option<PathBuf>,
    /// The bug report, as text
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[arg(long, default_value = "ochiai", value_parser = choice::<SpectrumFormula>())]
    formula: SpectrumFormula,
    /// spectrum is the plain formula [default: the one that won on held-out projects]
    #[arg(long, value_parser = choice::<Fusion>())]
    fusion: Option<Fusion>,
    /// Streams to leave out
    #[arg(long, value_delimiter = ',', value_name = "STREAMS", value_parser = choice::<Stream>())]
    without: Vec<Stream>,
    /// Only the first N lines [default: 20 in the table, all in JSON]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let sources = files::read_sources(&arguments.source)?;
    let (failures, report) =
        (read_failures(arguments.failure.as_deref())?, files::read_report(arguments.report.as_deref())?);
    let clues = Clues::new(&arguments.coverage, &failures, &report);
    let signals = signals(&sources, clues, arguments.formula, &Reporter::new(Following::Patches).monitor)?;
    let mut located = locate(&signals, &sources, arguments.fusion, &arguments.without);
    located.lines.truncate(arguments.top.unwrap_or(if json { usize::MAX } else { LINES_IN_TABLE }));
    if json {
        output::json(&located);
    } else {
        print(
            &located,
            &if arguments.coverage.is_empty() {
                ">Trace alone".into()
            } else {
                format!(">Plain {}", arguments.formula)
            },
        );
    }
    Ok(())
}

fn print(located: &Located, baseline: &str) {
    let rows = located.lines.iter().zip(1..).map(|(line, place)| {
        let start = [place.to_string(), format!("{}:{}", line.file, line.line), format!("{:.3}", line.score)];
        start
            .into_iter()
            .chain(line.shares.map(|share| format!("{:.0}%", share * 100.0)))
            .chain([format!("{:.3}", line.baseline)])
            .collect()
    });
    output::table(&[">#", "Line", ">Score", ">Execution", ">Structure", ">Meaning", baseline], rows);
}
