//! Wrappers for browser features: the editor, files, storage, the clock and the focus.

pub mod editor;
pub mod file_store;
pub mod files;
pub mod storage;
pub mod width;

use leptos::prelude::{document, request_animation_frame};
use wasm_bindgen::JsCast;

/// Milliseconds since 1970.
pub fn now() -> u64 {
    js_sys::Date::now() as u64
}

/// Today's date in UTC, such as 2026-01-31.
pub fn today() -> String {
    String::from(js_sys::Date::new_0().to_iso_string()).chars().take(10).collect()
}

/// In the next frame, focuses the first element that matches `selector`. That also scrolls it into view.
pub fn focus(selector: &'static str) {
    request_animation_frame(move || {
        if let Ok(Some(element)) = document().query_selector(selector) {
            _ = element.unchecked_into::<web_sys::HtmlElement>().focus();
        }
    });
}
