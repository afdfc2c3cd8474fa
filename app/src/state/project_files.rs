//! Loads files into the open bug: its sources, its coverage, a case, or individual files for the editor.

use std::sync::Arc;

use fixpick_core::case::CaseFile;
use fixpick_core::limits;
use fixpick_core::session::{OpenCase, OpenFile, Sources, StoredFiles, completes_coverage};
use fixpick_core::text::{counted, file_name};
use leptos::prelude::*;

use super::kept_files::{KeptFiles, LoadedFiles};
use super::{Notices, Store, Workspace};
use crate::browser::files::{Picked, read_all};

/// With more coverage files than this, the label gives their count instead of their names.
const MOST_FILES_NAMED: usize = 3;

#[derive(Clone, Copy)]
pub struct ProjectFiles {
    store: Store,
    workspace: Workspace,
    notices: Notices,
    pub kept: KeptFiles,
    /// The id of the open bug's sources, if this tab has those files in memory. The next two fields are the same for
    /// its coverage and its case.
    pub sources_id: Memo<Option<String>>,
    pub coverage_id: Memo<Option<String>>,
    pub case_id: Memo<Option<String>>,
    pub is_reading: RwSignal<bool>,
}

impl ProjectFiles {
    pub fn new(store: Store, workspace: Workspace, notices: Notices) -> Self {
        let kept = KeptFiles::new(store, notices);
        let is_kept = move |id: &String| kept.has(id);
        let present =
            move |brought: &Option<StoredFiles>| brought.as_ref().map(|brought| brought.id.clone()).filter(is_kept);
        Self {
            store,
            workspace,
            notices,
            kept,
            sources_id: Memo::new(move |_| present(&store.bug.read().sources)),
            coverage_id: Memo::new(move |_| present(&store.bug.read().coverage)),
            case_id: Memo::new(move |_| store.bug.read().case.as_ref().map(|case| case.id.clone()).filter(is_kept)),
            is_reading: RwSignal::new(false),
        }
    }

    /// The open bug's whole case, if this tab has it.
    pub fn case(self) -> Option<Arc<CaseFile>> {
        let id = self.case_id.get()?;
        Some(self.kept.get(&id)?.case?.0)
    }

    /// Parses a case file and opens it as a bug. Returns whether that worked, and shows the error if not.
    pub fn open_case(self, name: &str, bytes: &[u8]) -> bool {
        let opened = self.store.act(|session| {
            let case = CaseFile::from_file(name, bytes)?;
            session.open_case(&case, &Sources::of_case(&case)).map(|()| case)
        });
        let Some(case) = opened else { return false };
        self.kept.keep(OpenCase::id_of(&case), LoadedFiles::of_case(case, bytes));
        true
    }

    /// The coverage files to send to the worker. For a case, that is the case file itself.
    pub fn coverage_for_worker(self, id: &Option<String>) -> Vec<Picked> {
        let case = id.as_ref().and_then(|id| self.kept.get(id)?.case);
        case.map_or_else(|| self.files_for_worker(id), |(_, file)| vec![file])
    }

    pub fn sources(self) -> Option<Arc<Sources>> {
        let id = self.sources_id.get()?;
        self.kept.get(&id)?.sources
    }

    pub fn files_for_worker(self, id: &Option<String>) -> Vec<Picked> {
        id.as_ref().and_then(|id| self.kept.get(id)).map(|kept| kept.files).unwrap_or_default()
    }

    pub fn load_sources(self, picked: Vec<Picked>) {
        let bug_id = self.store.bug_id.get_untracked();
        self.is_reading.set(true);
        leptos::task::spawn_local(async move {
            let sources = read_sources(picked).await;
            self.is_reading.set(false);
            let sources = match sources {
                Ok(sources) => sources,
                Err(message) => return self.notices.error(message),
            };
            let id = self.store.act(|session| {
                session.switch_to(&bug_id);
                session.load_sources(&sources)
            });
            if let Some(error) = sources.skipped().first() {
                self.notices.error(format!("Skipped {error}"));
            }
            if let Some(id) = id {
                self.kept.keep(id, LoadedFiles::of_sources(sources));
            }
        });
    }

    pub fn load_coverage(self, mut files: Vec<Picked>) {
        files.retain(|file| !file.path.contains('/') || fixpick_core::locate::is_coverage_file(&file.path));
        if files.is_empty() {
            return self
                .notices
                .error("There is no coverage file in that folder. Choose the folder that holds the coverage reports.");
        }
        let paths: Vec<_> = files.iter().map(|file| file.path.clone()).collect();
        let earlier = self.files_for_worker(&self.coverage_id.get_untracked());
        files.extend(earlier.into_iter().filter(|file| completes_coverage(&file.path, &paths)));
        let label = match files.len() {
            ..=MOST_FILES_NAMED => files.iter().map(|file| file_name(&file.path)).collect::<Vec<_>>().join(", "),
            many => counted(many, "file"),
        };
        if let Some(id) = self.store.act(|session| session.load_coverage(label)) {
            self.kept.keep(id, LoadedFiles::of_coverage(files));
        }
    }

    /// Opens files in the editor. If one cannot be read, none is opened. If any are Java files, the rest are ignored.
    pub fn open_files(self, mut picked: Vec<Picked>) {
        if picked.iter().any(|file| file.path.ends_with(".java")) {
            picked.retain(|file| file.path.ends_with(".java"));
        }
        leptos::task::spawn_local(async move {
            let files = match read_all(&picked, limits::SOURCE).await {
                Ok(files) => files,
                Err(message) => return self.notices.error(message),
            };
            let sources = untrack(|| self.sources());
            let last = self.store.act(|session| {
                let files = files.iter().map(|file| OpenFile::from_disk(&file.name, &file.bytes));
                session.open_files(files.collect::<Result<_, _>>()?, sources.as_deref())
            });
            if let Some(Some(file)) = last {
                self.workspace.activate(file);
            }
        });
    }

    /// Opens any file of the project and highlights a line. `line` is numbered as in the file when it was loaded.
    pub fn reveal(self, name: &str, line: usize) {
        let Some(file) = self.open_source(name) else { return };
        let now = self.store.bug.get_untracked().file(file).and_then(|file| file.lines_now(&[line])[0]);
        self.workspace.reveal(file, now.unwrap_or(line));
    }

    /// Shows a file of the project, whether or not it is open yet. Returns its id.
    pub fn open_source(self, name: &str) -> Option<u32> {
        let sources = untrack(|| self.sources());
        let file = self.store.act(|session| session.type_in(|bug| bug.open_source(name, sources.as_deref())))?;
        self.workspace.activate(file);
        Some(file)
    }
}

async fn read_sources(mut picked: Vec<Picked>) -> Result<Sources, String> {
    let paths: Vec<_> = picked.iter().map(|file| file.path.clone()).collect();
    let is_wanted = Sources::wanted(&paths);
    picked.retain(|file| is_wanted(&file.path));
    limits::PROJECT.check(picked.iter().map(Picked::size).sum()).map_err(|error| error.to_string())?;
    Sources::new(paths, read_all(&picked, limits::PROJECT).await?).map_err(|error| error.to_string())
}
