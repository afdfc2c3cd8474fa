//! Work that waits until its input has stopped changing.

use std::time::Duration;

use leptos::prelude::*;

/// Call it in an effect. `work` runs after the pause, unless the effect has run again or is gone by then.
pub fn after_pause(pause: Duration, work: impl FnOnce() + 'static) {
    if let Ok(timer) = set_timeout_with_handle(move || untrack(work), pause) {
        on_cleanup(move || timer.clear());
    }
}
