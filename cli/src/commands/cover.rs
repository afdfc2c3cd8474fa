use std::path::PathBuf;

use anyhow::Result;
use fixpick_core::text::counted;
use fixpick_engine::Project;
use serde_json::json;

use crate::progress::{ProgressStyle, monitor};
use crate::test_arguments::BuildArguments;
use crate::{files, output, signals};

/// Run a Maven or Gradle project's tests, and write which lines each one ran, as GZoltar's files
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  fixpick cover -o coverage")]
pub struct Arguments {
    /// The folder for spectra.csv, matrix.txt and tests.csv
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The project's root
    #[arg(long, default_value = ".", value_name = "DIR")]
    project: PathBuf,
    /// Seconds for the build [default: an hour, and five minutes for one test]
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
