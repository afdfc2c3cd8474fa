//! The worker's jobs that replay the evidence: the Lab's experiments, and the benchmark results in the Ranking pane.

use fixpick_core::history::{Evidence, History};
use fixpick_core::lab::{self, Effect, Experiment, Fixes};
use fixpick_core::session::Settings;
use serde_json::to_string;

use super::outcome::{JobResult, report_progress};
use super::{LabJob, Setup};

const MOST_REMEMBERED: usize = 100;

/// A cache of evidence and replay results. It is cleared when the user's history changes.
#[derive(Default)]
pub struct Replays {
    own_json: String,
    own: History,
    evidence: Option<(Settings, Evidence)>,
    /// Recent replay results, keyed by their setup and K, newest first.
    fixes: Vec<(Setup, usize, Fixes)>,
}

impl Replays {
    /// Sets the user's history from its JSON, and clears the cache if it has changed.
    pub fn with_history(&mut self, own_json: String) -> JobResult<&mut Self> {
        if own_json != self.own_json {
            *self = Self { own: History::from_json(&own_json)?, own_json, ..Self::default() };
        }
        Ok(self)
    }

    pub fn evidence(&mut self, settings: &Settings) -> &Evidence {
        let sources = settings.sources();
        self.evidence.take_if(|(known, _)| *known != sources);
        &self.evidence.get_or_insert_with(|| (sources.clone(), sources.evidence(&self.own))).1
    }

    pub fn lab(&mut self, sources: &Settings, experiment: &Experiment, job: LabJob) -> JobResult<String> {
        let evidence = self.evidence(sources);
        Ok(match job {
            LabJob::Combine(cost) => to_string(&lab::combine(evidence, experiment, cost)?)?,
            LabJob::Replay => to_string(&lab::run(evidence, experiment, &mut report_progress)?)?,
            LabJob::Figure(figure) => to_string(&figure.compute(evidence, experiment, &mut report_progress)?)?,
            LabJob::Calibration => to_string(&lab::calibration(evidence, experiment)?)?,
            LabJob::Details(strategy, k) => to_string(&lab::details(evidence, experiment, strategy, k)?)?,
        })
    }

    pub fn effect(&mut self, [before, after]: &[Setup; 2], k: usize) -> Result<Effect, String> {
        Ok(Effect::new(self.fixes(before, k)?, self.fixes(after, k)?))
    }

    fn fixes(&mut self, setup: &Setup, k: usize) -> Result<Fixes, String> {
        if let Some((.., fixes)) = self.fixes.iter().find(|known| known.0 == *setup && known.1 == k) {
            return Ok(fixes.clone());
        }
        let fixes =
            Fixes::new(self.evidence(&setup.sources), &setup.experiment, k).map_err(|error| error.to_string())?;
        self.fixes.insert(0, (setup.clone(), k, fixes.clone()));
        self.fixes.truncate(MOST_REMEMBERED);
        Ok(fixes)
    }
}
