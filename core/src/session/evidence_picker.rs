//! Lists the sources of evidence that the page shows, and switches them on and off.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use super::Settings;
use crate::history::{BUILT_IN, BuiltIn, History, OWN_RUNS, built_in};

/// A source of evidence that the user can switch on and off: a built-in history, a study or their own outcomes.
#[derive(Debug, Clone, PartialEq)]
pub struct EvidenceSource {
    pub title: String,
    /// A short description of its contents.
    pub about: String,
    /// Whether any of its attempts count under the current settings.
    pub is_on: bool,
    /// For a built-in history that is on, the studies that it consists of.
    pub studies: Vec<EvidenceSource>,
    /// The name of the built-in history, or of the origin (study) that its attempts are recorded under.
    pub name: String,
    pub is_built_in: bool,
}

fn origins_of(history: &History) -> impl Iterator<Item = &String> {
    history.origins.iter().map(|(origin, _)| origin)
}

/// The name and a short description of each origin in `history`.
fn described(history: &History) -> Vec<(String, String)> {
    let describe = |(name, size): (&str, String)| {
        let settings = history.origins.get(name).map(|settings| format!(". {settings}"));
        (name.to_string(), size + &settings.unwrap_or_default())
    };
    history.origin_sizes().into_iter().map(describe).collect()
}

impl Settings {
    fn counts(&self, origin: &str) -> bool {
        !self.off.contains(origin) && self.ablation().keeps(origin)
    }

    /// All sources of evidence: the built-in histories, the user's own outcomes, and each imported study.
    pub fn evidence_sources(&self, own: &History) -> Vec<EvidenceSource> {
        let mut sources = Vec::new();
        for BuiltIn { name, title, about } in BUILT_IN {
            let mut studies = if self.built_in.contains(name) { self.studies(name) } else { Vec::new() };
            let is_on = studies.iter().any(|study| study.is_on);
            if !is_on {
                studies.clear();
            }
            let (title, about, name) = (title.into(), about.into(), name.into());
            sources.push(EvidenceSource { title, about, is_on, studies, name, is_built_in: true });
        }
        let mut origins: Vec<_> = described(own).into_iter().map(|(name, about)| self.origin(&name, about)).collect();
        if origins.iter().all(|origin| origin.name != OWN_RUNS) {
            origins.push(self.origin(OWN_RUNS, "none yet".into()));
        }
        origins.sort_by_key(|origin| origin.name != OWN_RUNS);
        [sources, origins].concat()
    }

    /// The studies of a built-in history. Their descriptions are cached, so that a toggle does not count the attempts
    /// again.
    fn studies(&self, name: &'static str) -> Vec<EvidenceSource> {
        static DESCRIBED: Mutex<BTreeMap<&str, Vec<(String, String)>>> = Mutex::new(BTreeMap::new());
        let mut known = DESCRIBED.lock().expect("no holder panics");
        let studies =
            known.entry(name).or_insert_with(|| built_in(name).map(|own| described(&own)).unwrap_or_default());
        studies.iter().map(|(name, about)| self.origin(name, about.clone())).collect()
    }

    fn origin(&self, name: &str, about: String) -> EvidenceSource {
        let title = if name == OWN_RUNS { "My outcomes" } else { name }.to_string();
        EvidenceSource {
            title,
            about,
            is_on: self.counts(name),
            studies: Vec::new(),
            name: name.into(),
            is_built_in: false,
        }
    }

    /// Switches one source on or off, without changing whether any other counts.
    pub fn switch(&mut self, source: &EvidenceSource, is_on: bool, own: &History) {
        let name = &source.name;
        if is_on && !self.use_built_in && name != OWN_RUNS {
            // This ends the ablation, so switch off individually each source that the ablation had excluded.
            self.use_built_in = true;
            self.built_in.clear();
            self.off
                .extend(own.attempts_by_origin().into_keys().filter(|origin| *origin != OWN_RUNS).map(String::from));
        }
        if source.is_built_in && is_on {
            self.built_in.insert(name.clone());
            if let Some(history) =
                built_in(name).filter(|history| !origins_of(history).any(|origin| self.counts(origin)))
            {
                self.off.retain(|origin| history.origins.get(origin).is_none());
            }
        } else if source.is_built_in {
            self.built_in.remove(name);
        } else if name == OWN_RUNS {
            self.dynamic_update = is_on;
            self.off.remove(name);
        } else if is_on {
            self.off.remove(name);
        } else {
            self.off.insert(name.clone());
        }
    }

    /// Switches on the given studies of the user's history, for example after an import.
    pub fn switch_on(&mut self, studies: &BTreeSet<String>, own: &History) {
        for source in self.evidence_sources(own) {
            if !source.is_built_in && !source.is_on && studies.contains(&source.name) {
                self.switch(&source, true, own);
            }
        }
    }

    /// Settings under which only the given studies of the user's history count.
    pub fn with_only(studies: &BTreeSet<String>, own: &History) -> Self {
        let others = own.attempts_by_origin().into_keys().filter(|study| !studies.contains(*study));
        Self { built_in: BTreeSet::new(), off: others.map(String::from).collect(), ..Self::default() }
    }

    /// Whether anything in the user's own history can change a ranking made with these settings.
    pub fn uses(&self, own: &History) -> bool {
        own.attempts_by_origin().keys().any(|origin| self.counts(origin))
            || own.tools.iter().next().is_some()
            || own.patterns.iter().next().is_some()
    }
}
