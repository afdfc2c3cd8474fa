//! The catalogue: where each known tool runs, and what it needs.

use std::sync::LazyLock;

use serde::Serialize;
use strum::{Display, EnumString};

use crate::sheet;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Display, EnumString)]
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

/// One tool of the catalogue. Its JSON keys are a contract.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Listing {
    pub tool: String,
    pub runs_on: RunsOn,
    pub needs: String,
    pub home: String,
    /// Whether its fields are from a language model's memory, and not read from the tool's own docs.
    pub model_labelled: bool,
}

static LISTINGS: LazyLock<Vec<Listing>> = LazyLock::new(|| {
    let mut listings = Vec::new();
    let read = sheet::read(include_str!("../../data/catalog.csv"), &[&["tool"]], |row| {
        listings.push(Listing {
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

impl Listing {
    pub fn all() -> &'static [Self] {
        &LISTINGS
    }

    pub fn of(tool: &str) -> Option<&'static Self> {
        LISTINGS.iter().find(|listing| listing.tool.eq_ignore_ascii_case(tool))
    }

    /// A tool that is not listed is the user's own, and is taken to run on their project.
    pub fn is_for_benchmarks(tool: &str) -> bool {
        Self::of(tool).is_some_and(|listing| listing.runs_on == RunsOn::BenchmarksOnly)
    }
}
