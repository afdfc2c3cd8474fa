//! Locates the fault in a failing build, in order to write a language model's prompt for it.

use super::{Explainer, TIME_FOR_CAUSES};
use crate::{LocateOptions, Monitor, Project, PromptMaterial, Report, Result};

impl<'a> PromptMaterial<'a> {
    /// Collects the prompt material for the most promising group of a project's failing tests.
    pub fn of_project(project: &'a Project, options: &LocateOptions, monitor: &Monitor) -> Result<Self> {
        let explainer = Explainer::new(project, options, TIME_FOR_CAUSES, &mut Report::default(), monitor)?;
        let groups = explainer.groups()?;
        if groups.len() > 1 {
            monitor.warn(crate::Warning::TargetsGrouped(groups.len()));
        }
        let bug = explainer.explain(groups.into_iter().next().unwrap_or_default())?;
        Ok(Self::of_located(project, &bug, options.bug_report.clone()))
    }
}
