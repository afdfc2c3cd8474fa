//! The list of studies. Any can be switched on or off, and imported ones can be renamed or removed.

use leptos::prelude::*;

use crate::state::State;
use crate::widgets::{EvidencePicker, TextField, Warnings};

#[component]
pub fn Sources() -> impl IntoView {
    let evidence = State::get().scores.evidence;
    let warnings = Signal::derive(move || {
        evidence.with(|evidence| {
            evidence.mixed_settings().into_iter().chain(evidence.repeated_tallies()).collect::<Vec<_>>()
        })
    });
    view! {
        <p class="quiet">"A study is a set of recorded outcomes. The ranking and the Lab learn from those that are on."</p>
        <EvidencePicker detailed=true actions=actions />
        <Warnings list=warnings />
    }
}

fn actions(study: String) -> AnyView {
    let (state, study, new_name) = (State::get(), StoredValue::new(study), RwSignal::new(None::<String>));
    let rename = move || {
        let (old, new) = (study.get_value(), new_name.get().unwrap_or_default().trim().to_string());
        if old == new {
            return new_name.set(None);
        }
        if state
            .change_history(&format!("Renamed {old} to {new}."), |history, now| history.rename_study(&old, &new, now))
        {
            state.set(|settings| {
                _ = if settings.off.contains(&old) { settings.off.insert(new) } else { settings.off.remove(&new) }
            });
        }
    };
    let remove = move |_| {
        let name = study.get_value();
        state.change_history(&format!("Removed the study {name}."), |history, now| {
            history.remove_study(&name, now);
            Ok(())
        });
    };
    let buttons = move || {
        view! {
            <button on:click=move |_| state.studies_to_combine.set(Some([study.get_value()].into()))>"Combine its tools"</button>
            <button on:click=move |_| new_name.set(Some(study.get_value()))>"Rename"</button>
            <button on:click=remove>"Remove"</button>
        }
    };
    view! {
        <div class="row fields" role="group" aria-label=format!("The study {}", study.get_value())>
            <Show when=move || new_name.read().is_some() fallback=buttons>
                <TextField label="New name" value=Signal::derive(move || new_name.get().unwrap_or_default()) set=move |name| new_name.set(Some(name)) takes_focus=true on:keydown=move |event| if event.key() == "Enter" { rename() } />
                <button class="primary" on:click=move |_| rename()>"Save the name"</button>
                <button on:click=move |_| new_name.set(None)>"Cancel"</button>
            </Show>
        </div>
    }
    .into_any()
}
