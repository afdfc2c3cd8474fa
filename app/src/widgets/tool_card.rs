//! A tool's card: its description from the tool catalogue and the histories.

use fixpick_core::features::PATTERNS;
use fixpick_core::history::{CatalogEntry, RunsOn, Tool};
use fixpick_core::rank::Cost;
use leptos::prelude::*;

use super::{ToolLink, sentence};

pub fn runs_on_in_words(runs_on: RunsOn) -> &'static str {
    match runs_on {
        RunsOn::Hosted => "Its maker’s servers",
        RunsOn::LocalWeights => "Your own machine, with its published weights",
        RunsOn::BenchmarksOnly => "Benchmarks only",
        RunsOn::AnyProject => "Any project",
    }
}

/// The display name of a repair pattern. A custom pattern's name is its id.
pub fn pattern_name(id: &str) -> &str {
    PATTERNS.iter().find(|known| known.id == id).map_or(id, |known| known.name)
}

pub fn tool_card(name: &str, about: &Tool) -> AnyView {
    let listing = CatalogEntry::of(name);
    let year = about.year.map(|year| year.to_string()).unwrap_or_default();
    let family: Vec<_> = [&about.family, &year].into_iter().filter(|part| !part.is_empty()).cloned().collect();
    let costs = [(Cost::Usd, about.usd), (Cost::Seconds, about.seconds)];
    let costs: Vec<_> = costs.into_iter().filter_map(|(unit, amount)| Some(unit.format(amount?))).collect();
    let source = match listing {
        None => "This tool is not in Fixpick’s catalogue.",
        Some(listing) if listing.model_labelled => {
            "“Runs on” and “Needs” were filled in by a language model, and are unchecked."
        }
        Some(_) => "“Runs on” and “Needs” were filled in by a language model, from the tool’s docs.",
    };
    let facts = [
        ("Runs on", listing.map(|listing| runs_on_in_words(listing.runs_on).to_string()).unwrap_or_default()),
        ("Needs", listing.map(|listing| listing.needs.clone()).unwrap_or_default()),
        ("Family", sentence(&family.join(", "))),
        ("Takes", if about.single_function { "Bugs within one function" } else { "" }.to_string()),
        ("A run costs", costs.join(", ")),
        ("Patterns", about.patterns.iter().map(|id| pattern_name(id)).collect::<Vec<_>>().join(", ")),
        ("Trained on", about.training_data.clone()),
    ];
    let fact = |(term, text): (&'static str, String)| view! { <dt>{term}</dt><dd>{text}</dd> };
    let home = listing.map_or(&about.link, |listing| &listing.home).clone();
    view! {
        <div class="stack tool-card">
            <dl>{facts.into_iter().filter(|(_, text)| !text.is_empty()).map(fact).collect_view()}</dl>
            <p class="quiet">{source} " " <ToolLink link=home /></p>
        </div>
    }
    .into_any()
}
