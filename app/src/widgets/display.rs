//! Small display components: warnings, errors, progress bars, tables and links.

use fixpick_core::text::counted;
use leptos::prelude::*;

use crate::state::{Dialog, State};
use crate::worker::WorkerQueue;

/// Capitalizes a message, unless it starts with a file name or path. The core's messages start in lower case, because
/// they often follow a file name.
pub fn sentence(message: &str) -> String {
    let is_name = message.split(' ').next().is_some_and(|word| word.contains(['.', ':', '/']));
    let mut letters = message.chars();
    letters.next().map_or_else(String::new, |first| {
        format!("{}{}", if is_name { first } else { first.to_ascii_uppercase() }, letters.as_str())
    })
}

#[component]
pub fn Warnings(#[prop(into)] list: Signal<Vec<String>>) -> impl IntoView {
    let list = Memo::new(move |_| list.get());
    move || {
        list.get()
            .into_iter()
            .map(|warning| view! { <p class="warning">{breakable(&sentence(&warning))}</p> })
            .collect_view()
    }
}

/// A list of minor warnings, collapsed under their count.
#[component]
pub fn Notes(about: &'static str, #[prop(into)] list: Signal<Vec<String>>) -> impl IntoView {
    let count = Memo::new(move |_| list.read().len());
    view! {
        <details class="fold notes" hidden=move || count.get() == 0>
            <summary>{move || format!("{} on {about}", counted(count.get(), "note"))}</summary>
            <Warnings list />
        </details>
    }
}

#[component]
pub fn Problem(#[prop(into)] message: Signal<Option<String>>) -> impl IntoView {
    move || message.get().map(|message| view! { <p class="problem wide" role="alert">{sentence(&message)}</p> })
}

/// A progress bar with a Cancel button for a worker's job, or a "Run again" button if the job was stopped.
#[component]
pub fn Busy(queue: WorkerQueue) -> impl IntoView {
    let is_idle = move || queue.progress.get().is_none();
    view! {
        <div class="busy" class:idle=is_idle hidden=queue.was_stopped>
            <progress
                aria-label="Progress"
                max="1"
                value=move || queue.progress.get().unwrap_or(0.0).to_string()
            ></progress>
            <button on:click=move |_| queue.cancel()>"Cancel"</button>
        </div>
        <Show when=move || queue.was_stopped.get()>
            <button on:click=move |_| queue.run_again()>"Run again"</button>
        </Show>
    }
}

/// Shows a worker's result with `show`, or its error. Shows nothing until there is one.
pub fn answer<T: Clone + Send + Sync + 'static>(
    signal: RwSignal<Option<Result<T, String>>>,
    show: impl Fn(T) -> AnyView + Send + 'static,
) -> impl IntoView {
    move || {
        signal.get().map(|result| match result {
            Ok(answer) => show(answer),
            Err(message) => view! { <Problem message=Some(message) /> }.into_any(),
        })
    }
}

pub fn table(label: &'static str, header: Vec<String>, rows: Vec<Vec<String>>) -> AnyView {
    let row = |cells: Vec<String>| view! { <tr>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> };
    view! {
        <div class="scroll" role="region" aria-label=label tabindex="0">
            <table>
                <thead>
                    <tr>{header.into_iter().map(|name| view! { <th>{name}</th> }).collect_view()}</tr>
                </thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

/// Shows a path, name or code with line-break hints after punctuation, so that it does not wrap in the middle of a
/// word.
pub fn breakable(text: &str) -> AnyView {
    const FITS_ANYWHERE: usize = 20;
    if text.split(' ').all(|word| word.len() <= FITS_ANYWHERE) {
        return text.to_string().into_any();
    }
    let parts = text.split_inclusive(['/', '.', '(', ',', '#', '_']);
    parts.map(|part| view! { {part.to_string()}<wbr /> }).collect_view().into_any()
}

/// A button that looks like a link.
pub fn link(text: String, hint: &str, follow: impl Fn() + 'static) -> AnyView {
    view! { <button class="link" title=hint.to_string() on:click=move |_| follow()>{text}</button> }.into_any()
}

/// A tool's name as a link that opens its card.
pub fn tool_name(name: &str) -> AnyView {
    let (detail, tool) = (State::get().detail, name.to_string());
    link(tool.clone(), "About this tool", move || detail.set(Some(Dialog::Tool(tool.clone()))))
}

/// A link to a tool's home page. The address can come from an imported file, so only http and https addresses are
/// shown.
#[component]
pub fn ToolLink(link: String) -> impl IntoView {
    let address = link.strip_prefix("https://").or(link.strip_prefix("http://")).map(breakable);
    address.map(|address| {
        view! {
            <a href=link target="_blank" rel="noopener noreferrer">
                {address}
            </a>
        }
    })
}
