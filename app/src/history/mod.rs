//! The History page: choosing studies, importing and exporting, editing attempts, and describing tools and patterns.

mod attempts;
mod columns;
mod exports;
mod heat_map;
mod import;
mod patterns;
mod sources;
mod tools;

use leptos::prelude::*;

#[component]
pub fn HistoryPage() -> impl IntoView {
    view! {
        <div class="page">
            <div class="pair">
                <section class="card">
                    <h2>"Studies"</h2>
                    <sources::Sources />
                </section>
                <section class="card">
                    <h2>"Your history"</h2>
                    <import::ImportPanel />
                    <exports::Exports />
                </section>
            </div>
            <section class="card">
                <h2>"Attempts"</h2>
                <attempts::Attempts />
            </section>
            <section class="card">
                <h2>"What each tool fixes"</h2>
                <heat_map::HeatMap />
            </section>
            <div class="pair">
                <section class="card">
                    <h2>"Add or edit a tool"</h2>
                    <tools::ToolForm />
                </section>
                <section class="card">
                    <h2>"Your own patterns"</h2>
                    <patterns::PatternForm />
                </section>
            </div>
        </div>
    }
}
