//! The result type of a worker's job, and progress reports to the page.

use std::cell::Cell;

use wasm_bindgen::prelude::*;
use web_sys::DedicatedWorkerGlobalScope;

use crate::browser::now;

const PROGRESS_EVERY_MS: u64 = 80;

pub type JobResult<T> = Result<T, Box<dyn std::error::Error>>;

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

/// Sends the page the fraction of the job that is done. Calls in quick succession are dropped.
pub fn report_progress(share: f64) {
    thread_local!(static LAST: Cell<u64> = const { Cell::new(0) });
    if now().abs_diff(LAST.get()) > PROGRESS_EVERY_MS {
        LAST.set(now());
        scope().post_message(&share.into()).unwrap_throw();
    }
}
