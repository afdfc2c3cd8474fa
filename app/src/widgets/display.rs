use leptos::prelude::*;

use crate::browser::files::download;
use crate::worker::Lane;

pub fn percent(share: f64) -> String {
    format!("{:.*}%", usize::from(share.abs() < 0.095), share * 100.0)
}

/// The core's messages follow a file's name, so they start in lower case.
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
    move || list.get().into_iter().map(|warning| view! { <p class="warning">{sentence(&warning)}</p> }).collect_view()
}

#[component]
pub fn Problem(#[prop(into)] message: Signal<Option<String>>) -> impl IntoView {
    move || message.get().map(|message| view! { <p class="problem wide" role="alert">{sentence(&message)}</p> })
}

#[component]
pub fn Busy(lane: Lane) -> impl IntoView {
    let is_idle = move || lane.progress.get().is_none();
    view! {
        <div class="busy" class:idle=is_idle hidden=lane.was_stopped>
            <progress
                aria-label="Progress"
                max="1"
                value=move || lane.progress.get().unwrap_or(0.0).to_string()
            ></progress>
            <button on:click=move |_| lane.cancel()>"Cancel"</button>
        </div>
        <Show when=move || lane.was_stopped.get()>
            <button on:click=move |_| lane.run_again()>"Run again"</button>
        </Show>
    }
}

/// Shows a worker's answer, or its complaint.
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

/// The markup comes from the core's chart module, which escapes all text.
#[component]
pub fn Chart(#[prop(into)] svg: Signal<String>) -> impl IntoView {
    view! {
        <figure class="chart">
            <div inner_html=svg></div>
            <button class="plain" on:click=move |_| download("fixpick-chart.svg", svg.get().as_bytes())>
                "Save SVG"
            </button>
        </figure>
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

/// Links come from users' files, so only web addresses become links.
#[component]
pub fn ToolLink(link: String) -> impl IntoView {
    let address = link.strip_prefix("https://").or(link.strip_prefix("http://")).map(String::from);
    address.map(|address| {
        view! {
            <a href=link target="_blank" rel="noopener noreferrer">
                {address}
            </a>
        }
    })
}
