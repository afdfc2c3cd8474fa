//! Repeats one edit at several places of a file, following Hercules (Saha, Saha and Prasad, ICSE 2019). A twin is a
//! line that has the same text as a faulty line, but is not marked as faulty.

use rustc_hash::FxHashMap;

use super::moves::Family;
use super::{Candidate, Edit};
use crate::java::{Source, tokens};

// These constants were chosen in advance, and not fitted to data.
/// The bonus, in log-odds, for a patch that makes the same change on several faulty lines.
const BONUS_IF_MARKED: f64 = 1.5;
/// The penalty, in log-odds, for a patch that also changes twins.
const COST_IF_UNMARKED: f64 = 2.0;
const MOST_TWINS: usize = 4;
const MOST_TWINNED_PATCHES: usize = 100;
/// The fewest tokens that a twin must have. Shorter lines are often equal by chance.
const SHORTEST_TWIN: usize = 6;

/// A candidate, with any further places where the same edit is applied.
pub(super) struct Placement<'c> {
    pub candidate: &'c Candidate,
    pub logit: f64,
    further: Vec<Edit>,
}

impl<'c> Placement<'c> {
    pub fn alone(candidate: &'c Candidate, logit: f64) -> Self {
        Self { candidate, logit, further: Vec::new() }
    }

    /// All the edits, in file order.
    pub fn places(&self) -> Vec<Edit> {
        let mut places = [std::slice::from_ref(&self.candidate.edit), &self.further].concat();
        places.sort_by_key(|edit| edit.range.start);
        places
    }
}

/// Derives placements that edit several places of `file` from the single-place ones in `singles`, which are sorted best
/// first.
pub(super) fn with_siblings<'c>(
    singles: &[Placement<'c>],
    file: usize,
    source: &Source,
    faulty: &[usize],
) -> Vec<Placement<'c>> {
    let own: Vec<_> = singles.iter().filter(|plan| plan.candidate.file == file && plan.further.is_empty()).collect();
    let mut plans = if faulty.len() > 1 { on_faulty_lines(&own, source) } else { Vec::new() };
    let mut twins_of = FxHashMap::default();
    for plan in own.into_iter().take(MOST_TWINNED_PATCHES) {
        let Edit { range, replacement } = &plan.candidate.edit;
        let span = source.span(range.clone());
        let line = span.from.line;
        let twins = twins_of.entry(line).or_insert_with(|| twins(source, line, faulty));
        let is_within_line =
            span.to.line == line && !replacement.contains(['\n', '\r']) && range.start >= code_start(source, line);
        if is_within_line && !twins.is_empty() {
            let offset = range.start - code_start(source, line);
            let at = |&twin: &usize| code_start(source, twin) + offset;
            let further = twins
                .iter()
                .map(at)
                .map(|start| Edit { range: start..start + range.len(), replacement: replacement.clone() });
            plans.push(Placement {
                further: further.collect(),
                ..Placement::alone(plan.candidate, plan.logit - COST_IF_UNMARKED)
            });
        }
    }
    plans
}

/// Joins the candidates that make the same change in different statements.
fn on_faulty_lines<'c>(singles: &[&Placement<'c>], source: &Source) -> Vec<Placement<'c>> {
    let (mut plans, mut numbers): (Vec<Placement>, _) = (Vec::new(), FxHashMap::default());
    for single in singles {
        let Candidate { edit, step, .. } = single.candidate;
        let is_new_statement = matches!(step.family(), Family::Guard | Family::Statement);
        let change =
            (*step, source.text()[edit.range.clone()].trim(), crate::words::without_whitespace(&edit.replacement));
        let number = *numbers.entry(change).or_insert(plans.len());
        let Some(plan) = plans.get_mut(number) else {
            plans.push(Placement::alone(single.candidate, single.logit + BONUS_IF_MARKED));
            continue;
        };
        // The gaps before and after one line must not count as two places.
        let least_distance = if is_new_statement { 4 } else { 1 };
        let line = |edit: &Edit| source.span(edit.range.clone()).from.line;
        let is_apart = |other: &Edit| {
            line(other).abs_diff(line(edit)) >= least_distance
                && (other.range.end <= edit.range.start || edit.range.end <= other.range.start)
        };
        if is_apart(&plan.candidate.edit) && plan.further.iter().all(is_apart) {
            plan.further.push(edit.clone());
        }
    }
    plans.retain(|plan| !plan.further.is_empty());
    plans
}

fn code_start(source: &Source, line: usize) -> usize {
    let text = source.line_text(line);
    source.line_range(line).start + text.len() - text.trim_start().len()
}

/// The unmarked lines with the same code as `line`. Empty if the line is short, or if it has so many twins that it is
/// an idiom.
fn twins(source: &Source, line: usize, faulty: &[usize]) -> Vec<usize> {
    let code = source.line_text(line).trim_start();
    let is_twin =
        |other: &usize| source.line_text(*other).trim_start() == code && !faulty.contains(other) && *other != line;
    let is_code = |other: &usize| source.nodes_on(*other).any(|node| node.is_token());
    let twins: Vec<_> = (1..=source.line_count()).filter(is_twin).filter(is_code).take(MOST_TWINS + 1).collect();
    if twins.len() > MOST_TWINS || tokens(code).count() < SHORTEST_TWIN { Vec::new() } else { twins }
}
