use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::history::{Ablation, Evidence, History, built_in};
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
            theme: String::new(),
        }
    }
}

impl Settings {
    /// Only the part that [`Self::evidence`] depends on, so that a slider does not rebuild the evidence.
    pub fn sources(&self) -> Self {
        let Self { options, top_k, theme, .. } = Self::default();
        Self { options, top_k, theme, ..self.clone() }
    }

    pub fn built_in_histories(&self) -> Vec<Arc<History>> {
        self.built_in.iter().filter_map(|name| built_in(name)).collect()
    }

    pub fn ablation(&self) -> Ablation {
        Ablation::new(self.use_built_in, self.dynamic_update)
    }

    pub fn evidence(&self, own: &History) -> Evidence {
        let built_in = self.built_in_histories();
        let histories = Vec::from_iter(built_in.iter().map(|history| &**history).chain([own]));
        let mut evidence = Evidence::new(&histories, &self.off);
        self.ablation().apply(&mut evidence);
        evidence
    }

    /// With each setting that differs between `old` and `new` as `new` has it.
    pub(super) fn with_changes(self, old: &Self, new: &Self) -> Self {
        fn carry(onto: &mut Value, old: &Value, new: &Value) {
            match new {
                Value::Object(fields) => fields.iter().for_each(|(key, new)| carry(&mut onto[key], &old[key], new)),
                _ if old != new => *onto = new.clone(),
                _ => {}
            }
        }
        let mut merged = json!(self);
        carry(&mut merged, &json!(old), &json!(new));
        // By way of text, since a second reader of settings would add to the page's download.
        serde_json::from_str(&merged.to_string()).expect("every value came from settings")
    }

    /// Stored and linked settings come from outside.
    pub fn checked(self) -> crate::Result<Self> {
        self.options.check().map(|()| self)
    }
}
