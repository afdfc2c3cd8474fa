//! The page's settings, the evidence that they select, and per-setting changes for storage and undo.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::history::{Ablation, BUILT_IN, Evidence, History, built_in};
use crate::rank::Options;

/// The values of the page's controls.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub options: Options,
    pub top_k: usize,
    /// The names of the chosen built-in histories.
    pub built_in: BTreeSet<String>,
    /// The paper's "repair history initialization". When false, built-in and imported attempts are ignored, but their
    /// tools are still ranked.
    pub use_built_in: bool,
    /// The paper's "dynamic update". When false, the user's recorded outcomes are ignored.
    pub dynamic_update: bool,
    /// The origins (studies) that the user has switched off individually.
    pub off: BTreeSet<String>,
    /// Whether to plan for a benchmark's bug, using the chosen evidence, instead of for the user's own project.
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
    /// A copy with only the settings that [`Self::evidence`] depends on, and defaults for the rest. Comparing these
    /// avoids rebuilding the evidence whenever a slider moves.
    pub fn sources(&self) -> Self {
        let Self { options, top_k, for_benchmark, jdk, theme, .. } = Self::default();
        Self { options, top_k, for_benchmark, jdk, theme, ..self.clone() }
    }

    pub fn built_in_histories(&self) -> Vec<Arc<History>> {
        // Where studies disagree, the first one counts, so use the same order as the command line's `--history all`.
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

    /// Every individual setting with its value, keyed by a JSON pointer such as `/options/alpha`.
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

    /// A copy with the setting at `pointer` changed to `value`. Fails if the value is not valid for that setting.
    pub(super) fn with(&self, pointer: &str, value: Value) -> crate::Result<Self> {
        let mut whole = json!(self);
        whole.pointer_mut(pointer).into_iter().for_each(|setting| *setting = value.clone());
        // Go through a string, because deserializing from a `Value` would add code to the page's download.
        serde_json::from_str::<Self>(&whole.to_string()).map_err(crate::Error::new)?.checked()
    }

    /// The individual settings that differ from `old`, with their new values.
    pub(super) fn changes_since(&self, old: &Self) -> Vec<(String, Value)> {
        self.each().into_iter().zip(old.each()).filter(|(new, old)| new != old).map(|(new, _)| new).collect()
    }

    /// Applies the differences between `old` and `new` to these settings.
    pub(super) fn with_changes(self, old: &Self, new: &Self) -> Self {
        let changes = new.changes_since(old).into_iter();
        changes.fold(self, |settings, (pointer, value)| settings.with(&pointer, value).unwrap_or(settings))
    }

    /// Validates settings that come from storage or from a link.
    pub fn checked(self) -> crate::Result<Self> {
        self.options.check().map(|()| self)
    }
}
