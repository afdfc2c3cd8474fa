//! A stand-in for the browser: storage with a quota, and tabs that can be reloaded.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use fixpick_core::InputFile;
use fixpick_core::failure::typed_errors;
use fixpick_core::features::Analysis;
use fixpick_core::history::{Outcome, ToolKind};
use fixpick_core::session::{Code, OpenFile, Session, Sources, Storage, Typing};

use crate::support::{bug, try_analysis};

pub struct Memory {
    items: Mutex<BTreeMap<String, String>>,
    pub quota: AtomicUsize,
}

impl Memory {
    pub fn new() -> Arc<Self> {
        Arc::new(Self { items: Mutex::default(), quota: usize::MAX.into() })
    }

    pub fn used(&self) -> usize {
        self.items.lock().unwrap().values().map(String::len).sum()
    }
}

impl Storage for Memory {
    fn get(&self, key: &str) -> Option<String> {
        self.items.lock().unwrap().get(key).cloned()
    }

    fn set(&self, key: &str, value: &str) -> bool {
        let fits =
            self.used() - self.get(key).map_or(0, |old| old.len()) + value.len() <= self.quota.load(Ordering::SeqCst);
        if fits {
            self.items.lock().unwrap().insert(key.into(), value.into());
        }
        fits
    }

    fn remove(&self, key: &str) {
        self.items.lock().unwrap().remove(key);
    }

    fn keys(&self) -> Vec<String> {
        self.items.lock().unwrap().keys().cloned().collect()
    }
}

pub struct Browser {
    pub storage: Arc<Memory>,
    clock: Arc<AtomicU64>,
    tabs_opened: AtomicU32,
}

pub struct Tab {
    pub session: Session,
    pub storage: Arc<Memory>,
}

impl Browser {
    pub fn new() -> Self {
        Self { storage: Memory::new(), clock: Arc::new(1_000.into()), tabs_opened: 0.into() }
    }

    pub fn load(&self, storage: Arc<Memory>) -> Tab {
        let (clock, seed) = (self.clock.clone(), self.tabs_opened.fetch_add(1, Ordering::SeqCst));
        let now = move || clock.fetch_add(1, Ordering::SeqCst);
        Tab {
            session: Session::open(self.storage.clone(), storage.clone(), vec![("Cart".into(), example())], now, seed),
            storage,
        }
    }

    pub fn tab(&self) -> Tab {
        self.load(Memory::new())
    }

    pub fn reload(&self, tab: &mut Tab) {
        tab.session.save();
        *tab = self.load(tab.storage.clone());
    }
}

/// A class of some hundred lines that shares none with any other.
pub fn class(name: &str) -> String {
    let methods = (0..100).map(|n| format!("    int m{name}{n}(int n) {{\n        return n + {name}.C{n};\n    }}\n"));
    format!("package shop;\nclass {name} {{\n{}}}\n", String::from_iter(methods))
}

pub fn code_of(name: &str) -> Code {
    let file = OpenFile { name: format!("{name}.java"), text: class(name).into(), lines: vec![4], saved_as: None };
    Code { files: vec![file], ..Code::default() }
}

pub fn example() -> Code {
    Code { errors: "ExampleError".into(), test_output: "trace".into(), report: "report".into(), ..code_of("Cart") }
}

pub fn sources(files: &[(&str, &str)]) -> Sources {
    let paths: Vec<_> = files.iter().map(|file| file.0.to_string()).collect();
    let wanted = files.iter().filter(|file| Sources::wanted(&paths)(file.0));
    let wanted =
        wanted.map(|(name, text)| InputFile { name: name.to_string(), bytes: text.as_bytes().to_vec() }).collect();
    Sources::new(paths, wanted).unwrap()
}

impl Tab {
    /// Replaces the first file's text, as select-all and paste do.
    pub fn paste(&mut self, text: &str) {
        let typing = Typing { text: text.into(), lines: Vec::new(), replaces_most: true, pasted: text.into() };
        self.session.edit(self.session.bug().files[0].id, typing).unwrap();
    }

    /// Edits the first file, and leaves its marks.
    pub fn type_over(&mut self, old: &str, new: &str) {
        let file = self.session.bug().files[0].clone();
        let text = file.open.text.replacen(old, new, 1).into();
        self.session.edit(file.id, Typing { text, lines: file.open.lines, ..Typing::default() }).unwrap();
    }

    /// Of the first file's marks. `None` without any.
    pub fn marked(&self) -> Option<Analysis> {
        let bug = self.session.bug();
        let file = &bug.files[0].open;
        let mut analysis = try_analysis(&file.text, &file.lines).ok().filter(|_| !file.lines.is_empty())?;
        analysis.bug.errors = typed_errors(&bug.errors);
        Some(analysis)
    }

    /// Records a failure on the open bug, as the page's form does.
    pub fn record_on_bug(&mut self, tool: &str) {
        self.session
            .record("Recorded.", self.marked().as_ref(), (tool, ToolKind::of(tool, "")), Some(Outcome::Failed.into()))
            .unwrap();
    }

    /// Whether the open bug has an outcome of this tool.
    pub fn has_tried(&self, tool: &str) -> bool {
        let filed = self.session.bug().filed(self.session.history(), self.marked().as_ref());
        filed.is_some_and(|filed| self.session.history().own_attempt(&filed.features, tool).is_some())
    }

    pub fn mark(&mut self, line: usize) {
        let mark = |bug: &mut fixpick_core::session::NamedBug| {
            bug.mark(&[(bug.files[0].id, line)]);
            Ok(())
        };
        self.session.change_bug("Marked.", mark).unwrap();
    }

    pub fn record(&mut self, tool: &str) {
        let bug = bug("mine", &["Return"], "");
        self.session
            .change_history("Recorded.", |history, now| history.record(&bug, None, tool, Outcome::Failed.into(), now))
            .unwrap();
    }

    pub fn undo(&mut self) {
        self.session.undo().unwrap().unwrap();
    }

    pub fn text(&self) -> &str {
        &self.session.bug().files[0].open.text
    }

    pub fn titles(&self) -> Vec<String> {
        self.session.bugs().into_iter().map(|(_, title)| title).collect()
    }

    pub fn tools(&self) -> Vec<String> {
        self.session.history().attempts.iter().map(|(key, _)| key.tool.clone()).collect()
    }
}
