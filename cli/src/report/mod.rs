//! What `locate`, `repair` and `check` show of a red build, in each format.

pub mod github;
pub mod json;
pub mod markdown;
pub mod tables;
pub mod text;
pub mod words;

use anyhow::{Result, bail};

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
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
    /// Leave nothing out of the JSON, however large it gets
    #[arg(long)]
    pub full: bool,
}

impl FormatArguments {
    pub fn chosen(&self, json: bool) -> Result<Format> {
        match (self.format, json) {
            (None | Some(Format::Json), true) => Ok(Format::Json),
            (Some(_), true) => bail!("--json and --format ask for different formats. Give only one of them."),
            (format, false) => Ok(format.unwrap_or(Format::Text)),
        }
    }
}
