//! The entry point of both the page and its Web Workers. They share one wasm module, so it is downloaded and compiled
//! only once.

mod browser;
mod explore;
mod history;
mod lab;
mod shell;
mod state;
mod widgets;
mod worker;

fn main() {
    console_error_panic_hook::set_once();
    match web_sys::window() {
        Some(_) => leptos::mount::mount_to_body(shell::App),
        None => worker::serve(),
    }
}
