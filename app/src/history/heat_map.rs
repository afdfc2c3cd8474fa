//! Heat maps of each tool's fix rate, for the most common kinds of faulty line and test errors.

use std::sync::Arc;

use fixpick_core::failure::simple_name;
use fixpick_core::history::{Count, Evidence};
use fixpick_core::rank::{FeatureTable, Options, Subset, THIN_EVIDENCE};
use leptos::prelude::*;

use crate::state::{Dialog, State};
use crate::widgets::{HeatCell, HeatTable, percent};

/// Turns `NullPointerException` into "Null Pointer", so that a heading can wrap.
fn in_words(feature: &str) -> String {
    let name = simple_name(feature);
    let name = name.strip_suffix("Exception").filter(|rest| !rest.is_empty()).unwrap_or(name);
    let mut words = String::new();
    for letter in name.chars() {
        if letter.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(letter);
    }
    words
}

fn cell(count: Count) -> HeatCell {
    HeatCell {
        text: if count.total() == 0 { String::new() } else { format!("{:.0}", count.rate() * 100.0) },
        hint: format!("Fixed {} of {} ({})", count.fixed, count.total(), percent(count.rate())),
        heat: count.rate() * 2.0,
        is_thin: count.total() < THIN_EVIDENCE,
    }
}

/// One of the two heat maps: by test error if `of_errors` is set, and otherwise by kind of line.
fn half(table: &FeatureTable, of_errors: bool, evidence: Arc<Evidence>, options: Options) -> AnyView {
    let is_error = |feature: &String| {
        evidence.cases.iter().any(|case| case.bug.errors.contains(feature))
            || evidence.tallies.iter().any(|(_, tally)| tally.errors.contains_key(feature))
    };
    let columns: Vec<_> = (0..table.features.len()).filter(|&at| is_error(&table.features[at]) == of_errors).collect();
    if columns.is_empty() {
        return ().into_any();
    }
    let features: Vec<_> = columns.iter().map(|&at| table.features[at].clone()).collect();
    let tools: Vec<_> = table.rows.iter().map(|(tool, _)| tool.clone()).collect();
    let row =
        |(tool, counts): &(String, Vec<Count>)| (tool.clone(), columns.iter().map(|&at| cell(counts[at])).collect());
    let label = if of_errors { "By test error" } else { "By kind of faulty line" };
    let heat = HeatTable {
        label,
        columns: features.iter().map(|feature| (in_words(feature), feature.clone())).collect(),
        rows: table.rows.iter().map(row).collect(),
        has_numbers: false,
    };
    let detail = State::get().detail;
    let open = Callback::new(move |(row, column): (usize, usize)| {
        let (tool, feature) = (tools[row].clone(), features[column].clone());
        let subsets = vec![if of_errors { Subset::Error(feature) } else { Subset::Kind(feature) }];
        detail.set(Some(Dialog::PastBugs { tool, subsets, evidence: evidence.clone(), options: options.clone() }));
    });
    view! { <h3>{label}</h3> {heat.view(open)} }.into_any()
}

#[component]
pub fn HeatMap() -> impl IntoView {
    let state = State::get();
    let goal = state.setting(|settings| settings.options.goal);
    let maps = move || {
        let (evidence, options) = (state.scores.evidence.get(), Options { goal: goal.get(), ..Options::default() });
        let table = FeatureTable::new(&evidence, options.goal);
        [false, true].map(|of_errors| half(&table, of_errors, evidence.clone(), options.clone()))
    };
    view! {
        <p class="quiet">
            {format!(
                "The percentage of bugs fixed. Hatched cells rest on fewer than {THIN_EVIDENCE} attempts. Choose a cell to see its bugs.",
            )}
        </p>
        {maps}
    }
}
