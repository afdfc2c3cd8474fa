//! The program's single progress bar. It is drawn only if standard error is a terminal.

use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

const STEPS: u64 = 1_000;
static BAR: LazyLock<ProgressBar> = LazyLock::new(|| ProgressBar::new(STEPS).with_style(style("")));

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("a fixed template").progress_chars("=> ")
}

/// Shows a spinner and the elapsed time, for a task of unknown length.
pub fn wait(task: &str) {
    BAR.set_style(style("{spinner} {msg} ({elapsed})"));
    BAR.reset_elapsed();
    BAR.set_message(task.to_string());
    BAR.enable_steady_tick(Duration::from_millis(200));
}

/// Shows the bar for `task`. `done` is the completed fraction, from 0 to 1.
pub fn show(task: &str, done: f64) {
    BAR.set_style(style("[{bar:24}] {wide_msg}"));
    BAR.set_message(task.to_string());
    BAR.set_position((done * STEPS as f64) as u64);
}

/// Clears the bar from the screen, so that results can be printed. The next progress update draws it again.
pub fn hide() {
    BAR.disable_steady_tick();
    BAR.set_style(style(""));
    BAR.force_draw();
}

/// Runs `print` with the bar suspended, so that its output appears above the bar.
pub fn above(print: impl FnOnce()) {
    BAR.suspend(print);
}

/// A progress callback for the core's long-running functions. It shows `task` on the bar.
pub fn progress_of(task: &'static str) -> impl FnMut(f64) {
    move |done| show(task, done)
}

pub fn is_drawn() -> bool {
    !BAR.is_hidden()
}
