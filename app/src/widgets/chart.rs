//! Shows an SVG chart at the width of its container, with a button that downloads it.

use std::sync::Arc;

use leptos::prelude::*;

use crate::browser::files::download;
use crate::browser::width::width_of;

const SAVED_WIDTH: f64 = 560.0;
const NARROWEST: f64 = 280.0;

/// Shows a chart. `draw` returns the SVG for a given width. That is inserted as raw HTML, so it must come from the
/// core's chart module, which escapes all text.
pub fn chart(draw: impl Fn(f64) -> String + Send + Sync + 'static) -> AnyView {
    chart_with(Arc::new(draw), Box::new(|_| ().into_any()))
}

/// Like [`chart`], with a view drawn on top. `overlay` is given the chart's width.
pub fn chart_with(
    draw: Arc<dyn Fn(f64) -> String + Send + Sync>,
    overlay: Box<dyn FnOnce(Signal<f64>) -> AnyView>,
) -> AnyView {
    let frame = NodeRef::new();
    let measured = width_of(frame);
    let width = Signal::derive(move || measured.get().unwrap_or(SAVED_WIDTH).max(NARROWEST));
    let saved = draw.clone();
    view! {
        <figure class="chart">
            <div node_ref=frame inner_html=move || draw(width.get())></div>
            {overlay(width)}
            <button class="link" on:click=move |_| download("fixpick-chart.svg", saved(SAVED_WIDTH).as_bytes())>
                "Save SVG"
            </button>
        </figure>
    }
    .into_any()
}
