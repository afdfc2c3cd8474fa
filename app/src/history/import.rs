//! Imports histories from files. The user sees a preview, and then merges them into their history or replaces it.

use std::collections::BTreeSet;
use std::sync::Arc;

use fixpick_core::InputFile;
use fixpick_core::history::{
    History, Import, ImportChoices, ImportContext, OWN_RUNS, check_study_name, is_history_file, study_name_for,
    table_titles,
};
use fixpick_core::{archive, limits};
use leptos::prelude::*;

use super::columns::column_choices;
use super::exports::what_will_go;
use crate::browser::files::{Picked, read_all};
use crate::browser::now;
use crate::state::State;
use crate::widgets::{DropZone, Problem, TextField, Warnings};

/// The state of one import, from choosing its files until it is merged.
#[derive(Clone, Copy)]
struct Importing {
    state: State,
    files: RwSignal<Option<Result<Arc<Vec<InputFile>>, String>>>,
    /// The study's name, if the user has typed one for these files.
    name: RwSignal<String>,
    columns: RwSignal<Vec<(String, String)>>,
    /// The studies of the last import that was merged.
    merged: RwSignal<BTreeSet<String>>,
}

async fn unpacked(mut picked: Vec<Picked>) -> Result<Vec<InputFile>, String> {
    picked.retain(|file| !file.path.contains('/') || is_history_file(&file.path));
    let mut files = Vec::new();
    for file in read_all(&picked, limits::HISTORY_IN_PAGE).await? {
        if file.name.ends_with(".zip") {
            let entries = archive::unzip(&file.bytes, is_history_file, limits::HISTORY_IN_PAGE);
            files.extend(entries.map_err(|error| error.within(&file.name).to_string())?);
        } else {
            files.push(file);
        }
    }
    Ok(files)
}

#[component]
pub fn ImportPanel() -> impl IntoView {
    let (files, name, columns, merged) = Default::default();
    let importing = Importing { state: State::get(), files, name, columns, merged };
    let take = move |picked| {
        leptos::task::spawn_local(async move {
            let chosen = unpacked(picked).await.map(Arc::new);
            // Reset the name and the column choices, which were meant for the previous files.
            name.try_set(String::new());
            columns.try_set(Vec::new());
            merged.try_set(BTreeSet::new());
            files.try_set(Some(chosen));
        })
    };
    let chosen = move || {
        files.get().map(|chosen| match chosen {
            Ok(inputs) => importing.form(inputs),
            Err(message) => importing.refusal(message),
        })
    };
    view! {
        <DropZone
            label="Import"
            status="a table of results, SWE-bench’s result files, Fixpick’s JSON, or ToolRanker’s files with their Java sources".to_string()
            take
        />
        {chosen}
        <Show when=move || !merged.read().is_empty()>
            <div class="row">
                <button class="primary" on:click=move |_| importing.state.studies_to_combine.set(Some(merged.get()))>
                    "See which tools to combine"
                </button>
            </div>
        </Show>
    }
}

impl Importing {
    fn read(self, files: &[InputFile], current: &History) -> Result<Import, String> {
        let name = self.name.get();
        let origin = Some(name.trim()).filter(|name| !name.is_empty());
        let context = ImportContext { current, origin, find_source: &|_| None, now: now() };
        let choices = ImportChoices { default_study: Some(study_name_for(files)), columns: self.columns.get() };
        let import =
            origin.map_or(Ok(()), check_study_name).and_then(|()| Import::read_with(files, &context, &choices));
        import.map_err(|error| format!("{error} Nothing was imported."))
    }

    fn refusal(self, message: String) -> AnyView {
        view! {
            <Problem message=Some(message) />
            <button on:click=move |_| self.files.set(None)>"Cancel"</button>
        }
        .into_any()
    }

    fn form(self, inputs: Arc<Vec<InputFile>>) -> AnyView {
        let (titles, inputs) = (table_titles(&inputs), StoredValue::new(inputs));
        let import = Memo::new(move |_| self.read(&inputs.read_value(), &self.state.store.history.get()));
        let outcome = move || match import.get() {
            Ok(import) => self.preview(import, inputs.get_value()),
            Err(message) => self.refusal(message),
        };
        view! {
            {column_choices(titles, self.columns, import.read_untracked().is_err())}
            {outcome}
            <TextField label="Another name for the study (optional)" value=self.name set=move |name| self.name.set(name) />
        }
        .into_any()
    }

    /// Ends the import, and switches the imported studies on.
    fn finish(self, studies: BTreeSet<String>) {
        let own = self.state.store.history.get_untracked();
        self.state.set(|settings| settings.switch_on(&studies, &own));
        self.files.try_set(None);
        self.merged.try_set(studies);
    }

    fn preview(self, import: Import, inputs: Arc<Vec<InputFile>>) -> AnyView {
        let (state, current) = (self.state, self.state.store.history.get());
        let preview = import.preview(&current, false);
        let studies: BTreeSet<_> = import.history.attempts_by_origin().into_keys().map(String::from).collect();
        let existing = current.attempts_by_origin();
        let title = |study: &String| match study.as_str() {
            OWN_RUNS => "your own outcomes".to_string(),
            name if existing.contains_key(name) => format!("your study “{name}”"),
            name => format!("a new study, “{name}”"),
        };
        let filed_under = (!studies.is_empty())
            .then(|| format!(" They go into {}.", studies.iter().map(title).collect::<Vec<_>>().join(" and ")));
        let (incoming, studies) = (StoredValue::new(import.history), StoredValue::new(studies));
        let merge = move |files_win: bool| {
            let (incoming, studies) = (incoming.get_value(), studies.get_value());
            let has_merged = state.change_history("Merged the files.", |history, now| {
                if files_win {
                    history.overwrite(incoming, now)
                } else {
                    history.merge(incoming)
                }
                history.check_size()
            });
            if has_merged {
                self.finish(studies);
            }
        };
        let replace = move |_| {
            // Parse the files again with an empty history, so that nothing carries over from the one being replaced.
            let fresh = match self.read(&inputs, &History::default()) {
                Ok(import) => import.history,
                Err(message) => return state.notices.error(message),
            };
            let going = what_will_go(&state.store.history.get().contents().unwrap_or("nothing".into()));
            let detail = format!("{going} In its place: {}.", fresh.contents().unwrap_or("nothing".into()));
            let studies = studies.get_value();
            state.notices.ask("Replace your history?".into(), detail, "Replace the history", move || {
                state.store.act(|session| session.replace_history("Replaced your history.", fresh.clone()));
                self.finish(studies.clone());
            });
        };
        view! {
            <div class="preview" role="group" aria-label="Import preview">
                <p>
                    <b>{preview.to_string()}</b>
                    {filed_under}
                </p>
                <Warnings list=preview.notes.clone() />
                <div class="row">
                    <button class="primary" on:click=move |_| merge(false)>
                        "Merge"
                    </button>
                    {preview.keeps_ours.then(|| view! { <button on:click=move |_| merge(true)>"Merge; the files win"</button> })}
                    <button on:click=replace>"Replace my history"</button>
                    <button on:click=move |_| self.files.set(None)>"Cancel"</button>
                </div>
            </div>
        }
        .into_any()
    }
}
