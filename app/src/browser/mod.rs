//! What the page asks of the browser.

pub mod editor;
pub mod files;
pub mod storage;
pub mod width;

/// Milliseconds since 1970.
pub fn now() -> u64 {
    js_sys::Date::now() as u64
}

/// As 2026-01-31.
pub fn today() -> String {
    String::from(js_sys::Date::new_0().to_iso_string()).chars().take(10).collect()
}
