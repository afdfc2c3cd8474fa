//! One spelling for each tool, however files and people write it.

use std::collections::HashMap;

use super::names::checked;
use super::store::History;
use crate::error::Result;

/// Gives each tool the spelling under which it was first seen.
pub(super) struct ToolSpellings(HashMap<String, String>);

impl ToolSpellings {
    pub fn new<'a>(known: impl Iterator<Item = &'a str>) -> Self {
        let mut spellings: HashMap<_, _> =
            super::paper_tools::names().map(|name| (name.to_lowercase(), name.to_string())).collect();
        // The P-EPR authors' files have both spellings.
        spellings.insert("cardumem".into(), "Cardumen".into());
        spellings.extend(known.map(|name| (name.to_lowercase(), name.to_string())));
        Self(spellings)
    }

    pub fn of(&mut self, name: &str) -> Result<String> {
        let name = checked("tool", name)?;
        let first_seen = || super::built_in::spelling_in_studies(&name).unwrap_or(&name).to_string();
        Ok(self.0.entry(name.to_lowercase()).or_insert_with(first_seen).clone())
    }
}

impl History {
    /// A typed name as this history or the built-in tools spell it.
    pub fn spelling_of_tool(&self, typed: &str) -> Result<String> {
        ToolSpellings::new(self.tool_names().into_iter()).of(typed)
    }
}
