//! From faulty lines to everything that the schemas propose.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ingredients::{Donors, Ingredients, related_sources};
use super::moves::{Clue, place_of};
use super::naturalness::Naturalness;
use super::ranking::best;
use super::relevance::{Context, file_expressions};
use super::schemas::Editor;
use super::site::Site;
use super::spots::{Spot, spots_on};
use super::{Candidate, Feature, Patch, Request, Search, Suggestion, Weights, schemas};
use crate::error::{Result, bail};
use crate::java::typing::ProjectTypes;
use crate::java::{Detail, Parser, Source, SourceFile};

/// The most faulty lines that one search takes.
pub const MOST_LINES: usize = 50;
const MOST_PATCHES: usize = 5_000;

/// The best patches, best first.
pub fn suggest(request: &Request, top: usize) -> Result<Vec<Patch>> {
    Ok(patches(Search::new(request).suggestions(top)?))
}

/// Everything that the schemas propose, unranked.
pub fn candidates(request: &Request) -> Result<Vec<Candidate>> {
    Search::new(request).candidates()
}

/// The best candidates that are legal, change something and differ from each other.
pub fn ranked(request: &Request, candidates: &[Candidate], weights: &Weights, top: usize) -> Result<Vec<Patch>> {
    Ok(patches(Search::new(request).ranked(candidates, weights, top)?))
}

fn patches(suggestions: Vec<Suggestion>) -> Vec<Patch> {
    suggestions.into_iter().map(|suggestion| suggestion.patch).collect()
}

impl Search<'_> {
    /// Like [`suggest`].
    pub fn suggestions(&self, top: usize) -> Result<Vec<Suggestion>> {
        if top > MOST_PATCHES {
            bail!("at most {MOST_PATCHES} patches can be listed, not {top}.");
        }
        let sources = self.sources()?;
        Ok(best(self, &sources, &self.candidates_in(&sources), Weights::shipped(), top))
    }

    /// Like [`candidates`].
    pub fn candidates(&self) -> Result<Vec<Candidate>> {
        Ok(self.candidates_in(&self.sources()?))
    }

    /// Like [`ranked`].
    pub fn ranked(&self, candidates: &[Candidate], weights: &Weights, top: usize) -> Result<Vec<Suggestion>> {
        Ok(best(self, &self.sources()?, candidates, weights, top))
    }

    /// The faulty files, parsed.
    fn sources(&self) -> Result<Vec<Source>> {
        let Request { files, faulty, report, .. } = self.request;
        if faulty.iter().map(|(_, lines)| lines.len()).sum::<usize>() > MOST_LINES {
            bail!(
                "patches are searched for at most {MOST_LINES} faulty lines. A patch changes few places, so pick the likeliest."
            );
        }
        crate::limits::TEXT.check(report.len() as u64)?;
        let parse = |file: &SourceFile| {
            Parser::default().parse(&file.text, Detail::Everything).map_err(|error| error.within(&file.name))
        };
        faulty.iter().map(|(file, _)| parse(&files[*file])).collect()
    }

    fn candidates_in(&self, sources: &[Source]) -> Vec<Candidate> {
        let (files, evidence, mut candidates) = (self.request.files, self.evidence(), Vec::new());
        for ((file, lines), source) in self.request.faulty.iter().zip(sources) {
            let (project, expressions) = (ProjectTypes::new(files, source, self.library), file_expressions(source));
            let related = related_sources(files, source, lines);
            let naturalness = Naturalness::new(source, lines, &related, evidence.report);
            let sites =
                Vec::from_iter(spots_on(source, lines).into_iter().map(|spot| Site::new(&project, spot, lines)));
            let donors = Donors::new([source].into_iter().chain(&related));
            // A statement and the gap before it have the same scope and the same names around them.
            let mut known: FxHashMap<u32, Ingredients> = FxHashMap::default();
            for site in &sites {
                let context = Context::new(site, &evidence, &expressions);
                let ingredients = known.entry(site.statement.id()).or_insert_with(|| match site.spot {
                    Spot::Header(_) => Ingredients::default(),
                    _ => Ingredients::at(site, &context, &evidence, &donors),
                });
                let editor = Editor::new(*file, site, &context, &evidence, ingredients, &naturalness);
                candidates.extend(schemas::run(editor));
            }
        }
        let mut seen = FxHashSet::default();
        candidates.retain(|candidate| {
            seen.insert((candidate.file, candidate.edit.range.clone(), candidate.edit.replacement.clone()))
        });
        count_crowds(&mut candidates);
        candidates
    }
}

/// The more candidates of a kind, the less belief is left for each.
fn count_crowds(candidates: &mut [Candidate]) {
    let kind =
        |candidate: &Candidate| (candidate.origin, candidate.step, candidate.tags.of_new_code(), candidate.is_doubtful);
    let (mut of_kind, mut of_move) = (FxHashMap::<_, f32>::default(), FxHashMap::<_, f32>::default());
    for candidate in &*candidates {
        *of_kind.entry(kind(candidate)).or_default() += 1.0;
        *of_move.entry((candidate.origin, candidate.step)).or_default() += 1.0;
    }
    for candidate in candidates {
        candidate.features[Feature::Crowd as usize] = of_kind[&kind(candidate)].ln();
        candidate.features[place_of(Clue::MoveCrowd)] = of_move[&(candidate.origin, candidate.step)].ln();
    }
}
