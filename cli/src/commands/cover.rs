//! `fixpick cover`: measures which lines each test runs, and writes the result in GZoltar's format.

use std::path::PathBuf;

use anyhow::Result;
use fixpick_core::text::counted;
use fixpick_engine::Project;
use serde_json::json;

use crate::progress::{ProgressStyle, monitor};
use crate::test_arguments::BuildArguments;
use crate::{files, output, signals};

/// Run a Maven or Gradle project's tests, and write each test's line coverage in GZoltar's format
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  fixpick cover -o coverage")]
pub struct Arguments {
    /// The folder to write spectra.csv, matrix.txt and tests.csv to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The project's root folder
    #[arg(long, default_value = ".", value_name = "DIR")]
    project: PathBuf,
    /// The time limit for the build, in seconds [default: an hour for the build, and five minutes for each test]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    #[command(flatten)]
    build: BuildArguments,
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let paths = Project::coverage_files().map(|name| arguments.output.join(name));
    paths.iter().try_for_each(|path| files::check_output(path))?;
    signals::catch()?;
    let monitor = &monitor(ProgressStyle::Patches);
    let project = Project::open(&arguments.project, arguments.build.options(&[], arguments.timeout)?, monitor)?;
    let (tests, lines) = project.write_coverage(&arguments.output)?;
    if json {
        output::json(&json!({
            "files": paths.map(|path| files::name(&path)), "tests": tests, "lines": lines, "failing": project.failing(),
            "seconds": { "build": project.build_time.as_secs_f64(), "coverage": project.coverage_time().as_secs_f64() },
            "warnings": monitor.warnings(),
        }));
    } else {
        output::line(format!(
            "Wrote the coverage of {} ({} failing) over {} to {}.",
            counted(tests, "test"),
            project.failing().len(),
            counted(lines, "line"),
            files::name(&arguments.output)
        ));
    }
    Ok(())
}
