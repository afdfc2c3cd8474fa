//! Switching evidence on and off.

use leptos::prelude::*;

use crate::state::State;
use crate::widgets::{EvidencePicker, Warnings};

#[component]
pub fn Sources() -> impl IntoView {
    let evidence = State::get().scores.evidence;
    let warnings = Signal::derive(move || {
        evidence
            .with(|evidence| Vec::from_iter(evidence.mixed_settings().into_iter().chain(evidence.repeated_tallies())))
    });
    view! {
        <EvidencePicker detailed=true />
        <Warnings list=warnings />
    }
}
