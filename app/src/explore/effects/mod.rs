//! What each control does to the ranking, and to the benchmark.

mod ablations;
mod baseline_bar;
mod benchmark;
mod sweep;

pub use ablations::Ablations;
pub use baseline_bar::BaselineBar;
pub use benchmark::Benchmark;
use leptos::prelude::*;
pub use sweep::AlphaSweep;

use crate::browser::storage::remembered;

/// A view that is drawn, and so computed, only while it is open.
fn fold(name: &str, title: &'static str, content: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let is_open = remembered(name, true);
    let shows = Memo::new(move |_| is_open.get());
    view! {
        <details
            class="fold effect"
            open=is_open.get_untracked()
            on:toggle:target=move |event| is_open.set(event.target().has_attribute("open"))
        >
            <summary>{title}</summary>
            {move || shows.get().then(|| untrack(&content))}
        </details>
    }
    .into_any()
}

/// A change of place, as "▲2".
pub fn moved(from: Option<usize>, to: usize) -> String {
    match from {
        None => "new".into(),
        Some(from) if from > to => format!("▲{}", from - to),
        Some(from) if from < to => format!("▼{}", to - from),
        Some(_) => String::new(),
    }
}
