//! Normalizes tool names, so that spellings that differ only in case refer to the same tool.

use std::collections::HashMap;

use super::names::checked;
use super::store::History;
use crate::error::Result;

/// Maps each lower-case tool name to its canonical spelling: the known one, or else the first one seen.
pub(super) struct ToolSpellings(HashMap<String, String>);

impl ToolSpellings {
    pub fn new<'a>(known: impl Iterator<Item = &'a str>) -> Self {
        let mut spellings: HashMap<_, _> =
            super::paper_tools::names().map(|name| (name.to_lowercase(), name.to_string())).collect();
        // The P-EPR authors' files sometimes misspell Cardumen.
        spellings.insert("cardumem".into(), "Cardumen".into());
        spellings.extend(known.map(|name| (name.to_lowercase(), name.to_string())));
        Self(spellings)
    }

    /// Validates a tool's name, and returns its canonical spelling.
    pub fn of(&mut self, name: &str) -> Result<String> {
        let name = checked("tool", name)?;
        let first_seen = || super::built_in::spelling_in_studies(&name).unwrap_or(&name).to_string();
        Ok(self.0.entry(name.to_lowercase()).or_insert_with(first_seen).clone())
    }
}

impl History {
    /// The canonical spelling of a tool name that the user typed, taken from this history or the built-in ones.
    pub fn spelling_of_tool(&self, typed: &str) -> Result<String> {
        ToolSpellings::new(self.tool_names().into_iter()).of(typed)
    }
}
