//! A collapsible section whose content is computed lazily.

use leptos::prelude::*;

use crate::browser::storage::remembered;

/// A section that starts collapsed. `content` is computed only while it is open. The browser tab remembers under `name`
/// whether it is open.
pub fn fold(name: &str, title: &'static str, content: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let is_open = remembered(name, false);
    let shows = Memo::new(move |_| is_open.get());
    view! {
        <details
            class="fold"
            open=is_open.get_untracked()
            on:toggle:target=move |event| is_open.set(event.target().has_attribute("open"))
        >
            <summary>{title}</summary>
            {move || shows.get().then(|| untrack(&content))}
        </details>
    }
    .into_any()
}
