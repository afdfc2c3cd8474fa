//! Shows a case's files as a tree, with each file's share of the total suspicion score.

use std::collections::BTreeSet;

use fixpick_core::case::{CaseGroup, CaseLine, TreeRow, file_tree};
use leptos::prelude::*;

use crate::state::State;
use crate::widgets::percent;

/// A folder with a smaller share of the suspicion than this starts collapsed.
const WORTH_OPENING: f64 = 0.1;
/// A smaller share than this is not shown as a percentage.
const WORTH_SHOWING: f64 = 0.0005;

pub fn files(state: State, group: &CaseGroup) -> AnyView {
    let lines = group.lines.clone();
    let tree = move || {
        // Add the files of the suspicious lines, which are known even while the case's own files are not loaded.
        let case = state.project.case();
        let held = case.iter().flat_map(|case| &case.files).map(|file| file.path.as_str());
        let paths: BTreeSet<_> = held.chain(lines.iter().map(|line| line.file.as_str())).collect();
        rows(state, file_tree(&Vec::from_iter(paths), &lines), &lines)
    };
    view! {
        <section class="stack" aria-label="Files">
            <h2>"Files " <span class="quiet">"by share of the suspicion"</span></h2>
            <div class="tree">{tree}</div>
        </section>
    }
    .into_any()
}

fn rows(state: State, tree: Vec<TreeRow>, lines: &[CaseLine]) -> AnyView {
    let row = |TreeRow { name, path, suspicion, children, .. }: TreeRow| {
        let label = view! {
            <span class="tree-name" title=path.clone()>{name}</span>
            <span class="bar"><i class="part-2" style:width=format!("{:.0}%", 100.0 * suspicion)></i></span>
            <span class="score">{(suspicion >= WORTH_SHOWING).then(|| percent(suspicion))}</span>
        };
        if !children.is_empty() {
            let is_open = suspicion >= WORTH_OPENING;
            return view! { <li><details open=is_open><summary>{label}</summary>{rows(state, children, lines)}</details></li> }.into_any();
        }
        let line = lines.iter().find(|line| line.file == path).map_or(1, |line| line.line);
        view! { <li><button class="plain" on:click=move |_| state.project.reveal(&path, line)>{label}</button></li> }
            .into_any()
    };
    view! { <ul>{tree.into_iter().map(row).collect_view()}</ul> }.into_any()
}
