//! From candidates to the best patches that pass the checks.

use super::cautions::cautions_between;
use super::check::Checker;
use super::ingredients::Hints;
use super::siblings::{Placement, with_siblings};
use super::{Candidate, Edit, Patch, Search, Suggestion, Weights};
use crate::java::Source;
use crate::java::typing::ProjectTypes;

/// `sources` are the request's faulty files.
pub(super) fn best(
    search: &Search,
    sources: &[Source],
    candidates: &[Candidate],
    weights: &Weights,
    top: usize,
) -> Vec<Suggestion> {
    let (request, evidence) = (search.request, search.evidence());
    let mut plans =
        Vec::from_iter(candidates.iter().map(|candidate| Placement::alone(candidate, candidate.logit(weights))));
    plans.sort_by(|a, b| b.logit.total_cmp(&a.logit));
    let highest = plans.first().map_or(0.0, |plan| plan.logit);
    let mut total: f64 = plans.iter().map(|plan| (plan.logit - highest).exp()).sum();
    for ((file, lines), source) in request.faulty.iter().zip(sources) {
        let joint = with_siblings(&plans, *file, source, lines);
        total += joint.iter().map(|plan| (plan.logit - highest).exp()).sum::<f64>();
        plans.extend(joint);
    }
    plans.sort_by(|a, b| b.logit.total_cmp(&a.logit));

    let projects =
        Vec::from_iter(sources.iter().map(|source| ProjectTypes::new(request.files, source, search.library)));
    let mut checkers =
        Vec::from_iter(sources.iter().zip(&projects).map(|(source, project)| Checker::new(source, project)));
    let checked = plans.iter().take(top.saturating_mul(5) + 100).filter_map(|plan| {
        let index = request.faulty.iter().position(|(file, _)| *file == plan.candidate.file)?;
        let places = plan.places();
        if !checkers[index].accepts(&places) {
            return None;
        }
        suggestion(plan.candidate, places, (plan.logit - highest).exp() / total, &sources[index], weights, &evidence)
    });
    checked.take(top).collect()
}

fn suggestion(
    candidate: &Candidate,
    places: Vec<Edit>,
    score: f64,
    source: &Source,
    weights: &Weights,
    evidence: &Hints,
) -> Option<Suggestion> {
    let edit = Edit::spanning(&places, source.text())?;
    let (mut before, mut after) = (Vec::new(), Vec::new());
    let lines_of = |edit: &Edit| source.span(edit.range.clone());
    for on_same_lines in places.chunk_by(|a, b| lines_of(a).to.line == lines_of(b).from.line) {
        let (old, new) = touched_lines(&Edit::spanning(on_same_lines, source.text())?, source);
        before.push(old);
        after.push(new);
    }
    let (before, after) = (before.join("\n"), after.join("\n"));
    let mut reasons = candidate.reasons(weights);
    if places.len() > 1 {
        reasons.insert(0, format!("the same change at {} places", places.len()));
    }
    Some(Suggestion {
        cautions: cautions_between(&before, &after, source.text(), evidence),
        patch: Patch {
            schema: candidate.schema,
            score,
            reasons,
            file: candidate.file,
            span: lines_of(&edit),
            edit,
            before,
            after,
        },
        schema: candidate.schema_name().into(),
        places,
    })
}

/// The whole lines that an edit touches, before and after.
fn touched_lines<'s>(edit: &Edit, source: &'s Source) -> (&'s str, String) {
    let (text, span) = (source.text(), source.span(edit.range.clone()));
    let (start, end) = (source.line_range(span.from.line).start, source.line_range(span.to.line).end);
    let after =
        [&text[start..edit.range.start], &edit.replacement, &text[edit.range.end..end.max(edit.range.end)]].concat();
    (text[start..end].trim_end(), after.trim_end().to_string())
}
