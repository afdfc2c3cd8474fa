//! The editor component. It keeps CodeMirror and the open bug in sync.

use std::sync::Arc;

use fixpick_core::limits;
use fixpick_core::session::Typing;
use fixpick_core::text::Position;
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use crate::browser::editor::Editor;
use crate::state::{EditorCommand, State};

/// Which file CodeMirror is showing, and the text that it has for that file.
#[derive(Default)]
struct Shown {
    key: String,
    text: Arc<str>,
}

fn create(state: State, parent: &web_sys::HtmlElement, shown: StoredValue<Shown>) -> Editor {
    let workspace = state.workspace;
    let on_change = move |text: Option<String>, lines, replaces_most, pasted| {
        let Some(text) = text.map(Arc::<str>::from) else { return workspace.set_marks(lines) };
        shown.write_value().text = text.clone();
        let file = workspace.active.get_untracked();
        workspace.activate(file);
        state.store.act(|session| session.edit(file, Typing { text, lines, replaces_most, pasted }));
    };
    let on_change = Closure::<dyn Fn(Option<String>, Vec<usize>, bool, String)>::new(on_change);
    let takes_undo = Closure::<dyn Fn(bool) -> bool>::new(move |is_redo| {
        let is_step_next = untrack(|| state.store.read(|session| session.is_step_next(is_redo)));
        match (is_step_next, is_redo) {
            (true, true) => state.redo(),
            (true, false) => state.undo(),
            (false, _) => {}
        }
        is_step_next
    });
    let on_hover = Closure::<dyn Fn(usize, usize)>::new(move |line, column| {
        workspace.pointer.set((line > 0).then_some(Position { line, column }))
    });
    let on_cursor = Closure::<dyn Fn(usize)>::new(move |line| {
        workspace.cursor.maybe_update(|cursor| std::mem::replace(cursor, line) != line)
    });
    let allows_size =
        Closure::<dyn Fn(f64) -> bool>::new(move |bytes: f64| state.notices.check(limits::SOURCE.check(bytes as u64)));
    Editor::new(
        parent,
        on_change.into_js_value(),
        on_hover.into_js_value(),
        on_cursor.into_js_value(),
        allows_size.into_js_value(),
        takes_undo.into_js_value(),
    )
}

#[component]
pub fn EditorView() -> impl IntoView {
    let state = State::get();
    let State { store, workspace, .. } = state;
    let parent = NodeRef::<html::Div>::new();
    let (editor, shown) = (StoredValue::new_local(None::<Editor>), StoredValue::new(Shown::default()));
    let name = Memo::new(move |_| workspace.with_active(|file| file.open.name.clone()));
    let as_loaded = Memo::new(move |_| super::gutter::classes(state, &name.get()));
    let heat = Memo::new(move |_| {
        let (lines, classes): (Vec<_>, Vec<_>) = as_loaded.get().into_iter().unzip();
        let now = if lines.is_empty() { Vec::new() } else { workspace.with_active(|file| file.lines_now(&lines)) };
        now.into_iter().zip(classes).filter_map(|(line, class)| Some((line?, class))).collect::<Vec<_>>()
    });
    let problems = Memo::new(move |_| {
        let index = store.bug.read().files.iter().position(|file| file.id == workspace.active.get())?;
        state.scores.analysed.read().as_ref()?.as_ref().ok()?.problems.get(index).cloned()
    });
    // One effect, so that the file is always shown before it is decorated or scrolled.
    Effect::new(move || {
        let Some(parent) = parent.get() else { return };
        let editor = editor.write_value().get_or_insert_with(|| create(state, &parent, shown)).clone();
        workspace.with_active(|file| {
            let key = format!("{}/{}", store.bug_id.get(), file.id);
            if shown.with_value(|shown| shown.key != key || shown.text != file.open.text) {
                editor.show(&key, &file.open.text, file.open.lines.clone());
                shown.set_value(Shown { key, text: file.open.text.clone() });
            }
            editor.mark(file.open.lines.clone());
        });
        editor.problems(&problems.get().unwrap_or_default());
        editor.light(
            workspace
                .highlighted
                .get()
                .filter(|highlighted| highlighted.0 == name.get())
                .map(|highlighted| highlighted.1),
        );
        editor.heat(&heat.get());
        workspace.pending_command.track();
        let pending_command = workspace.pending_command.write_untracked().take();
        match pending_command {
            Some(EditorCommand::Scroll(line)) => editor.scroll_to(line),
            Some(EditorCommand::Reveal(line)) => editor.reveal(line),
            Some(EditorCommand::Focus) => editor.focus(),
            None => {}
        }
    });
    view! { <div class="editor" node_ref=parent></div> }
}
