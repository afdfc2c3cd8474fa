//! The sources and coverage of each bug. They are too large to store, so only this tab has them.

use std::sync::Arc;

use fixpick_core::case::CaseFile;
use fixpick_core::limits;
use fixpick_core::session::{Brought, OpenCase, OpenFile, Sources};
use fixpick_core::text::counted;
use leptos::prelude::*;

use super::examples::{PROJECT_CASE, is_project_case, project_case};
use super::{Notices, Store, Workspace};
use crate::browser::files::{Picked, read_all};
use crate::worker::pack_sources;

/// Besides those that a bug has now, these many are kept for Undo.
const SPARE_DROPS: usize = 4;

#[derive(Clone)]
struct Kept {
    sources: Option<Arc<Sources>>,
    /// As the worker takes them.
    files: Vec<Picked>,
    /// With its file, from which the worker takes the coverage.
    case: Option<(Arc<CaseFile>, Picked)>,
}

#[derive(Clone, Copy)]
pub struct ProjectFiles {
    store: Store,
    workspace: Workspace,
    notices: Notices,
    /// With the ids that bugs know them under, the newest first.
    drops: RwSignal<Vec<(String, Kept)>, LocalStorage>,
    /// The open bug's ids, where this tab has the files.
    pub sources_id: Memo<Option<String>>,
    pub coverage_id: Memo<Option<String>>,
    pub case_id: Memo<Option<String>>,
    pub is_reading: RwSignal<bool>,
}

impl ProjectFiles {
    pub fn new(store: Store, workspace: Workspace, notices: Notices) -> Self {
        let drops = RwSignal::new_local(Vec::<(String, Kept)>::new());
        let is_kept = move |id: &String| drops.read().iter().any(|(own, _)| own == id);
        let present =
            move |brought: &Option<Brought>| brought.as_ref().map(|brought| brought.id.clone()).filter(is_kept);
        let project = Self {
            store,
            workspace,
            notices,
            drops,
            sources_id: Memo::new(move |_| present(&store.bug.read().sources)),
            coverage_id: Memo::new(move |_| present(&store.bug.read().coverage)),
            case_id: Memo::new(move |_| store.bug.read().case.as_ref().map(|case| case.id.clone()).filter(is_kept)),
            is_reading: RwSignal::new(false),
        };
        Effect::new(move || project.restore_example());
        project
    }

    /// The example's case is part of the page, so it does outlast a reload.
    fn restore_example(self) {
        self.store.bug_id.track();
        let is_example = self.store.bug.read_untracked().case.as_ref().is_some_and(is_project_case);
        if is_example && self.case_id.read_untracked().is_none() {
            let case = project_case();
            self.keep_case(Sources::of_case(&case), case, PROJECT_CASE);
        }
    }

    /// The open bug's whole case, if this tab has it.
    pub fn case(self) -> Option<Arc<CaseFile>> {
        let id = self.case_id.get()?;
        Some(self.kept(&id)?.case?.0)
    }

    /// Returns whether it worked; if not, the user is told why.
    pub fn open_case(self, name: &str, bytes: &[u8]) -> bool {
        let opened = self.store.act(|desk| {
            let case = CaseFile::from_file(name, bytes)?;
            let sources = Sources::of_case(&case);
            desk.open_case(&case, &sources).map(|()| (sources, case))
        });
        let Some((sources, case)) = opened else { return false };
        self.keep_case(sources, case, bytes);
        true
    }

    fn keep_case(self, sources: Sources, case: CaseFile, bytes: &[u8]) {
        let (id, files) = (OpenCase::id_of(&case), pack_sources(sources.files()));
        let case = Some((Arc::new(case), Picked::from_parts([bytes].into_iter())));
        self.keep(id, Kept { sources: Some(Arc::new(sources)), files, case });
    }

    pub fn coverage_for_worker(self, id: &Option<String>) -> Vec<Picked> {
        let case = id.as_ref().and_then(|id| self.kept(id)?.case);
        case.map_or_else(|| self.files_for_worker(id), |(_, file)| vec![file])
    }

    pub fn sources(self) -> Option<Arc<Sources>> {
        let id = self.sources_id.get()?;
        self.kept(&id)?.sources
    }

    pub fn files_for_worker(self, id: &Option<String>) -> Vec<Picked> {
        id.as_ref().and_then(|id| self.kept(id)).map(|kept| kept.files).unwrap_or_default()
    }

    fn keep(self, id: String, kept: Kept) {
        let mut in_use = Vec::new();
        untrack(|| {
            self.store.read(|desk| {
                for bug in desk.bugs().iter().filter_map(|(id, _)| desk.bug_with_id(id)) {
                    in_use
                        .extend([&bug.sources, &bug.coverage].into_iter().flatten().map(|brought| brought.id.clone()));
                    in_use.extend(bug.case.iter().map(|case| case.id.clone()));
                }
            })
        });
        let (mut drops, mut spare) = (self.drops.write(), 0);
        drops.insert(0, (id, kept));
        drops.retain(|(id, _)| {
            spare += usize::from(!in_use.contains(id));
            in_use.contains(id) || spare <= SPARE_DROPS
        });
    }

    fn kept(self, id: &str) -> Option<Kept> {
        self.drops.read_untracked().iter().find(|(own, _)| own == id).map(|(_, kept)| kept.clone())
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
            let id = self.store.act(|desk| {
                desk.switch_to(&bug_id);
                desk.load_sources(&sources)
            });
            if let Some(error) = sources.skipped().first() {
                self.notices.error(format!("Skipped {error}"));
            }
            if let Some(id) = id {
                self.keep(
                    id,
                    Kept { files: pack_sources(sources.files()), sources: Some(Arc::new(sources)), case: None },
                );
            }
        });
    }

    pub fn load_coverage(self, mut files: Vec<Picked>) {
        files.retain(|file| !file.path.contains('/') || fixpick_core::locate::is_coverage_file(&file.path));
        let label = match &files[..] {
            [] => {
                return self.notices.error("There is no coverage file in that folder. Choose the one that holds them.");
            }
            [only] => only.path.clone(),
            many => counted(many.len(), "file"),
        };
        if let Some(id) = self.store.act(|desk| desk.load_coverage(label)) {
            self.keep(id, Kept { sources: None, files, case: None });
        }
    }

    /// Opens files in the editor, all or none.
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
            let last = self.store.act(|desk| {
                let files = files.iter().map(|file| OpenFile::from_disk(&file.name, &file.bytes));
                desk.open_files(files.collect::<Result<_, _>>()?, sources.as_deref())
            });
            if let Some(Some(file)) = last {
                self.workspace.activate(file);
            }
        });
    }

    /// Shows a line of any file of the project, counted as the file was loaded.
    pub fn reveal(self, name: &str, line: usize) {
        let Some(file) = self.open_source(name) else { return };
        let now = self.store.bug.get_untracked().file(file).and_then(|file| file.lines_now(&[line])[0]);
        self.workspace.reveal(file, now.unwrap_or(line));
    }

    /// Shows a file of the project, whether or not it is open yet. Returns its id.
    pub fn open_source(self, name: &str) -> Option<u32> {
        let sources = untrack(|| self.sources());
        let file = self.store.act(|desk| desk.type_in(|bug| bug.open_source(name, sources.as_deref())))?;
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
