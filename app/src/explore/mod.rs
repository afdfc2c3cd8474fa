//! The Explore page, which is the main screen: the code on the left, the results on the right.

mod answer;
mod ask_model;
mod bug_bar;
mod case;
mod changes;
mod code_pane;
mod dropped;
mod editor_view;
mod effects;
mod explanation;
mod failure_panel;
mod file_tabs;
mod gutter;
mod inspector;
mod invitation;
mod link_notice;
mod locate_pane;
mod next_steps;
mod patches_pane;
mod plan_pane;
mod ranking_list;
mod ranking_pane;
mod record;
mod settings;
mod suspects;
mod text_boxes;
mod tool_row;

pub use dropped::take_files;
use leptos::prelude::*;
pub use record::record_form;
pub use settings::{cost_title, formula_title, goal_title};

use crate::state::{Page, Pane, State};
use crate::widgets::{Problem, Tabs};

#[component]
pub fn Explore() -> impl IntoView {
    let state = State::get();
    let shown = Memo::new(move |_| (state.page.get() == Page::Explore).then(|| state.pane.get()));
    let has_bug = Memo::new(move |_| state.scores.bug.read().is_some());
    let has_model_answer = Memo::new(move |_| !state.store.bug.read().model_answer.is_empty());
    let is_split = Memo::new(move |_| has_bug.get() && shown.get() == Some(Pane::Ranking));
    let needing_bug = move |pane: fn() -> AnyView| {
        (move || if has_bug.get() { untrack(pane) } else { NoBug().into_any() }).into_any()
    };
    let pane = NodeRef::<leptos::html::Div>::new();
    Effect::watch(move || shown.get(), move |_, _, _| pane.get_untracked().map(|pane| pane.set_scroll_top(0)), false);
    view! {
        <code_pane::CodePane />
        <section class="results" aria-label="Results">
            <answer::Answer />
            <Tabs label="Results" current=state.pane />
            <link_notice::LinkNotice />
            <div class="pane" node_ref=pane class:split=is_split aria-busy=move || state.scores.queue.progress.get().is_some().to_string()>
                {move || {
                    shown
                        .get()
                        .map(|pane| match pane {
                            Pane::Ranking => needing_bug(|| ranking_pane::RankingPane().into_any()),
                            Pane::Plan => needing_bug(|| plan_pane::PlanPane().into_any()),
                            Pane::Locate => locate_pane::LocatePane().into_any(),
                            Pane::Case => case::CasePane().into_any(),
                            Pane::Patches => {
                                view! {
                                    <Show when=move || has_bug.get() || has_model_answer.get()>
                                        <ask_model::AskModel />
                                    </Show>
                                    <changes::Changes />
                                    {needing_bug(|| patches_pane::PatchesPane().into_any())}
                                }
                                    .into_any()
                            }
                        })
                }}
            </div>
        </section>
    }
}

#[component]
fn NoBug() -> impl IntoView {
    let state = State::get();
    let is_blank = Memo::new(move |_| state.store.bug.read().is_blank() && state.project.sources_id.read().is_none());
    move || match &*state.scores.analysed.read() {
        None => view! { <p class="empty">"Reading the code…"</p> }.into_any(),
        Some(Err(message)) => view! { <Problem message=Some(message.clone()) /> }.into_any(),
        Some(Ok(_)) if is_blank.get() => view! {
            <div class="empty">
                <h2>"Start with some Java"</h2>
                <p>"Paste it in the editor, open files, drop a project’s folder, or choose an example."</p>
            </div>
        }
        .into_any(),
        Some(Ok(_)) => view! {
            <div class="empty">
                <h2>"Which lines are faulty?"</h2>
                <p>"Click the numbers of the lines that you suspect, or type them below the editor."</p>
                <button on:click=move |_| state.pane.set(Pane::Locate)>"I don’t know: help me find them"</button>
            </div>
        }
        .into_any(),
    }
}
