//! The binding to the CodeMirror editor in app/js/editor.ts.

use fixpick_core::text::Span;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = fixpick)]
extern "C" {
    #[derive(Clone)]
    pub type Editor;

    #[wasm_bindgen(constructor)]
    pub fn new(
        parent: &web_sys::HtmlElement,
        on_change: JsValue,
        on_hover: JsValue,
        on_cursor: JsValue,
        allows_size: JsValue,
        takes_undo: JsValue,
    ) -> Editor;
    #[wasm_bindgen(method)]
    pub fn show(this: &Editor, key: &str, text: &str, lines: Vec<usize>);
    #[wasm_bindgen(method)]
    pub fn mark(this: &Editor, lines: Vec<usize>);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, line: usize);
    #[wasm_bindgen(method, js_name = scrollTo)]
    pub fn scroll_to(this: &Editor, line: usize);
    #[wasm_bindgen(method)]
    pub fn focus(this: &Editor);
    #[wasm_bindgen(method, js_name = light)]
    fn light_json(this: &Editor, marks: &str);
    #[wasm_bindgen(method, js_name = problems)]
    fn problems_json(this: &Editor, marks: &str);
    #[wasm_bindgen(method, js_name = heat)]
    fn heat_json(this: &Editor, lines: &str);
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

impl Editor {
    /// Highlights a span of code. `None` clears the highlight.
    pub fn light(&self, span: Option<Span>) {
        self.light_json(&json(&Vec::from_iter(span.map(|span| serde_json::json!({ "span": span })))));
    }

    /// Marks the syntax errors in the code.
    pub fn problems(&self, problems: &[fixpick_core::java::Problem]) {
        self.problems_json(&json(&problems));
    }

    /// Colours line numbers. Each entry is a line and the CSS classes for its number.
    pub fn heat(&self, lines: &[(usize, &str)]) {
        self.heat_json(&json(&lines));
    }
}
