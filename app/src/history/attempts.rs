//! The table for searching, editing and deleting recorded attempts.

use std::collections::BTreeSet;

use fixpick_core::failure::simple_name;
use fixpick_core::history::{Attempt, AttemptKey, History, Outcome};
use fixpick_core::text::counted;
use leptos::prelude::*;

use crate::state::State;
use crate::widgets::{AmountField, Choice, TextField};

const ROWS_ON_A_PAGE: usize = 50;

#[derive(Clone, PartialEq)]
struct ListedAttempt {
    key: AttemptKey,
    bug: String,
    errors: String,
    /// The attempt, if it comes from a built-in history. Such attempts cannot be edited.
    published: Option<Attempt>,
}

/// The distinct test errors of an attempt's bug, joined by commas.
fn errors_of(history: &History, key: &AttemptKey) -> String {
    let errors =
        history.bugs.get(&key.bug).and_then(|bug| bug.features.as_ref()).into_iter().flat_map(|bug| &bug.errors);
    Vec::from_iter(errors.map(|error| simple_name(error)).collect::<BTreeSet<_>>()).join(", ")
}

#[component]
pub fn Attempts() -> impl IntoView {
    let state = State::get();
    let query = RwSignal::new(String::new());
    let sources = state.setting(|settings| settings.sources());
    let wanted_page = RwSignal::new(0);
    let histories = Memo::new(move |_| {
        let published = if query.read().trim().is_empty() { Vec::new() } else { sources.read().built_in_histories() };
        [(state.store.history.get(), false)]
            .into_iter()
            .chain(published.into_iter().map(|history| (history, true)))
            .collect::<Vec<_>>()
    });
    let count = Memo::new(move |_| {
        histories.read().iter().map(|(history, _)| history.search(&query.read()).count()).sum::<usize>()
    });
    let page = Memo::new(move |_| wanted_page.get().min(count.get().saturating_sub(1) / ROWS_ON_A_PAGE));
    let listed = Memo::new(move |_| {
        let (histories, query) = (histories.get(), query.get());
        let matches = histories.iter().flat_map(|(history, is_published)| {
            history.search(&query).map(move |(key, attempt)| (history, key, is_published.then_some(attempt)))
        });
        let on_page = matches.skip(page.get() * ROWS_ON_A_PAGE).take(ROWS_ON_A_PAGE);
        on_page
            .map(|(history, key, published)| ListedAttempt {
                key: key.clone(),
                bug: history.bug_name(&key.bug).into(),
                errors: errors_of(history, key),
                published: published.cloned(),
            })
            .collect::<Vec<_>>()
    });
    let last_shown = move || count.get().min((page.get() + 1) * ROWS_ON_A_PAGE);
    let status = move || {
        match count.get() {
        0 if query.read().trim().is_empty() => {
            "You have no attempts yet. Record an outcome beside a ranked tool, or import results. A search also covers the built-in attempts."
                .into()
        }
        count if count > ROWS_ON_A_PAGE => format!("{} to {} of {count}.", page.get() * ROWS_ON_A_PAGE + 1, last_shown()),
        count => format!("{}.", counted(count, "attempt")),
    }
    };
    let search = move |typed| {
        query.set(typed);
        wanted_page.set(0);
    };
    let has_one_page = move || count.get() <= ROWS_ON_A_PAGE;
    view! {
        <TextField label="Search by bug, tool, outcome or study" value=query set=search placeholder="TBar correct" />
        <div class="row">
            <p class="quiet grow">{status}</p>
            <span class="row" hidden=has_one_page>
                <button data-repeats disabled=move || page.get() == 0 on:click=move |_| wanted_page.set(page.get() - 1)>
                    "Previous"
                </button>
                <button data-repeats disabled=move || last_shown() == count.get() on:click=move |_| wanted_page.set(page.get() + 1)>
                    "Next"
                </button>
            </span>
        </div>
        <div class="scroll" role="region" aria-label="Attempts" tabindex="0" hidden=move || count.get() == 0>
            <table class="attempts">
                <thead>
                    <tr>
                        {["Bug", "Test error", "Tool", "Study", "Outcome", "Seconds", "Dollars", "Action"]
                            .map(|name| view! { <th>{name}</th> })}
                    </tr>
                </thead>
                <tbody>
                    <For
                        each=move || listed.get()
                        key=|listed| (listed.key.clone(), listed.bug.clone(), listed.published.is_some())
                        let:listed
                    >
                        {row(state, listed)}
                    </For>
                </tbody>
            </table>
        </div>
    }
}

fn row(state: State, ListedAttempt { key, bug, errors, published }: ListedAttempt) -> impl IntoView {
    let names = [bug, errors, key.tool.clone(), key.origin.clone()].map(|name| view! { <td>{name}</td> });
    let amount = |amount: Option<f64>| amount.map(|amount| amount.to_string()).unwrap_or_default();
    let rest = match published {
        Some(attempt) => [attempt.outcome.to_string(), amount(attempt.seconds), amount(attempt.usd), "built in".into()]
            .map(|cell| view! { <td>{cell}</td> })
            .into_any(),
        None => editable(state, key),
    };
    view! { <tr>{names} {rest}</tr> }
}

fn editable(state: State, key: AttemptKey) -> AnyView {
    let key = StoredValue::new(key);
    let attempt = Memo::new(move |_| {
        state.store.history.get().attempts.get(&*key.read_value()).cloned().unwrap_or(Outcome::Crashed.into())
    });
    let label = move |verb: &str| format!("{verb} the attempt of {}.", key.read_value().tool);
    let save = move |attempt: Attempt| {
        state.change_history(&label("Changed"), |history, now| history.edit_attempt(key.get_value(), attempt, now));
    };
    let delete = move |_| {
        state.change_history(&label("Deleted"), |history, now| {
            history.attempts.set(key.get_value(), None, now);
            Ok(())
        });
    };
    view! {
        <td>
            <Choice<Outcome>
                label="Outcome"
                title=|outcome| outcome.to_string()
                value=Signal::derive(move || attempt.get().outcome)
                set=move |outcome| save(Attempt {
                    outcome,
                    ..attempt.get()
                })
            />
        </td>
        <td>
            <AmountField
                label="Seconds"
                value=Signal::derive(move || attempt.get().seconds)
                set=move |seconds| save(Attempt {
                    seconds,
                    ..attempt.get()
                })
            />
        </td>
        <td>
            <AmountField
                label="Dollars"
                value=Signal::derive(move || attempt.get().usd)
                set=move |usd| save(Attempt { usd, ..attempt.get() })
            />
        </td>
        <td>
            <button on:click=delete>"Delete"</button>
        </td>
    }
    .into_any()
}
