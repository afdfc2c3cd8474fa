//! A validated input field for non-negative numbers.

use fixpick_core::sheet::parse_amount;
use leptos::prelude::*;

use super::Problem;

fn read(typed: &str, is_whole: bool) -> Result<Option<f64>, String> {
    if typed.trim().is_empty() {
        return Ok(None);
    }
    match parse_amount(typed) {
        Ok(amount) if amount < 0.0 => Err(format!("{typed} is below 0.")),
        Ok(amount) if is_whole && amount.fract() != 0.0 => Err(format!("{typed} is not a whole number.")),
        Ok(amount) => Ok(Some(amount)),
        Err(_) if is_whole => Err(format!("“{typed}” is not a whole number.")),
        Err(error) => Err(error.to_string()),
    }
}

/// A field for a time, price or count, which may be left empty. It calls `set` when the user leaves the field or
/// presses Enter, and then shows either the resulting value or an error. `bare` hides the label, and `whole` allows
/// only whole numbers.
#[component]
pub fn AmountField(
    #[prop(into)] label: String,
    #[prop(into)] value: Signal<Option<f64>>,
    #[prop(into)] set: Callback<(Option<f64>,)>,
    #[prop(optional)] bare: bool,
    #[prop(optional)] whole: bool,
    #[prop(optional, into)] disabled: Signal<bool>,
    /// Receives the field's error, so that a form can refuse to save while there is one.
    #[prop(optional)]
    problem: RwSignal<Option<String>>,
) -> impl IntoView {
    let shown = Memo::new(move |_| value.get().map(|amount| amount.to_string()).unwrap_or_default());
    Effect::watch(move || shown.track(), move |_, _, _| problem.set(None), false);
    let take = move |input: web_sys::HtmlInputElement| match read(&input.value(), whole) {
        Ok(amount) => {
            set.run((amount,));
            input.set_value(&shown.get_untracked());
        }
        Err(message) => problem.set(Some(message)),
    };
    view! {
        <label class="field amount">
            <span class:unseen=bare>{label}</span>
            <input
                type="text"
                inputmode="decimal"
                disabled=disabled
                aria-invalid=move || problem.read().is_some().to_string()
                prop:value=shown
                on:input=move |_| problem.set(None)
                on:change:target=move |event| take(event.target())
            />
        </label>
        <Problem message=problem />
    }
}
