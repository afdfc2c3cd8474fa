//! Shows which of a case's tests ran the line that the cursor is on.

use fixpick_core::text::counted;
use leptos::prelude::*;

use super::failures::short_name;
use crate::state::State;
use crate::widgets::breakable;

const MOST_LISTED: usize = 200;

/// A summary of the coverage of the cursor's line, and each test that ran it with whether that test fails. `None` if
/// there is no coverage.
fn ran_by(state: State) -> Option<(String, Vec<(String, bool)>)> {
    let (case, cursor) = (state.project.case()?, state.workspace.cursor.get());
    let coverage = case.coverage.as_ref()?;
    let ran_by = state.workspace.with_active(|file| {
        let lines = Vec::from_iter(1..=file.as_loaded().lines().count());
        let loaded = file.lines_now(&lines).into_iter().position(|now| now == Some(cursor))? + 1;
        coverage.ran_by(&file.open.name, loaded)
    });
    let Some(ran_by) = ran_by else { return Some((format!("Line {cursor} has no coverage data"), Vec::new())) };
    let failing = ran_by.failing.iter().map(|test| (test.to_string(), true));
    let tests = failing.chain(ran_by.passing.iter().map(|test| (test.to_string(), false)));
    let summary = match (ran_by.failing.len(), ran_by.passing.len()) {
        (0, 0) => format!("No test ran line {cursor}"),
        (failing, passing) => {
            format!("Line {cursor} was run by {failing} failing and {}", counted(passing, "passing test"))
        }
    };
    Some((summary, tests.collect()))
}

#[component]
pub fn TestsOfLine() -> impl IntoView {
    let state = State::get();
    let ran = Memo::new(move |_| ran_by(state));
    let has_coverage = Memo::new(move |_| ran.read().is_some());
    let list = move || {
        let (_, tests) = ran.get().unwrap_or_default();
        let row = |(test, fails): &(String, bool)| {
            view! { <li class:fails=*fails title=test.clone()>{if *fails { "✕ " } else { "✓ " }} {breakable(short_name(test))}</li> }
        };
        let rest = (tests.len() > MOST_LISTED)
            .then(|| view! { <li>{format!("… and {} more", tests.len() - MOST_LISTED)}</li> });
        (tests.iter().take(MOST_LISTED).map(row).collect_view(), rest)
    };
    view! {
        <Show when=move || has_coverage.get()>
            <details class="fold line-tests">
                <summary>{move || ran.get().map(|(summary, _)| summary)}</summary>
                <ul class="tests" tabindex="0" aria-label="Tests that ran this line">{list}</ul>
            </details>
            <ul class="legend">
                <li class="part-2">"Suspicion"</li>
                <li class="ran-failing">"A failing test ran it"</li>
                <li class="ran-passing">"Only passing tests"</li>
                <li class="ran-none">"No test"</li>
            </ul>
        </Show>
    }
}
