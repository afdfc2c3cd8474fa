//! Asks the language models for a patch for each group that is still unfixed.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::{Budget, Models, Repair};
use crate::generate::Job;
use crate::{Event, Group, Result, cache};

impl Repair<'_> {
    /// Asks the models about each unfixed group. The groups share what is left of the user's time budget. The default
    /// budget does not apply to models.
    pub(super) fn ask_models(&mut self, groups: &mut [Group]) -> Result<()> {
        let Some(models) = &self.options.models else { return Ok(()) };
        let needs_patch = |group: &&mut Group| !group.bug.lines.is_empty() && group.passing_trial().is_none();
        let open: Vec<_> = groups.iter_mut().filter(needs_patch).collect();
        if open.is_empty() || self.monitor.is_cancelled() {
            return Ok(());
        }
        let logs = self.project.logs().map(PathBuf::from).map_or_else(cache::new_log_folder, Ok)?;
        self.monitor.emit(Event::AskingModels(&logs));
        let (count, mut time_left) = (open.len(), Budget(self.options.budget).for_models(self.spent));
        for (index, group) in open.into_iter().enumerate() {
            if self.monitor.is_cancelled() || self.has_fixed(&group.bug) {
                continue;
            }
            // With the user's own commands, there is one group and a log folder just for it, so no subfolder is needed.
            let logs =
                if self.project.is_discovered() { logs.join(format!("models-{}", index + 1)) } else { logs.clone() };
            let share = time_left.shared_by(count - index);
            let spent = self.timed(|repair| repair.ask_about(group, models, share, &logs))?;
            time_left = time_left.less(spent);
        }
        Ok(())
    }

    /// Asks each model in plan order, until one's patch passes. Returns how much of the budget that took.
    fn ask_about(
        &mut self,
        group: &mut Group,
        models: &Models,
        share: Budget,
        logs: &Path,
    ) -> Result<std::time::Duration> {
        let Self { project, options, monitor, .. } = *self;
        let (validator, toolbox) =
            (project.validator(&group.bug.targets, monitor)?, models.toolbox(self.own_history())?);
        let (start, spending_limit) =
            (Instant::now(), share.0.map_or(models.spending_limit.clone(), |time| models.spending_limit.within(time)));
        for name in models.in_plan_order(&toolbox, &group.bug.features.clone().unwrap_or_default())? {
            if monitor.is_cancelled() || group.passing_trial().is_some() {
                break;
            }
            let job = Job {
                project,
                bug: &group.bug,
                logs: logs.into(),
                name: None,
                seed: None,
                bug_report: &options.locate.bug_report,
                bug_report_file: None,
                spending_limit: spending_limit.clone(),
            };
            let result = self.search(&validator, &group.bug).run(&mut *toolbox.generator(&name, &job)?, monitor)?;
            self.add_result(group, result);
        }
        Ok(start.elapsed())
    }
}
