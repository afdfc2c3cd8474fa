//! Lets the user choose which columns of an imported table hold the bug, the tool, the outcome and the costs.

use fixpick_core::history::MAPPED_COLUMNS;
use leptos::prelude::*;

/// The labels of the drop-downs, in the order of [`MAPPED_COLUMNS`].
const LABELS: [&str; 5] = [
    "Column of the bug",
    "Column of the tool",
    "Column of the outcome",
    "Column of the dollars",
    "Column of the seconds",
];

/// Shows a drop-down of the table's column `titles` for each field. `None` if there are no titles, which means that the
/// import is not a table.
pub fn column_choices(titles: Vec<String>, chosen: RwSignal<Vec<(String, String)>>, is_open: bool) -> Option<AnyView> {
    let choice = |(what, label): (&'static str, &'static str)| {
        let choose = move |title: String| {
            chosen.update(|chosen| {
                chosen.retain(|(other, _)| other != what);
                chosen.extend((!title.is_empty()).then(|| (what.to_string(), title)));
            })
        };
        view! {
            <label class="field">
                <span>{label}</span>
                <select aria-label=label on:change:target=move |event| choose(event.target().value())>
                    <option value="">"Detect from the header"</option>
                    {titles.iter().map(|title| view! { <option value=title.clone()>{title.clone()}</option> }).collect_view()}
                </select>
            </label>
        }
    };
    let view = view! {
        <details class="fold" open=is_open>
            <summary>"Choose the table’s columns"</summary>
            <div class="row fields">{MAPPED_COLUMNS.into_iter().zip(LABELS).map(choice).collect_view()}</div>
        </details>
    };
    (!titles.is_empty()).then(|| view.into_any())
}
