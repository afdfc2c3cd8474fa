//! Formats a [`Combination`] as sentences, a table or CSV.

use super::{Combination, CombinedStep, HeldOutStep};
use crate::history::Goal;
use crate::sheet;
use crate::text::counted;

impl Combination {
    fn amount(&self, fixed: f64, cost: f64) -> [String; 2] {
        [((fixed * 10.0).round() / 10.0).to_string(), self.cost_unit.format(cost)]
    }

    /// Recommends the fewest steps that fix more bugs than the best single tool, or all steps if none do.
    pub fn summary(&self) -> String {
        let best = &self.best_single;
        let count =
            self.steps.iter().position(|step| step.fixed > best.fixed).map_or(self.steps.len(), |last| last + 1);
        let (tools, last) =
            (self.steps[..count].iter().map(|step| step.tool.as_str()).collect::<Vec<_>>(), &self.steps[count - 1]);
        let ([fixed, cost], [best_fixed, best_cost]) =
            (self.amount(last.fixed, last.cost), self.amount(best.fixed, best.cost));
        let mut text = format!(
            "Run {}: that fixes {fixed} of {} for {cost}. The best single tool, {}, fixes {best_fixed} for {best_cost}.",
            tools.join(", then "),
            counted(self.bugs, "bug"),
            best.tool
        );
        if let (Some(expected), Some(single)) = (self.held_out.get(count - 1), &self.held_out_best_single) {
            let ([fixed, cost], [best_fixed, best_cost]) =
                (self.amount(expected.fixed, expected.cost), self.amount(single.fixed, single.cost));
            text += &format!(
                " On the same number of new bugs, expect {fixed} for {cost}, against {best_fixed} for \
                 {best_cost} with a single tool."
            );
        }
        if let Some(last) = self.steps.last().filter(|_| count < self.steps.len()) {
            let [fixed, cost] = self.amount(last.fixed, last.cost);
            text += &format!(" All {} steps fix {fixed} for {cost}.", self.steps.len());
        }
        text
    }

    pub const COLUMNS: [&str; 6] =
        ["Step", "Tool", "Bugs fixed so far", "Cost so far", "Fixed, on new bugs", "Cost, on new bugs"];

    fn lines(&self) -> impl Iterator<Item = (String, &CombinedStep, Option<&HeldOutStep>)> {
        let steps = self
            .steps
            .iter()
            .enumerate()
            .map(|(index, step)| ((index + 1).to_string(), step, self.held_out.get(index)));
        steps.chain([("Best single".into(), &self.best_single, self.held_out_best_single.as_ref())])
    }

    /// A row for each step, and one for the best single tool.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let row = |(name, step, held_out): (String, &CombinedStep, Option<&HeldOutStep>)| {
            let expected = held_out.map(|step| self.amount(step.fixed, step.cost)).unwrap_or_default();
            [[name, step.tool.clone()], self.amount(step.fixed, step.cost), expected].concat()
        };
        self.lines().map(row).collect()
    }

    /// A caption that explains how the table was computed.
    pub fn method(&self) -> String {
        let success = if self.goal == Goal::Correct { "a patch is judged correct" } else { "a patch passes the tests" };
        format!(
            "Each step adds the tool that fixes the most remaining bugs for its cost. A bug goes on to the next tool until {success}. \
             For new bugs, {} is held out in turn, and the tools are chosen on the rest, so they may differ from those in the rows.",
            self.held_out_by
        )
    }

    pub fn to_csv(&self) -> String {
        let header: Vec<_> = ["step", "tool", "fixed", "cost", "held_out_fixed", "held_out_cost"]
            .into_iter()
            .chain(self.settings.names())
            .collect();
        let row = |(name, step, held_out): (String, &CombinedStep, Option<&HeldOutStep>)| {
            let expected =
                held_out.map(|step| [step.fixed, step.cost].map(|value| value.to_string())).unwrap_or_default();
            let own = [name, step.tool.clone(), step.fixed.to_string(), step.cost.to_string()];
            own.into_iter().chain(expected).chain(self.settings.values()).collect()
        };
        sheet::write(&header, self.lines().map(row))
    }
}
