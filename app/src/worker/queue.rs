//! The page's handle to one worker. A new request replaces any that is waiting, and a worker that crashes or hangs is
//! replaced.

use std::sync::Arc;
use std::time::Duration;

use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Worker};

use super::Request;
use crate::browser::files::Picked;
use crate::browser::now;

/// When a newer request is waiting, a job that has run for longer than this is stopped.
const STALE_JOB_LIMIT_MS: u64 = 700;
/// On a watched queue, a job that reports no progress for this long is stopped as hung.
const LONGEST_SILENCE: Duration = Duration::from_secs(30);

#[wasm_bindgen(js_namespace = fixpick)]
extern "C" {
    #[wasm_bindgen(js_name = spawnWorker)]
    fn spawn_worker() -> Worker;
}

type Reply = Box<dyn FnOnce(Result<String, String>)>;

type Listener = Closure<dyn Fn(web_sys::Event)>;

struct WaitingRequest {
    request: String,
    attachments: Attachments,
    reply: Reply,
}

/// Data that is posted with a request, outside its JSON.
enum Attachments {
    Files(Array),
    Texts(Vec<Arc<str>>),
}

#[derive(Default)]
struct Inner {
    /// The texts that the worker was last sent, and still has.
    sent_texts: Vec<Arc<str>>,
    worker: Option<(Worker, Listener)>,
    running: Option<(Reply, u64)>,
    waiting: Option<WaitingRequest>,
    watchdog: Option<TimeoutHandle>,
}

impl Inner {
    /// Returns each text's bytes, or null for a text that the worker already has, and records the texts as sent.
    fn changed_among(&mut self, texts: Vec<Arc<str>>) -> Array {
        let sent = std::mem::replace(&mut self.sent_texts, texts);
        let attachment = |(index, text): (usize, &Arc<str>)| {
            let is_sent = sent.get(index).is_some_and(|sent| Arc::ptr_eq(sent, text));
            if is_sent { JsValue::NULL } else { Uint8Array::from(text.as_bytes()).into() }
        };
        self.sent_texts.iter().enumerate().map(attachment).collect()
    }
}

/// Sends requests to one Web Worker, one at a time. The worker is started by the first request.
#[derive(Clone, Copy)]
pub struct WorkerQueue {
    inner: StoredValue<Inner, LocalStorage>,
    /// The fraction of the running job that is done. `None` while no job runs.
    pub progress: RwSignal<Option<f64>>,
    /// Whether the last job was cancelled, or its worker died.
    pub was_stopped: RwSignal<bool>,
    again: Trigger,
    is_watched: bool,
}

impl WorkerQueue {
    pub fn new() -> Self {
        Self {
            inner: StoredValue::new_local(Inner::default()),
            progress: RwSignal::new(None),
            was_stopped: RwSignal::new(false),
            again: Trigger::new(),
            is_watched: false,
        }
    }

    /// Creates a queue that stops a hung job after a timeout. Use it for jobs that have no Cancel button.
    pub fn watched() -> Self {
        Self { is_watched: true, ..Self::new() }
    }

    /// Sends a request, and calls `reply` with the result unless a newer request has superseded it. An effect that
    /// calls this reruns when the user presses "Run again".
    pub fn ask<T: DeserializeOwned>(
        self,
        request: &Request,
        files: &[Picked],
        reply: impl FnOnce(Result<T, String>) + 'static,
    ) {
        self.ask_with(request, Attachments::Files(files.iter().map(Picked::to_pair).collect()), reply);
    }

    /// Like [`Self::ask`], with texts attached as bytes, which is much faster than encoding them as JSON. A text that
    /// the worker already has at the same index is not sent again.
    pub fn ask_about_texts<T: DeserializeOwned>(
        self,
        request: &Request,
        texts: Vec<Arc<str>>,
        reply: impl FnOnce(Result<T, String>) + 'static,
    ) {
        self.ask_with(request, Attachments::Texts(texts), reply);
    }

    fn ask_with<T: DeserializeOwned>(
        self,
        request: &Request,
        attachments: Attachments,
        reply: impl FnOnce(Result<T, String>) + 'static,
    ) {
        self.again.track();
        self.was_stopped.set(false);
        let request = serde_json::to_string(request).expect("every key is a string");
        let reply = Box::new(|answer: Result<String, String>| {
            reply(answer.and_then(|json| serde_json::from_str(&json).map_err(|cause| cause.to_string())))
        });
        self.inner.write_value().waiting = Some(WaitingRequest { request, attachments, reply });
        self.start_or_preempt();
    }

    /// Starts the waiting job once the running one ends. Stops the running one if it exceeds [`STALE_JOB_LIMIT_MS`].
    fn start_or_preempt(self) {
        let running_for = self.inner.read_value().running.as_ref().map(|(_, since)| now().saturating_sub(*since));
        match running_for {
            _ if self.inner.read_value().waiting.is_none() => {}
            Some(time) if time < STALE_JOB_LIMIT_MS => {
                set_timeout(move || self.start_or_preempt(), Duration::from_millis(STALE_JOB_LIMIT_MS - time))
            }
            Some(_) => self.fail("Overtaken."),
            None => self.start_next(),
        }
    }

    /// Stops the running job, whose `reply` gets an error, and drops any waiting request.
    pub fn cancel(self) {
        self.inner.write_value().waiting = None;
        self.fail("Cancelled.");
    }

    /// Makes the calling effect rerun when the user presses "Run again". An effect needs this if it calls [`Self::ask`]
    /// from a timer, where nothing is tracked.
    pub fn track_run_again(self) {
        self.again.track();
    }

    pub fn run_again(self) {
        self.again.notify();
    }

    /// Stops the running job and drops any waiting request, without calling their `reply`.
    pub fn abandon(self) {
        self.inner.write_value().waiting = None;
        if self.inner.read_value().running.is_some() {
            self.stop_worker();
            self.set_progress(None);
        }
        self.was_stopped.set(false);
    }

    fn start_next(self) {
        let mut inner = self.inner.write_value();
        if inner.running.is_some() {
            return;
        }
        let Some(job) = inner.waiting.take() else { return };
        let attachments = match job.attachments {
            Attachments::Files(files) => files,
            Attachments::Texts(texts) => inner.changed_among(texts),
        };
        let (worker, _) = inner.worker.get_or_insert_with(|| {
            let (worker, listener) = (spawn_worker(), Listener::new(move |event| self.hear(event)));
            worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
            worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
            (worker, listener)
        });
        worker.post_message(&Array::of2(&job.request.into(), &attachments)).unwrap_throw();
        inner.running = Some((job.reply, now()));
        drop(inner);
        self.set_progress(Some(0.0));
    }

    fn set_progress(self, progress: Option<f64>) {
        let on_silence = move || self.fail("This took too long and was stopped. Try a smaller input.");
        let is_watching = self.is_watched && progress.is_some();
        let watchdog = if is_watching { set_timeout_with_handle(on_silence, LONGEST_SILENCE).ok() } else { None };
        if let Some(old) = std::mem::replace(&mut self.inner.write_value().watchdog, watchdog) {
            old.clear();
        }
        self.progress.set(progress);
    }

    /// Handles an event from the worker. A number is a progress report, and a pair is a success flag with the result or
    /// the error. Any event that is not a message means that the worker crashed.
    fn hear(self, event: web_sys::Event) {
        let Some(data) = event.dyn_ref::<MessageEvent>().map(MessageEvent::data) else {
            event.prevent_default();
            // Defer this, because stopping the worker drops the listener that is running.
            return set_timeout(move || self.fail("The background worker failed on this input."), Duration::ZERO);
        };
        if let Some(share) = data.as_f64() {
            return self.set_progress(Some(share));
        }
        let pair: Array = data.unchecked_into();
        let text = pair.get(1).as_string().unwrap_or_default();
        let reply = self.inner.write_value().running.take().map(|running| running.0);
        self.finish(reply, if pair.get(0).is_truthy() { Ok(text) } else { Err(text) });
    }

    fn stop_worker(self) -> Option<Reply> {
        let mut inner = self.inner.write_value();
        inner.sent_texts.clear();
        if let Some((worker, _)) = inner.worker.take() {
            worker.set_onmessage(None);
            worker.set_onerror(None);
            worker.terminate();
        }
        inner.running.take().map(|running| running.0)
    }

    fn fail(self, message: &str) {
        self.was_stopped.set(self.inner.read_value().waiting.is_none());
        self.finish(self.stop_worker(), Err(message.to_string()));
    }

    fn finish(self, reply: Option<Reply>, answer: Result<String, String>) {
        self.set_progress(None);
        let is_overtaken = self.inner.read_value().waiting.is_some();
        self.start_next();
        if !is_overtaken && let Some(reply) = reply {
            reply(answer);
        }
    }
}
