//! The one short message at the foot of the page, and the one question before something is deleted.

use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;

const SHOWN_FOR: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    /// It tells of the latest step.
    OffersUndo,
    /// It stays until the user dismisses it, or changes something.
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
    /// What will go.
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

    /// Its button would undo a later step than the one that it tells of.
    pub fn withdraw_undo(self) {
        self.clear(Tone::OffersUndo);
    }

    /// Whether it worked; if not, the complaint is shown.
    pub fn check<T>(self, result: Result<T, impl ToString>) -> bool {
        result.map_err(|error| self.error(error)).is_ok()
    }

    pub fn ask(
        self,
        title: String,
        detail: String,
        button: &'static str,
        confirmed: impl Fn() + Send + Sync + 'static,
    ) {
        self.question.set(Some(Confirmation { title, detail, button, confirmed: Arc::new(confirmed) }));
    }

    pub fn copy(self, what: &'static str, text: String) {
        leptos::task::spawn_local(async move {
            if crate::browser::files::copy(&text).await {
                self.tell(format!("Copied {what}."));
            } else {
                crate::browser::files::download("fixpick.txt", text.as_bytes());
                self.tell("The clipboard is blocked here, so it was downloaded instead.");
            }
        });
    }
}
