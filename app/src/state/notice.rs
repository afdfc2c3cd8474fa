//! The notice at the foot of the page, and the request for confirmation before a deletion. Only one of each is shown at
//! a time.

use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;

const SHOWN_FOR: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    /// Reports the latest action, with a button that undoes it.
    OffersUndo,
    /// Reports an error. It stays until the user dismisses it or changes something.
    Error,
}

#[derive(Clone)]
pub struct Notice {
    pub text: String,
    pub tone: Tone,
}

#[derive(Clone)]
pub struct Confirmation {
    pub title: String,
    /// Describes what will be deleted.
    pub detail: String,
    pub button: &'static str,
    pub confirmed: Arc<dyn Fn() + Send + Sync>,
}

#[derive(Clone, Copy)]
pub struct Notices {
    pub current: RwSignal<Option<Notice>>,
    pub question: RwSignal<Option<Confirmation>>,
    timer: StoredValue<Option<TimeoutHandle>>,
}

impl Notices {
    pub fn new() -> Self {
        Self { current: RwSignal::new(None), question: RwSignal::new(None), timer: StoredValue::new(None) }
    }

    fn show(self, text: String, tone: Tone) {
        self.current.set(Some(Notice { text, tone }));
        let timer = match tone {
            Tone::Error => None,
            _ => set_timeout_with_handle(move || self.current.set(None), SHOWN_FOR).ok(),
        };
        if let Some(earlier) = std::mem::replace(&mut *self.timer.write_value(), timer) {
            earlier.clear();
        }
    }

    pub fn tell(self, text: impl ToString) {
        self.show(text.to_string(), Tone::Plain);
    }

    pub fn offer_undo(self, text: &str) {
        self.show(text.to_string(), Tone::OffersUndo);
    }

    pub fn error(self, text: impl ToString) {
        self.show(text.to_string(), Tone::Error);
    }

    fn clear(self, tone: Tone) {
        self.current.maybe_update(|current| current.take_if(|notice| notice.tone == tone).is_some());
    }

    pub fn clear_error(self) {
        self.clear(Tone::Error);
    }

    /// Hides a notice that offers Undo. Call it after a newer action, which the button would otherwise undo.
    pub fn withdraw_undo(self) {
        self.clear(Tone::OffersUndo);
    }

    /// Returns whether `result` is `Ok`. If it is not, shows the error.
    pub fn check<T>(self, result: Result<T, impl ToString>) -> bool {
        result.map_err(|error| self.error(error)).is_ok()
    }

    /// Opens a confirmation dialog, and calls `confirmed` if the user presses `button`.
    pub fn ask(
        self,
        title: String,
        detail: String,
        button: &'static str,
        confirmed: impl Fn() + Send + Sync + 'static,
    ) {
        self.question.set(Some(Confirmation { title, detail, button, confirmed: Arc::new(confirmed) }));
    }

    /// Copies `text` to the clipboard and shows "Copied {what}." If the clipboard is blocked, downloads the text.
    pub fn copy(self, what: &'static str, text: String) {
        leptos::task::spawn_local(async move {
            if crate::browser::files::copy(&text).await {
                self.tell(format!("Copied {what}."));
            } else {
                crate::browser::files::download("fixpick.txt", text.as_bytes());
                self.tell("The browser blocks the clipboard, so the text was downloaded instead.");
            }
        });
    }
}
