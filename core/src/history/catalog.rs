//! The catalogue: where each known tool runs, and what it needs.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::sheet;

/// Where a tool can run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
pub enum RunsOn {
    #[serde(rename = "any project")]
    #[strum(serialize = "any project")]
    AnyProject,
    /// The tool's scripts accept only a benchmark's bugs, not an arbitrary project.
    #[serde(rename = "benchmarks only")]
    #[strum(serialize = "benchmarks only")]
    BenchmarksOnly,
    /// A language model behind its maker's API.
    #[serde(rename = "hosted")]
    #[strum(serialize = "hosted")]
    Hosted,
    /// A language model with open weights, which users can host themselves.
    #[serde(rename = "local weights")]
    #[strum(serialize = "local weights")]
    LocalWeights,
}

/// How a user gets a tool's patch.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ToolKind {
    /// Fixpick's own patches.
    Fixpick,
    /// A language model that takes a prompt.
    Model,
    /// A program to install.
    Tool,
}

impl ToolKind {
    /// The name under which the page records a model that the user has not named.
    pub const UNNAMED_MODEL: &str = "Language model";
    /// The [`Tool::family`](super::Tool::family) that marks a tool as a language model that is given a single prompt.
    pub const MODEL_FAMILY: &str = "LLM, one prompt";

    /// Classifies a tool by its catalogue entry or, if it has none, by its `family` in the history.
    pub fn of(tool: &str, family: &str) -> Self {
        match CatalogEntry::of(tool).map(|listing| listing.runs_on) {
            Some(RunsOn::Hosted | RunsOn::LocalWeights) => Self::Model,
            None if family == Self::MODEL_FAMILY => Self::Model,
            _ if tool == super::OWN_TOOL => Self::Fixpick,
            _ => Self::Tool,
        }
    }
}

/// One tool in the catalogue. Scripts rely on its JSON keys.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CatalogEntry {
    pub tool: String,
    pub runs_on: RunsOn,
    pub needs: String,
    pub home: String,
    /// Whether these fields were recalled by a language model instead of being read from the tool's documentation.
    pub model_labelled: bool,
}

static LISTINGS: LazyLock<Vec<CatalogEntry>> = LazyLock::new(|| {
    let mut listings = Vec::new();
    let read = sheet::read(include_str!("../../data/catalog.csv"), &[&["tool"]], |row| {
        listings.push(CatalogEntry {
            tool: row.text(&["tool"]).into(),
            runs_on: row.text(&["runs_on"]).parse().map_err(crate::Error::new)?,
            needs: row.text(&["needs"]).into(),
            home: row.text(&["home"]).into(),
            model_labelled: row.text(&["source"]) == "model-labelled",
        });
        Ok(())
    });
    read.expect("a test reads the catalogue");
    listings
});

impl CatalogEntry {
    pub fn all() -> &'static [Self] {
        &LISTINGS
    }

    pub fn of(tool: &str) -> Option<&'static Self> {
        LISTINGS.iter().find(|listing| listing.tool.eq_ignore_ascii_case(tool))
    }

    /// Whether the tool can run on a user's own project. `jdk` is the project's JDK version, if known.
    pub fn runs_on_project(&self, jdk: Option<u32>) -> bool {
        self.runs_on != RunsOn::BenchmarksOnly && jdk.zip(self.newest_jdk()).is_none_or(|(own, newest)| own <= newest)
    }

    /// The newest supported JDK version, parsed from a `needs` text such as "JDK 7 or 8, Maven".
    fn newest_jdk(&self) -> Option<u32> {
        let versions = self.needs.strip_prefix("JDK ")?.split(',').next()?;
        versions.split(' ').filter_map(|word| word.parse().ok()).max()
    }

    /// Whether the tool runs only on benchmarks.
    /// A tool that is not in the catalogue is assumed to be the user's own, and to run on their project.
    pub fn is_for_benchmarks(tool: &str) -> bool {
        Self::of(tool).is_some_and(|listing| listing.runs_on == RunsOn::BenchmarksOnly)
    }
}
