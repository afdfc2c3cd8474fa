//! What the page asks of the browser.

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

/// As 2026-01-31.
pub fn today() -> String {
    String::from(js_sys::Date::new_0().to_iso_string()).chars().take(10).collect()
}

/// Once the page is drawn, focuses the first element that matches, and so scrolls to it.
pub fn focus(selector: &'static str) {
    request_animation_frame(move || {
        if let Ok(Some(element)) = document().query_selector(selector) {
            _ = element.unchecked_into::<web_sys::HtmlElement>().focus();
        }
    });
}
