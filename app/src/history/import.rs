//! Uploading histories: preview first, then merge or replace.

use std::sync::Arc;

use fixpick_core::history::{History, Import, ImportContext, InputFile, is_history_file};
use fixpick_core::{archive, limits};
use leptos::prelude::*;

use super::exports::what_will_go;
use crate::browser::files::{Picked, read_all};
use crate::browser::now;
use crate::state::State;
use crate::widgets::{DropZone, Problem, TextField, Warnings};

type ChosenFiles = RwSignal<Option<Result<Arc<Vec<InputFile>>, String>>>;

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

fn read(files: &[InputFile], current: &History, origin: &str) -> Result<Import, String> {
    let context = ImportContext {
        current,
        origin: Some(origin.trim()).filter(|origin| !origin.is_empty()),
        find_source: &|_| None,
        now: now(),
    };
    Import::read(files, &context).map_err(|error| format!("{error} Nothing was imported."))
}

#[component]
pub fn ImportPanel() -> impl IntoView {
    let state = State::get();
    let (files, origin): (ChosenFiles, _) = (RwSignal::new(None), RwSignal::new(String::new()));
    let take = move |picked| {
        leptos::task::spawn_local(async move { _ = files.try_set(Some(unpacked(picked).await.map(Arc::new))) })
    };
    let outcome = move || {
        let import =
            files.get()?.and_then(|inputs| Ok((read(&inputs, &state.store.history.get(), &origin.get())?, inputs)));
        Some(match import {
            Ok((import, inputs)) => preview(state, import, inputs, files, origin.get()),
            Err(message) => view! {
                <Problem message=Some(message) />
                <button on:click=move |_| files.set(None)>"Cancel"</button>
            }
            .into_any(),
        })
    };
    view! {
        <DropZone
            label="Import"
            status="Fixpick JSON, a CSV of bug, tool and outcome, or ToolRanker’s files with their Java sources".to_string()
            take
        />
        <TextField
            label="Name of the study (optional; different studies never conflict)"
            value=origin
            set=move |name| origin.set(name)
        />
        {outcome}
    }
}

fn preview(state: State, import: Import, inputs: Arc<Vec<InputFile>>, files: ChosenFiles, origin: String) -> AnyView {
    let current = state.store.history.get();
    let preview = import.preview(&current, false);
    let incoming = StoredValue::new(import.history);
    let merge = move |files_win: bool| {
        files.set(None);
        let incoming = incoming.get_value();
        state.change_history("Merged the files.", |history, now| {
            if files_win {
                history.overwrite(incoming, now)
            } else {
                history.merge(incoming)
            }
            history.check_size()
        });
    };
    let replace = move |_| {
        // Read again, so that nothing carries over from the history that is going.
        let fresh = match read(&inputs, &History::default(), &origin) {
            Ok(import) => import.history,
            Err(message) => return state.notices.error(message),
        };
        let going = what_will_go(&current.contents().unwrap_or("nothing".into()));
        let detail = format!("{going} In its place: {}.", fresh.contents().unwrap_or("nothing".into()));
        state.notices.ask("Replace your history?".into(), detail, "Replace the history", move || {
            files.try_set(None);
            state.store.act(|desk| desk.replace_history("Replaced your history.", fresh.clone()));
        });
    };
    view! {
        <div class="preview" role="group" aria-label="Import preview">
            <p>
                <b>{preview.to_string()}</b>
            </p>
            <Warnings list=preview.notes.clone() />
            <div class="row">
                <button class="primary" on:click=move |_| merge(false)>
                    "Merge"
                </button>
                {preview.keeps_ours.then(|| view! { <button on:click=move |_| merge(true)>"Merge; the files win"</button> })}
                <button on:click=replace>"Replace my history"</button>
                <button on:click=move |_| files.set(None)>"Cancel"</button>
            </div>
        </div>
    }
    .into_any()
}
