//! The published histories that ship with Fixpick. docs/histories.md gives their credits.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex};

use super::{History, Tool, grid, own_study, paper_tools, polybench};

/// A history that ships with Fixpick.
pub struct BuiltIn {
    /// The name used by `--history` and in the stored settings.
    pub name: &'static str,
    pub title: &'static str,
    pub about: &'static str,
}

pub const BUILT_IN: [BuiltIn; 6] = [
    BuiltIn { name: "pepr", title: "P-EPR paper", about: "The P-EPR paper's 21 tools on Defects4J 1.2" },
    BuiltIn {
        name: "repairbench",
        title: "RepairBench models",
        about: "Language models on single-function bugs, with prices",
    },
    BuiltIn { name: "recent", title: "Recent tools", about: "Neural and language-model tools of 2021 to 2024" },
    BuiltIn {
        name: "repairthemall",
        title: "RepairThemAll",
        about: "11 classic tools with run times; correctness was not judged",
    },
    BuiltIn {
        name: own_study::NAME,
        title: "Fixpick's patches",
        about: "Fixpick's own patches, matched against the developers' fixes",
    },
    BuiltIn {
        name: polybench::NAME,
        title: "PolyBench agents",
        about: "5 coding agents on 69 Java issues from outside Defects4J",
    },
];

/// The names of the built-in histories that use Defects4J.
/// Only these have faulty lines, so only they can show which tool suits a given bug.
pub fn on_defects4j() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|history| history.name).filter(|name| *name != polybench::NAME)
}

static PEPR: LazyLock<Arc<History>> = LazyLock::new(|| load(include_str!("../../data/pepr.grid")));
/// The studies other than P-EPR's. They are stored in one file because they share most of their bugs.
static STUDIES: LazyLock<Arc<History>> = LazyLock::new(|| load(include_str!("../../data/studies.grid")));

fn load(text: &str) -> Arc<History> {
    let history = grid::read(text).expect("a test reads every built-in history");
    Arc::new(History { is_built_in: true, ..history })
}

/// Loads and caches a built-in history. `name` is one of [`BUILT_IN`], or the origin of one study within `recent`.
pub fn built_in(name: &str) -> Option<Arc<History>> {
    static SELECTED: Mutex<BTreeMap<String, Option<Arc<History>>>> = Mutex::new(BTreeMap::new());
    if name == "pepr" {
        return Some(PEPR.clone());
    }
    SELECTED.lock().ok()?.entry(name.to_string()).or_insert_with(|| select(name)).clone()
}

fn select(name: &str) -> Option<Arc<History>> {
    if name == own_study::NAME {
        return Some(Arc::new(own_study::own_study(&all_bugs())));
    }
    if name == polybench::NAME {
        return Some(Arc::new(polybench::study()));
    }
    let is_wanted =
        |origin: &str| origin == name || (name == "recent" && BUILT_IN.iter().all(|other| other.name != origin));
    let mut history = History { is_built_in: true, ..History::default() };
    let attempts = STUDIES.attempts.rows.iter().filter(|(key, _)| is_wanted(&key.origin));
    history.attempts.rows = attempts.map(|(key, row)| (key.clone(), row.clone())).collect();
    for (key, _) in history.attempts.iter() {
        history.origins.copy_row(&STUDIES.origins, &key.origin);
        history.bugs.copy_row(&STUDIES.bugs, &key.bug);
        history.tools.copy_row(&STUDIES.tools, &key.tool);
    }
    (!history.attempts.rows.is_empty()).then(|| Arc::new(history))
}

impl History {
    /// Looks up a tool by name, ignoring case, and returns its stored name and description.
    /// Searches this history first, then all built-in ones, even those that are switched off.
    pub fn tool_on_record(&self, typed: &str) -> Option<(String, Tool)> {
        let described_in = |history: &Self| {
            history
                .tools
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(typed.trim()))
                .map(|(name, tool)| (name.clone(), tool.clone()))
        };
        let built_in = || BUILT_IN.iter().find_map(|history| described_in(&*built_in(history.name)?));
        let only_tried = || self.tool_names().into_iter().find(|name| name.eq_ignore_ascii_case(typed.trim()));
        described_in(self)
            .or_else(built_in)
            .or_else(|| only_tried().map(|name| (name.into(), paper_tools::describe(name))))
    }
}

/// The spelling of a tool's name in `STUDIES`, found by ignoring case.
pub(super) fn spelling_in_studies(name: &str) -> Option<&'static str> {
    STUDIES.tools.iter().map(|(known, _)| known.as_str()).find(|known| known.eq_ignore_ascii_case(name))
}

/// A history with all the bugs of `PEPR` and `STUDIES`, and no attempts.
pub(super) fn all_bugs() -> History {
    let mut history = History { bugs: STUDIES.bugs.clone(), ..History::default() };
    history.bugs.merge(PEPR.bugs.clone());
    history
}
