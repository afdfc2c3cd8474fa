//! Form controls: a checkbox, a drop-down, a text field, tabs, the EMα slider and the tool filter.

use std::collections::BTreeSet;
use std::sync::Arc;

use fixpick_core::history::{CatalogEntry, Evidence};
use leptos::prelude::*;
use strum::VariantArray;

use super::{help, terms};

#[component]
pub fn Toggle(
    #[prop(into)] label: String,
    #[prop(into)] on: Signal<bool>,
    #[prop(into)] set: Callback<(bool,)>,
    #[prop(optional, into)] hint: MaybeProp<String>,
    #[prop(optional, into)] disabled: Signal<bool>,
) -> impl IntoView {
    view! {
        <span class="toggle">
            <label>
                <input type="checkbox" disabled=disabled prop:checked=on on:change:target=move |event| set.run((event.target().checked(),)) />
                {label}
            </label>
            {move || hint.get().map(help)}
        </span>
    }
}

/// A drop-down of an enum's variants. `title` gives the text for each.
#[component]
pub fn Choice<T>(
    label: &'static str,
    #[prop(into)] value: Signal<T>,
    #[prop(into)] set: Callback<(T,)>,
    title: fn(T) -> String,
) -> impl IntoView
where
    T: VariantArray + ToString + Copy + PartialEq + Send + Sync + 'static,
{
    let choose = move |name: String| {
        T::VARIANTS.iter().filter(|variant| variant.to_string() == name).for_each(|&variant| set.run((variant,)))
    };
    let option = move |&variant: &T| {
        view! {
            <option value=variant.to_string() prop:selected=move || value.get() == variant>
                {title(variant)}
            </option>
        }
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <select aria-label=label on:change:target=move |event| choose(event.target().value())>
                {T::VARIANTS.iter().map(option).collect_view()}
            </select>
        </label>
    }
}

#[component]
pub fn TextField(
    label: &'static str,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] set: Callback<(String,)>,
    #[prop(optional)] placeholder: &'static str,
    #[prop(optional)] list: Option<&'static str>,
    /// Whether the field gets the keyboard's focus when it appears.
    #[prop(optional)]
    takes_focus: bool,
) -> impl IntoView {
    let input = NodeRef::<leptos::html::Input>::new();
    if takes_focus {
        input.on_load(|input| request_animation_frame(move || _ = input.focus()));
    }
    view! {
        <label class="field">
            <span>{label}</span>
            <input
                type="text"
                node_ref=input
                prop:value=value
                on:input:target=move |event| set.run((event.target().value(),))
                placeholder=placeholder
                list=list
                autocomplete="off"
                spellcheck="false"
            />
        </label>
    }
}

#[component]
pub fn Tabs<T>(label: &'static str, current: RwSignal<T>) -> impl IntoView
where
    T: VariantArray + ToString + Copy + PartialEq + Send + Sync + 'static,
{
    let tab = move |&tab: &T| {
        view! {
            <button aria-current=move || (current.get() == tab).then_some("page") on:click=move |_| current.set(tab)>
                {tab.to_string()}
            </button>
        }
    };
    view! {
        <nav class="tabs" aria-label=label>
            {T::VARIANTS.iter().map(tab).collect_view()}
        </nav>
    }
}

#[component]
pub fn AlphaSlider(#[prop(into)] value: Signal<f64>, #[prop(into)] set: Callback<(f64,)>) -> impl IntoView {
    view! {
        <div class="field slider">
            <span>"Pattern bonus (EMα) " <b>{move || format!("{:.2}", value.get())}</b> {help(terms::ALPHA)}</span>
            <input
                type="range"
                aria-label="Pattern bonus (EMα)"
                min="0"
                max="2"
                step="0.05"
                prop:value=move || value.get().to_string()
                on:input:target=move |event| set.run((event.target().value().parse().unwrap_or(0.5),))
            />
        </div>
    }
}

/// A collapsible list with a checkbox for each tool in the evidence. Unticked tools are in `excluded`.
#[component]
pub fn ToolFilter(
    label: &'static str,
    evidence: Memo<Arc<Evidence>>,
    #[prop(into)] excluded: Signal<BTreeSet<String>>,
    #[prop(into)] set: Callback<(BTreeSet<String>,)>,
    /// Whether tools without any attempt are left out.
    #[prop(optional)]
    only_tried: bool,
) -> impl IntoView {
    let names = Memo::new(move |_| {
        let evidence = evidence.read();
        let tried: BTreeSet<_> = evidence.runs().map(|run| run.tool).collect();
        let listed = evidence.tools.iter().enumerate().filter(|(index, _)| !only_tried || tried.contains(index));
        listed.map(|(_, tool)| tool.0.clone()).collect::<Vec<_>>()
    });
    let toggle = move |name: String| {
        let (label, shown) = (name.clone(), name.clone());
        let include = move |is_on: bool| {
            let mut all = excluded.get_untracked();
            if is_on {
                all.remove(&name);
            } else {
                all.insert(name.clone());
            }
            set.run((all,));
        };
        view! { <Toggle label on=Signal::derive(move || !excluded.read().contains(&shown)) set=include /> }
    };
    let for_benchmarks = move || names.get().into_iter().filter(|name| CatalogEntry::is_for_benchmarks(name)).collect();
    let count = move || {
        names.with(|names| {
            format!("{} of {}", names.iter().filter(|name| !excluded.read().contains(*name)).count(), names.len())
        })
    };
    view! {
        <details class="fold">
            <summary>{label} " " <span class="quiet">{count}</span></summary>
            <div class="row">
                <button on:click=move |_| set.run((BTreeSet::new(),))>"All"</button>
                <button on:click=move |_| set.run((names.get().into_iter().collect(),))>"None"</button>
                <button on:click=move |_| set.run((for_benchmarks(),))>"Those for any project"</button>
                {move || names.get().into_iter().map(toggle).collect_view()}
            </div>
        </details>
    }
}
