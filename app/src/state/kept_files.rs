//! Stores the sources, coverage and cases that bugs refer to by id. They are cached in memory, and stay in IndexedDB
//! for as long as some bug refers to them.

use std::collections::BTreeSet;
use std::sync::Arc;

use fixpick_core::case::CaseFile;
use fixpick_core::limits;
use fixpick_core::session::{NamedBug, Sources};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::examples::{PROJECT_CASE, is_project_case};
use super::{Notices, Store};
use crate::browser::file_store;
use crate::browser::files::{Picked, read_all};
use crate::worker::{pack_sources, unpack_sources};

/// How many sets of files that no bug refers to stay in memory, so that Undo can restore them.
const SPARE_DROPS: usize = 4;

/// The files stored under one id: sources, coverage, or a case, which holds both.
#[derive(Clone)]
pub struct LoadedFiles {
    pub sources: Option<Arc<Sources>>,
    /// The files in the form that is sent to the worker.
    pub files: Vec<Picked>,
    /// The parsed case and its raw file. The worker reads the coverage from that file.
    pub case: Option<(Arc<CaseFile>, Picked)>,
}

impl LoadedFiles {
    pub fn of_sources(sources: Sources) -> Self {
        Self { files: pack_sources(sources.files()), sources: Some(Arc::new(sources)), case: None }
    }

    pub fn of_coverage(files: Vec<Picked>) -> Self {
        Self { sources: None, files, case: None }
    }

    pub fn of_case(case: CaseFile, bytes: &[u8]) -> Self {
        let kept = Self::of_sources(Sources::of_case(&case));
        Self { case: Some((Arc::new(case), Picked::from_parts([bytes].into_iter()))), ..kept }
    }

    fn to_store(&self) -> Vec<Picked> {
        self.case.as_ref().map_or_else(|| self.files.clone(), |(_, file)| vec![file.clone()])
    }

    /// Loads the files from IndexedDB. `None` if the browser no longer has them.
    async fn from_store(id: &str, bug: &NamedBug) -> Option<Self> {
        let case = bug.case.as_ref().filter(|case| case.id == id);
        let of_case = |bytes: &[u8]| Some(Self::of_case(CaseFile::from_file("The case", bytes).ok()?, bytes));
        if case.is_some_and(is_project_case) {
            return of_case(PROJECT_CASE);
        }
        let files = Some(file_store::load(id).await).filter(|files| !files.is_empty())?;
        // Check the id, not `bug.case`: a bug started from a case's code refers to the case's sources without having
        // the case.
        if id.starts_with("case-") {
            return of_case(&read_all(&files, limits::CASE).await.ok()?[0].bytes);
        }
        let Some(sources) = bug.sources.as_ref().filter(|sources| sources.id == id) else {
            return Some(Self::of_coverage(files));
        };
        let [index, bytes] = &read_all(&files, limits::PROJECT).await.ok()?[..] else { return None };
        let sources = Sources::restored(sources.label.clone(), unpack_sources(&index.bytes, &bytes.bytes)?);
        Some(Self { sources: Some(Arc::new(sources)), files, case: None })
    }
}

/// The in-memory cache of stored files, which is kept in sync with IndexedDB.
#[derive(Clone, Copy)]
pub struct KeptFiles {
    store: Store,
    notices: Notices,
    /// The cached files with their ids, newest first.
    in_memory: RwSignal<Vec<(String, LoadedFiles)>, LocalStorage>,
    /// The ids that were looked up in IndexedDB and not found.
    lost: RwSignal<BTreeSet<String>>,
    being_loaded: StoredValue<BTreeSet<String>>,
    /// The ids that this tab has stored, or found stored.
    stored: StoredValue<BTreeSet<String>>,
}

impl KeptFiles {
    pub fn new(store: Store, notices: Notices) -> Self {
        let (in_memory, lost) = (RwSignal::new_local(Vec::new()), RwSignal::default());
        let files = Self {
            store,
            notices,
            in_memory,
            lost,
            being_loaded: StoredValue::default(),
            stored: StoredValue::default(),
        };
        let wanted = Memo::new(move |_| store.bug.read().stored_file_ids().cloned().collect::<BTreeSet<_>>());
        Effect::new(move || {
            // Retry after each change to storage, because another tab may not have finished storing the files.
            store.saved.track();
            wanted.get().into_iter().for_each(|id| files.load(id));
        });
        Effect::new(move |earlier: Option<BTreeSet<String>>| {
            store.saved.track();
            let in_use = files.ids_in_use();
            if earlier.as_ref() != Some(&in_use) {
                files.update_store(&in_use);
            }
            in_use
        });
        files
    }

    pub fn has(self, id: &str) -> bool {
        self.in_memory.read().iter().any(|(own, _)| own == id)
    }

    /// Whether these files are neither in memory nor in IndexedDB. False until the first look-up has finished.
    pub fn is_lost(self, id: &str) -> bool {
        self.lost.read().contains(id) && !self.has(id)
    }

    pub fn get(self, id: &str) -> Option<LoadedFiles> {
        self.in_memory.read_untracked().iter().find(|(own, _)| own == id).map(|(_, kept)| kept.clone())
    }

    /// Stores and caches files that were just added to the open bug.
    pub fn keep(self, id: String, kept: LoadedFiles) {
        self.save(id.clone(), &kept);
        self.remember(id, kept);
    }

    fn ids_in_use(self) -> BTreeSet<String> {
        untrack(|| {
            self.store.read(|session| session.all_bugs().flat_map(|bug| bug.stored_file_ids().cloned()).collect())
        })
    }

    fn remember(self, id: String, kept: LoadedFiles) {
        let (in_use, mut in_memory, mut spare) = (self.ids_in_use(), self.in_memory.write(), 0);
        in_memory.retain(|(other, _)| *other != id);
        in_memory.insert(0, (id, kept));
        in_memory.retain(|(id, _)| {
            spare += usize::from(!in_use.contains(id));
            in_use.contains(id) || spare <= SPARE_DROPS
        });
    }

    fn load(self, id: String) {
        if self.get(&id).is_some() || !self.being_loaded.write_value().insert(id.clone()) {
            return;
        }
        let bug = self.store.bug.get_untracked();
        spawn_local(async move {
            let kept = LoadedFiles::from_store(&id, &bug).await;
            self.being_loaded.write_value().remove(&id);
            match kept {
                Some(kept) => {
                    self.stored.write_value().insert(id.clone());
                    self.remember(id, kept);
                }
                None => self.lost.maybe_update(|lost| lost.insert(id)),
            }
        });
    }

    fn save(self, id: String, kept: &LoadedFiles) {
        if !self.stored.write_value().insert(id.clone()) {
            return;
        }
        let files = kept.to_store();
        spawn_local(async move {
            if !file_store::save(&id, &files).await {
                self.notices.error(
                    "The browser would not store these files. They will be lost when you close or reload this tab.",
                );
            }
        });
    }

    fn update_store(self, in_use: &BTreeSet<String>) {
        self.stored.write_value().retain(|id| in_use.contains(id));
        // Undo can bring back a bug whose files were removed.
        for id in in_use {
            self.get(id).iter().for_each(|kept| self.save(id.clone(), kept));
        }
        // Delete unused files only if storage has no problems. A bug that cannot be read may still refer to some.
        if untrack(|| self.store.read(|session| session.storage_problems().is_empty())) {
            spawn_local(file_store::remove_all_but(in_use.iter().cloned().collect()));
        }
    }
}
