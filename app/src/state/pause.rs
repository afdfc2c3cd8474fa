//! Debouncing: delays work until its input has stopped changing.

use std::time::Duration;

use leptos::prelude::*;

/// Runs `work` after `pause`. Call it inside an effect: `work` is cancelled if that effect reruns or is disposed first.
pub fn after_pause(pause: Duration, work: impl FnOnce() + 'static) {
    if let Ok(timer) = set_timeout_with_handle(move || untrack(work), pause) {
        on_cleanup(move || timer.clear());
    }
}
