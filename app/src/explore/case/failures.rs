//! Lists a case's failing tests. Each stack frame in the project's sources links to its line.

use fixpick_core::case::FailedTest;
use fixpick_core::failure::simple_name;
use leptos::prelude::*;

use crate::state::State;
use crate::widgets::{breakable, link};

/// How many tests are listed before the rest are collapsed. More would push the patches off the screen.
const FIRST_TESTS: usize = 3;

/// A test's name without its package, such as `CartTest#total`.
pub fn short_name(test: &str) -> &str {
    let class = test.split('#').next().unwrap_or(test);
    &test[class.rfind('.').map_or(0, |dot| dot + 1)..]
}

pub fn list(state: State, failures: &[FailedTest]) -> AnyView {
    let (first, rest) = failures.split_at(failures.len().min(FIRST_TESTS));
    let rows = |failures: &[FailedTest]| failures.iter().map(|failure| failed_test(state, failure)).collect_view();
    view! {
        {rows(first)}
        <details class="fold" hidden=rest.is_empty()>
            <summary class="quiet">{format!("{} more", rest.len())}</summary>
            {rows(rest)}
        </details>
    }
    .into_any()
}

fn failed_test(state: State, failure: &FailedTest) -> AnyView {
    let mut heading = failure.clone();
    heading.frames.clear();
    view! {
        <details class="fold failed-test">
            <summary title=failure.test.clone()>
                {breakable(short_name(&failure.test))} " " <span class="quiet">{simple_name(&failure.error).to_string()}</span>
            </summary>
            <pre class="diff trace" tabindex="0">
                {heading.trace()} {failure.frames.iter().map(|text| frame(state, text)).collect_view()}
            </pre>
        </details>
    }
    .into_any()
}

fn frame(state: State, text: &str) -> AnyView {
    let place = FailedTest::place_of(text).and_then(|(ending, line)| {
        let sources = state.project.sources()?;
        let is_meant = |name: &str| name == ending || name.ends_with(&format!("/{ending}"));
        Some((sources.files().iter().find(|file| is_meant(&file.name))?.name.clone(), line))
    });
    let (method, file) = text.split_at(text.rfind('(').unwrap_or(text.len()));
    let file = match place {
        Some((path, line)) => link(file.into(), "Show it in the editor", move || state.project.reveal(&path, line)),
        None => file.to_string().into_any(),
    };
    view! { <span>"at " {breakable(method)} {file}</span> }.into_any()
}
