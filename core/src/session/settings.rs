use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::history::{Ablation, BUILT_IN, Evidence, History, built_in};
use crate::rank::Options;

/// The page's controls.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub options: Options,
    pub top_k: usize,
    /// The names of the chosen built-in histories.
    pub built_in: BTreeSet<String>,
    /// The paper's "repair history initialization": off leaves out built-in and imported attempts, and keeps their tools.
    pub use_built_in: bool,
    /// The paper's "dynamic update": off leaves the user's recorded outcomes out.
    pub dynamic_update: bool,
    /// Origins that are switched off one by one.
    pub off: BTreeSet<String>,
    /// Whether the plan is for a benchmark's bug, on the chosen evidence, and not for the user's own project.
    pub for_benchmark: bool,
    /// The JDK that the user's project runs on.
    pub jdk: Option<u32>,
    /// `light` or `dark`; empty follows the system.
    pub theme: String,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            options: Options::default(),
            top_k: 3,
            built_in: BTreeSet::from(["pepr".to_string()]),
            use_built_in: true,
            dynamic_update: true,
            off: BTreeSet::new(),
            for_benchmark: false,
            jdk: None,
            theme: String::new(),
        }
    }
}

impl Settings {
    /// Only the part that [`Self::evidence`] depends on, so that a slider does not rebuild the evidence.
    pub fn sources(&self) -> Self {
        let Self { options, top_k, for_benchmark, jdk, theme, .. } = Self::default();
        Self { options, top_k, for_benchmark, jdk, theme, ..self.clone() }
    }

    pub fn built_in_histories(&self) -> Vec<Arc<History>> {
        // Where studies disagree, the first counts, so the order is that of the command line's `--history all`.
        let names = BUILT_IN.iter().map(|history| history.name);
        names.filter(|name| self.built_in.contains(*name)).filter_map(built_in).collect()
    }

    pub fn ablation(&self) -> Ablation {
        Ablation::new(self.use_built_in, self.dynamic_update)
    }

    pub fn evidence(&self, own: &History) -> Evidence {
        let built_in = self.built_in_histories();
        let histories: Vec<_> = built_in.iter().map(|history| &**history).chain([own]).collect();
        let mut evidence = Evidence::new(&histories, &self.off);
        self.ablation().apply(&mut evidence);
        evidence
    }

    /// Each single setting by its JSON pointer, such as `/options/alpha`.
    pub(super) fn each(&self) -> Vec<(String, Value)> {
        fn add(pointer: String, value: Value, all: &mut Vec<(String, Value)>) {
            match value {
                Value::Object(fields) => {
                    fields.into_iter().for_each(|(key, inner)| add(format!("{pointer}/{key}"), inner, all))
                }
                _ => all.push((pointer, value)),
            }
        }
        let mut all = Vec::new();
        add(String::new(), json!(self), &mut all);
        all
    }

    /// It fails if the value does not suit that setting.
    pub(super) fn with(&self, pointer: &str, value: Value) -> crate::Result<Self> {
        let mut whole = json!(self);
        whole.pointer_mut(pointer).into_iter().for_each(|setting| *setting = value.clone());
        // By way of text, since a second reader of settings would add to the page's download.
        serde_json::from_str::<Self>(&whole.to_string()).map_err(crate::Error::new)?.checked()
    }

    /// The single settings in which it differs from `old`.
    pub(super) fn changes_since(&self, old: &Self) -> Vec<(String, Value)> {
        self.each().into_iter().zip(old.each()).filter(|(new, old)| new != old).map(|(new, _)| new).collect()
    }

    /// With each setting that differs between `old` and `new` as `new` has it.
    pub(super) fn with_changes(self, old: &Self, new: &Self) -> Self {
        let changes = new.changes_since(old).into_iter();
        changes.fold(self, |settings, (pointer, value)| settings.with(&pointer, value).unwrap_or(settings))
    }

    /// Stored and linked settings come from outside.
    pub fn checked(self) -> crate::Result<Self> {
        self.options.check().map(|()| self)
    }
}
