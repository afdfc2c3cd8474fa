//! The checkboxes that choose which studies count as evidence. Every page uses this same control.

use fixpick_core::history::OWN_RUNS;
use fixpick_core::session::{EvidenceSource, Settings};
use leptos::prelude::*;

use super::Toggle;
use crate::state::State;

fn find(sources: &[EvidenceSource], name: &str, is_study: bool) -> Option<EvidenceSource> {
    if is_study {
        sources.iter().flat_map(|source| &source.studies).find(|study| study.name == name).cloned()
    } else {
        sources.iter().find(|source| source.title == name).cloned()
    }
}

#[component]
pub fn EvidencePicker(
    /// Whether to describe each source and list its studies.
    #[prop(optional)]
    detailed: bool,
    /// Draws extra controls for a study that the user imported, given the study's name.
    #[prop(optional)]
    actions: Option<fn(String) -> AnyView>,
    /// Whether to hide the switch for the user's own outcomes, because the view has its own or always counts them.
    #[prop(optional)]
    without_own: bool,
) -> impl IntoView {
    let state = State::get();
    let chosen = state.setting(Settings::sources);
    let sources = Memo::new(move |_| {
        let own = state.store.history.get();
        let mut sources = chosen.read().evidence_sources(&own);
        sources.retain(|source| !without_own || source.name != OWN_RUNS);
        sources
    });
    let toggle = move |source: Memo<Option<EvidenceSource>>| {
        let Some(first) = source.get_untracked() else { return ().into_any() };
        let set = move |is_on| {
            if let Some(source) = source.get_untracked() {
                let own = state.store.history.get_untracked();
                state.set(|settings| settings.switch(&source, is_on, &own));
            }
        };
        view! {
            <Toggle
                label=first.title
                hint=Signal::derive(move || source.get().filter(|_| !detailed).map(|source| source.about))
                on=Signal::derive(move || source.get().is_some_and(|source| source.is_on))
                set
            />
        }
        .into_any()
    };
    let about = move |source: Memo<Option<EvidenceSource>>| {
        view! { <p class="quiet">{move || source.get().map(|source| source.about)}</p> }
    };
    let study = move |name: String| {
        let study = Memo::new(move |_| find(&sources.read(), &name, true));
        let has_others = move || {
            sources.read().iter().any(|source| {
                source.studies.len() > 1 && study.get().is_some_and(|study| source.studies.contains(&study))
            })
        };
        view! { <li>{untrack(has_others).then(|| toggle(study))} {about(study)}</li> }
    };
    let entry = move |title: String| {
        let source = Memo::new(move |_| find(&sources.read(), &title, false));
        let studies = Memo::new(move |_| source.get().map(|source| source.studies).unwrap_or_default());
        if detailed {
            let names = move || studies.get().into_iter().map(|study| study.name).collect::<Vec<_>>();
            let imported = source.get_untracked().filter(|source| !source.is_built_in && source.name != OWN_RUNS);
            return view! {
                <div class="source">
                    {toggle(source)} {about(source)} {actions.zip(imported).map(|(actions, study)| actions(study.name))} <ul class="origins">
                        <For each=names key=Clone::clone children=study />
                    </ul>
                </div>
            }
            .into_any();
        }
        let partly = move || {
            let (on, all) = studies.with(|studies| (studies.iter().filter(|study| study.is_on).count(), studies.len()));
            (on < all).then(|| view! { <span class="quiet">{format!("({on} of {all} studies)")}</span> })
        };
        view! {
            {toggle(source)}
            {partly}
        }
        .into_any()
    };
    let titles = move || sources.read().iter().map(|source| source.title.clone()).collect::<Vec<_>>();
    view! {
        <div class=if detailed { "stack" } else { "row evidence" } role="group" aria-label="Studies in use">
            {(!detailed).then(|| view! { <span class="quiet">"Studies"</span> })}
            <For each=titles key=Clone::clone children=entry />
        </div>
    }
}
