//! `fixpick tools`: lists the catalogue of known repair tools and models.

use anyhow::Result;
use fixpick_core::history::{CatalogEntry, RunsOn};
use serde_json::json;

use crate::output;

/// List the known repair tools and models, with what each runs on, what it needs, and its home page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fixpick tools
  fixpick tools --any-project --json")]
pub struct Arguments {
    /// Leave out the tools that run only on benchmark bugs, and not on your own project
    #[arg(long)]
    any_project: bool,
}

pub fn run(arguments: Arguments, json: bool) -> Result<()> {
    let is_shown = |listing: &&CatalogEntry| !arguments.any_project || listing.runs_on != RunsOn::BenchmarksOnly;
    let mut listings: Vec<_> = CatalogEntry::all().iter().filter(is_shown).collect();
    // Skip Fixpick's own entry, which has no home page. It is in the catalogue only so that plans can describe it.
    listings.retain(|listing| !listing.home.is_empty());
    listings.sort_by_key(|listing| (listing.runs_on.to_string(), listing.tool.to_lowercase()));
    if json {
        output::json(&json!({ "tools": listings }));
        return Ok(());
    }
    let row = |listing: &&CatalogEntry| {
        let mark = if listing.model_labelled { " *" } else { "" };
        vec![
            format!("{}{mark}", listing.tool),
            listing.runs_on.to_string(),
            listing.needs.clone(),
            listing.home.clone(),
        ]
    };
    output::table(&["Tool", "Runs on", "Needs", "Home"], listings.iter().map(row));
    output::line("\nAll rows are model-labelled from each tool's docs. Rows with * are from memory, and unchecked.");
    Ok(())
}
