//! The catalogue: where each known tool runs, and what it needs.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::sheet;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
pub enum RunsOn {
    #[serde(rename = "any project")]
    #[strum(serialize = "any project")]
    AnyProject,
    /// Its scripts take a benchmark's bug, not a project.
    #[serde(rename = "benchmarks only")]
    #[strum(serialize = "benchmarks only")]
    BenchmarksOnly,
    /// A language model behind its maker's API.
    #[serde(rename = "hosted")]
    #[strum(serialize = "hosted")]
    Hosted,
    /// A language model that anyone can serve.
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
    pub const MODEL_FAMILY: &str = "LLM, one prompt";

    /// `family` is the tool's in a history, if it has one.
    pub fn of(tool: &str, family: &str) -> Self {
        match CatalogEntry::of(tool).map(|listing| listing.runs_on) {
            Some(RunsOn::Hosted | RunsOn::LocalWeights) => Self::Model,
            None if family == Self::MODEL_FAMILY => Self::Model,
            _ if tool == super::OWN_TOOL => Self::Fixpick,
            _ => Self::Tool,
        }
    }
}

/// One tool of the catalogue. Its JSON keys are a contract.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CatalogEntry {
    pub tool: String,
    pub runs_on: RunsOn,
    pub needs: String,
    pub home: String,
    /// Whether its fields are from a language model's memory, and not read from the tool's own docs.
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

    /// Whether it takes a project of the user's, on this JDK if that is known.
    pub fn runs_on_project(&self, jdk: Option<u32>) -> bool {
        self.runs_on != RunsOn::BenchmarksOnly && jdk.zip(self.newest_jdk()).is_none_or(|(own, newest)| own <= newest)
    }

    /// From needs such as "JDK 7 or 8, Maven".
    fn newest_jdk(&self) -> Option<u32> {
        let versions = self.needs.strip_prefix("JDK ")?.split(',').next()?;
        versions.split(' ').filter_map(|word| word.parse().ok()).max()
    }

    /// A tool that is not listed is the user's own, and is taken to run on their project.
    pub fn is_for_benchmarks(tool: &str) -> bool {
        Self::of(tool).is_some_and(|listing| listing.runs_on == RunsOn::BenchmarksOnly)
    }
}
