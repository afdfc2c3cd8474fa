//! The entry point of the patch search: runs every schema on the faulty lines and collects the candidates.

use rustc_hash::{FxHashMap, FxHashSet};

use super::hints::Hints;
use super::ingredients::{Donors, Ingredients, related_sources};
use super::naturalness::Naturalness;
use super::relevance::{Context, file_expressions};
use super::schemas::Editor;
use super::site::Site;
use super::spots::{Spot, spots_on};
use super::{Candidate, Feature, schemas};
use crate::error::{Result, bail};
use crate::failure::Failure;
use crate::java::typing::ProjectTypes;
use crate::java::{Detail, Library, Parser, Source, SourceFile};

/// The most faulty lines that one search takes.
pub const MOST_LINES: usize = 50;

/// A bug to find patches for. Only `files` and `faulty` are required; the other fields may be empty.
#[derive(Clone, Copy, Default)]
pub struct PatchSearch<'a> {
    /// The faulty files, plus any others that declare types, have code to copy, or hold the failing tests.
    pub files: &'a [SourceFile],
    /// Indices into `files`, each with its sorted faulty lines.
    pub faulty: &'a [(usize, Vec<usize>)],
    /// The bug report.
    pub report: &'a str,
    /// The error class of each failing test.
    pub errors: &'a [String],
    pub failures: &'a [Failure],
    /// Describes the types that no file declares.
    pub library: Option<&'a dyn Library>,
}

impl<'a> PatchSearch<'a> {
    /// Everything that the schemas propose, unranked and unchecked.
    pub fn candidates(&self) -> Result<Vec<Candidate>> {
        Ok(self.candidates_in(&self.sources()?))
    }

    pub(super) fn hints(&self) -> Hints<'a> {
        Hints::new(self.files, self.failures, self.errors, self.report)
    }

    /// The faulty files, parsed.
    pub(super) fn sources(&self) -> Result<Vec<Source>> {
        let Self { files, faulty, report, .. } = self;
        if faulty.iter().map(|(_, lines)| lines.len()).sum::<usize>() > MOST_LINES {
            bail!(
                "too many faulty lines: a patch search takes at most {MOST_LINES}. Pick the lines most likely to hold the bug."
            );
        }
        crate::limits::TEXT.check(report.len() as u64)?;
        let parse = |file: &SourceFile| {
            Parser::default().parse(&file.text, Detail::Everything).map_err(|error| error.within(&file.name))
        };
        faulty.iter().map(|(file, _)| parse(&files[*file])).collect()
    }

    pub(super) fn candidates_in(&self, sources: &[Source]) -> Vec<Candidate> {
        let (files, hints, mut candidates) = (self.files, self.hints(), Vec::new());
        for ((file, lines), source) in self.faulty.iter().zip(sources) {
            let (project, expressions) = (ProjectTypes::new(files, source, self.library), file_expressions(source));
            let related = related_sources(files, source, lines);
            let naturalness = Naturalness::new(source, lines, &related, hints.report);
            let sites: Vec<_> =
                spots_on(source, lines).into_iter().map(|spot| Site::new(&project, spot, lines)).collect();
            let donors = Donors::new([source].into_iter().chain(&related));
            // A statement and the gap before it have the same scope and the same names around them.
            let mut known: FxHashMap<u32, Ingredients> = FxHashMap::default();
            for site in &sites {
                let context = Context::new(site, &hints, &expressions);
                let ingredients = known.entry(site.statement.id()).or_insert_with(|| match site.spot {
                    Spot::Header(_) => Ingredients::default(),
                    _ => Ingredients::at(site, &context, &hints, &donors),
                });
                let editor = Editor::new(*file, site, &context, &hints, ingredients, &naturalness);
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

/// Sets the features that count similar candidates. The more candidates of one kind there are, the less likely each is.
fn count_crowds(candidates: &mut [Candidate]) {
    let kind =
        |candidate: &Candidate| (candidate.schema, candidate.step, candidate.tags.of_new_code(), candidate.is_doubtful);
    let (mut of_kind, mut of_move) = (FxHashMap::<_, f32>::default(), FxHashMap::<_, f32>::default());
    for candidate in &*candidates {
        *of_kind.entry(kind(candidate)).or_default() += 1.0;
        *of_move.entry((candidate.schema, candidate.step)).or_default() += 1.0;
    }
    for candidate in candidates {
        candidate.features[Feature::Crowd as usize] = of_kind[&kind(candidate)].ln();
        candidate.features[Feature::MoveCrowd as usize] = of_move[&(candidate.schema, candidate.step)].ln();
    }
}
