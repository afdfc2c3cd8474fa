//! The form for adding a tool or editing its description. The tool needs no patterns or recorded attempts.

use fixpick_core::features::PATTERNS;
use fixpick_core::history::{History, Tool};
use leptos::prelude::*;

use crate::browser::storage::remembered;
use crate::browser::today;
use crate::state::State;
use crate::widgets::{AmountField, Problem, TextField, Toggle};

/// The fields that the user has edited. Typing a tool's name never changes these. A field that is `None` shows the
/// value on record for the named tool.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct Entered {
    family: Option<String>,
    link: Option<String>,
    training_data: Option<String>,
    year: Option<Option<u32>>,
    usd: Option<Option<f64>>,
    seconds: Option<Option<f64>>,
    single_function: Option<bool>,
    language_model: Option<bool>,
    patterns: Option<Vec<String>>,
}

impl Entered {
    /// Returns `tool` with the edited fields replaced.
    fn over(self, tool: Tool) -> Tool {
        Tool {
            family: self.family.unwrap_or(tool.family),
            link: self.link.unwrap_or(tool.link),
            training_data: self.training_data.unwrap_or(tool.training_data),
            year: self.year.unwrap_or(tool.year),
            usd: self.usd.unwrap_or(tool.usd),
            seconds: self.seconds.unwrap_or(tool.seconds),
            single_function: self.single_function.unwrap_or(tool.single_function),
            language_model: self.language_model.unwrap_or(tool.language_model),
            patterns: self.patterns.unwrap_or(tool.patterns),
            ..tool
        }
    }
}

#[component]
pub fn ToolForm() -> impl IntoView {
    let state = State::get();
    let evidence = state.scores.evidence;
    let (name, entered) = (remembered("tool-name", String::new()), remembered("tool-form", Entered::default()));
    let known = Memo::new(move |_| {
        Some(name.get())
            .filter(|name| !name.trim().is_empty())
            .and_then(|name| state.store.history.get().tool_on_record(&name))
    });
    // The known tool whose name the user last confirmed, not one that matched briefly while they typed. Choosing
    // another tool clears the edits, which were meant for this one.
    let chosen = RwSignal::new(known.get_untracked().map(|(name, _)| name));
    let choose = move |_| {
        let now = known.get().map(|(name, _)| name);
        if chosen.get().is_some_and(|before| Some(before) != now) {
            entered.set(Entered::default());
        }
        chosen.set(now);
    };
    let start = move || known.get().map(|(_, tool)| tool).unwrap_or_default();
    let tool = Memo::new(move |_| entered.get().over(start()));

    let [problem, year_problem, usd_problem, seconds_problem] = [(); 4].map(|()| RwSignal::new(None::<String>));
    let save = move |_| {
        if [year_problem, usd_problem, seconds_problem].iter().any(|problem| problem.read().is_some()) {
            return problem.set(Some("Nothing was saved. Fix the marked field, then save again.".into()));
        }
        let (old, mut new) = (start(), tool.get());
        if new.usd != old.usd {
            new.priced = today();
        }
        if new.patterns != old.patterns {
            new.derive_keywords();
        }
        let name = known.get().map_or_else(|| name.get(), |(name, _)| name);
        let describe = |history: &mut History, now| history.describe_tool(&history.spelling_of_tool(&name)?, new, now);
        match state.store.try_act(|session| session.change_history(&format!("Saved {}.", name.trim()), describe)) {
            Ok(()) => {
                entered.set(Entered::default());
                chosen.set(None);
            }
            Err(error) => problem.set(Some(error.to_string())),
        }
    };
    let described =
        move || known.get().map(|known| known.0).filter(|name| state.store.history.get().tools.get(name).is_some());
    let remove = move |_| {
        let Some(name) = described() else { return };
        chosen.set(None);
        state.change_history(&format!("Removed your description of {name}."), |history, now| {
            history.tools.set(name.clone(), None, now);
            Ok(())
        });
    };
    let pattern = move |(id, label): (String, String)| {
        let id = StoredValue::new(id);
        let set = move |on: bool| {
            let mut patterns = tool.get().patterns;
            patterns.retain(|other| *other != id.get_value());
            if on {
                patterns.push(id.get_value());
            }
            entered.write().patterns = Some(patterns);
        };
        view! { <Toggle label on=Signal::derive(move || tool.read().patterns.contains(&id.get_value())) set /> }
    };
    let patterns = move || {
        let built_in =
            PATTERNS.iter().map(|pattern| (pattern.id.to_string(), format!("{} {}", pattern.id, pattern.name)));
        built_in.chain(evidence.get().patterns.keys().map(|id| (id.clone(), id.clone()))).map(pattern).collect_view()
    };
    view! {
        <div class="row fields" on:input=move |_| problem.set(None)>
            <div on:change=choose>
                <TextField
                    label="Tool name"
                    value=name
                    set=move |typed| name.set(typed)
                    list="tool-names"
                    placeholder="A new name, or a known one"
                />
            </div>
            <TextField
                label="Family"
                value=Signal::derive(move || tool.get().family)
                set=move |typed| entered.write().family = Some(typed)
                placeholder="template-based"
            />
            <TextField
                label="Link"
                value=Signal::derive(move || tool.get().link)
                set=move |typed| entered.write().link = Some(typed)
                placeholder="https://…"
            />
            <AmountField
                label="Year"
                value=Signal::derive(move || tool.read().year.map(f64::from))
                set={move |year: Option<f64>| entered.write().year = Some(year.map(|year| year as u32))}
                problem=year_problem
                whole=true
            />
            <AmountField
                label="Dollars a run"
                value=Signal::derive(move || tool.read().usd)
                set=move |usd| entered.write().usd = Some(usd)
                problem=usd_problem
            />
            <AmountField
                label="Seconds a run"
                value=Signal::derive(move || tool.read().seconds)
                set=move |seconds| entered.write().seconds = Some(seconds)
                problem=seconds_problem
            />
            <TextField
                label="Training data, for a learned tool"
                value=Signal::derive(move || tool.get().training_data)
                set=move |typed| entered.write().training_data = Some(typed)
            />
        </div>
        <datalist id="tool-names">
            {move || {
                evidence.get().tools.iter().map(|tool| view! { <option value=tool.0.clone()></option> }).collect_view()
            }}
        </datalist>
        <div class="row">
            <Toggle
                label="Single-function bugs only"
                on=Signal::derive(move || tool.read().single_function)
                set=move |on| entered.write().single_function = Some(on)
            />
            <Toggle
                label="A language model"
                on=Signal::derive(move || tool.read().language_model)
                set=move |on| entered.write().language_model = Some(on)
            />
        </div>
        <fieldset class="row">
            <legend>"Repair patterns"</legend>
            {patterns}
        </fieldset>
        <div class="row">
            <button class="primary" on:click=save>
                "Save tool"
            </button>
            <Show when=move || described().is_some()>
                <button on:click=remove>"Remove my description"</button>
            </Show>
            <Problem message=problem />
        </div>
    }
}
