//! Formats the results of `locate`, `repair` and `check` as text, JSON, Markdown or GitHub annotations.

pub mod github;
pub mod json;
pub mod markdown;
pub mod tables;
pub mod text;
pub mod words;

use anyhow::{Result, bail};

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// A report to read in a terminal
    Text,
    /// One JSON object, the same as --json
    Json,
    /// A short comment for a pull request or a job summary
    Markdown,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(clap::Args)]
pub struct FormatArguments {
    /// How to print the result [default: text, or json with --json]
    #[arg(long, value_name = "FORMAT")]
    format: Option<Format>,
    /// Print the complete JSON. By default, long lists are shortened to keep it near 20 KB
    #[arg(long)]
    pub full: bool,
}

impl FormatArguments {
    /// The format that `--format` and `--json` select. Fails if they disagree.
    pub fn chosen(&self, json: bool) -> Result<Format> {
        match (self.format, json) {
            (None | Some(Format::Json), true) => Ok(Format::Json),
            (Some(_), true) => bail!("--json and --format ask for different formats. Give only one of them."),
            (format, false) => Ok(format.unwrap_or(Format::Text)),
        }
    }
}
