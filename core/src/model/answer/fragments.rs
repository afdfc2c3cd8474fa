//! Reads loose lines: code in an answer that is neither a diff nor a complete declaration. The lines may quote old
//! code, replace code that was just quoted, replace similar lines, or be an insertion.

use super::alignment::{Aligner, Alignment};
use super::code::{likeness, line_start, located_tokens};
use super::layout;
use super::markdown::Block;
use super::omissions::{LoneComment, parts_of};
use super::prose::Prose;
use super::sources::{FileRange, Sources};
use super::suggestion::{Collected, FileEdit, Form, NoChange};
use crate::java::{Role, is_comment, tokens, tokens_and_comments};
use crate::model::declarations::name_of;

const MOST_VARIANTS: usize = 4;
const LEAST_SCORE: f64 = 0.5;
/// A variant is kept if it scores at least this share of the best one's score.
const CLOSE_SECOND: f64 = 0.75;
/// How much a matching statement counts outside the suspicious methods, within one, and on a suspicious line.
const WEIGHTS: [f64; 3] = [0.75, 1.0, 1.2];
/// The first words of comments that only label code, by saying where it goes or which version it is.
const LABELS: &str = "in|inside|at|around|line|lines|before|after|old|new|original|buggy|wrong|current|fixed|fix|correct|from|to|\
    replace|with|change|instead|was|now|should";

/// One interpretation of the lines: a score from 0 to about 2, and the edits.
type Variant = (f64, Vec<FileEdit>);

/// Adds the interpretations of `lines` to `collected`. `quote` is the location of old code that the answer has just
/// quoted. If `lines` quote old code themselves, their location is returned.
pub(super) fn read(
    lines: &str,
    quote: Option<FileRange>,
    block: &Block,
    sources: &Sources,
    collected: &mut Collected,
) -> Option<FileRange> {
    let files = sources.files_for(block, None);
    let (own_quote, lines) = split_at_new_version(lines, &files, sources);
    let replaces = own_quote.is_some() || block.lead_in.replaces();
    let in_sentence =
        || block.spans().filter(|span| tokens(span).count() > 2).find_map(|span| place_of(span, &files, sources));
    let quote = own_quote.or(quote).or_else(in_sentence);
    let fragment = Fragment { code: without_label(lines, sources, &files), block, sources };

    let is_new = block.lead_in.adds() || (replaces && quote.is_some());
    let quoted = place_of(fragment.code, &files, sources);
    if quoted.is_some() && !is_new || is_in_tests(fragment.code, sources) {
        collected.note(NoChange::SameAsBefore);
        return quoted;
    }
    let mut variants = Vec::new();
    for (alignment, file, only_adds) in fragment.alignments(&files) {
        let Some(variant) = fragment.aligned(&alignment, file, only_adds, quote.as_ref()) else { continue };
        // A quote with omissions has no exact match, so it shows up here as an alignment that changes nothing.
        if variant.1.is_empty() && variants.is_empty() && !is_new {
            collected.note(NoChange::SameAsBefore);
            return Some((file, alignment.span()?));
        }
        variants.push(variant);
    }
    variants.extend(quote.iter().filter_map(|quote| fragment.in_place_of(quote, replaces)));
    variants.extend(fragment.insertions(quote.as_ref()));
    variants.retain(|(_, edits)| !edits.is_empty());
    variants.sort_by(|a, b| b.0.total_cmp(&a.0));
    let least = variants.first().map_or(0.0, |best| (best.0 * CLOSE_SECOND).min(LEAST_SCORE));
    let variants: Vec<_> = variants
        .into_iter()
        .filter(|variant| variant.0 >= least)
        .take(MOST_VARIANTS)
        .map(|variant| variant.1)
        .collect();
    match variants.is_empty() {
        true => collected.note(NoChange::NoPlace),
        false => collected.suggestions.push(block.suggestion(Form::LooseLines, variants)),
    }
    quoted
}

/// The most suspicious place that has exactly this code.
fn place_of(code: &str, files: &[usize], sources: &Sources) -> Option<FileRange> {
    sources.places_of(code, files).into_iter().next()
}

/// Whether the code is quoted from a test file.
fn is_in_tests(code: &str, sources: &Sources) -> bool {
    let mut tests = sources.files_with(&tokens(code).take(30).collect::<Vec<_>>());
    tests.retain(|&file| !sources.is_main(file));
    tokens(code).count() > 5 && !sources.places_of(code, &tests).is_empty()
}

/// Splits lines that show the old code and then the new. Returns the old code's location and the new code, or `None`
/// and all of `code` if there is no such split.
fn split_at_new_version<'a>(code: &'a str, files: &[usize], sources: &Sources) -> (Option<FileRange>, &'a str) {
    const MOST_SPLITS: usize = 8;
    let all = located_tokens(code);
    let gaps = all.windows(2).map(|pair| (&code[pair[0].end()..pair[1].start], pair[1].start));
    let has_label = |gap: &str| gap.lines().any(|line| Prose::of(line).starts_with(LABELS));
    let is_break = |(gap, _): &(&str, usize)| gap.contains('\n') && (has_label(gap) || gap.contains("\n\n"));
    let says_old = |old: &str| {
        tokens_and_comments(old).any(|token| {
            is_comment(token)
                && Prose::of(token).says("before|old|original|buggy|wrong|current|from|replace|change|instead|was")
        })
    };
    for (_, start) in gaps.filter(is_break).take(MOST_SPLITS) {
        let (old, new) = code.split_at(line_start(code, start));
        if (says_old(old) || likeness(old, new) > 0.75)
            && let Some(place) = place_of(old, files, sources)
        {
            return (Some(place), new);
        }
    }
    (None, code)
}

/// Strips leading blank lines, and leading comments that are labels or that the file already has.
fn without_label<'a>(mut code: &'a str, sources: &Sources, files: &[usize]) -> &'a str {
    while let Some((first, rest)) = code.split_once('\n') {
        let is_known = || files.iter().any(|&file| sources.text(file).contains(first.trim()));
        if !(first.trim().is_empty()
            || first.trim_start().starts_with("//") && (Prose::of(first).starts_with(LABELS) || is_known()))
        {
            break;
        }
        code = rest;
    }
    code
}

struct Fragment<'a> {
    code: &'a str,
    block: &'a Block,
    sources: &'a Sources<'a>,
}

impl Fragment<'_> {
    /// The good alignments at separate places, the best first. Each comes with its file, and whether it keeps all
    /// old statements.
    fn alignments(&self, files: &[usize]) -> Vec<(Alignment, usize, bool)> {
        let mut all = Vec::new();
        for &file in files {
            let (text, weight) = (self.sources.text(file), &|offset| WEIGHTS[self.sources.suspicion(file, offset)]);
            let parts = &parts_of(self.code, text);
            for only_adds in [false, true].into_iter().filter(|only_adds| !only_adds || self.block.lead_in.adds()) {
                let mut taken: Vec<std::ops::Range<usize>> = Vec::new();
                for alignment in (Aligner { old: (text, 0..text.len()), parts, only_adds, weight }).alignments(false) {
                    let Some(span) = alignment.span().filter(|_| alignment.score >= LEAST_SCORE) else { continue };
                    if taken.iter().all(|other| span.end <= other.start || other.end <= span.start) {
                        taken.push(span);
                        all.push((alignment, file, only_adds));
                    }
                }
            }
        }
        all.sort_by(|a, b| b.0.score.total_cmp(&a.0.score));
        let least = all.first().map_or(0.0, |best| best.0.score * CLOSE_SECOND);
        all.retain(|(alignment, _, only_adds)| alignment.score >= least || *only_adds);
        all.truncate(MOST_VARIANTS);
        all
    }

    fn aligned(
        &self,
        alignment: &Alignment,
        file: usize,
        only_adds: bool,
        quote: Option<&FileRange>,
    ) -> Option<Variant> {
        let (text, span) = (self.sources.text(file), alignment.span()?);
        let meaning = LoneComment::meanings_in(self.code, text)[0];
        let placed = alignment.placed(&parts_of(self.code, text))?;
        let edits = placed.into_iter().filter_map(|(range, part)| layout::replacement(text, range, part, meaning));
        let of_quote =
            quote.filter(|(quoted, range)| *quoted == file && range.start < span.end && span.start < range.end);
        // If the lines repeat the code around a quote, prefer replacing all that code to replacing only the quote.
        let takes_in_quote = of_quote.is_some_and(|(_, range)| span.start <= range.start && range.end <= span.end);
        let bonuses = [(of_quote.is_some(), 0.2), (takes_in_quote, 0.6), (only_adds, 0.7)];
        let bonus: f64 = bonuses.iter().filter(|bonus| bonus.0).map(|bonus| bonus.1).sum();
        Some((alignment.score / (1.0 + alignment.score) + 0.2 + bonus, edits.map(|edit| (file, edit)).collect()))
    }

    /// The variant in which the lines replace the quoted code. `is_said` is whether the prose says that they do.
    fn in_place_of(&self, (file, range): &FileRange, is_said: bool) -> Option<Variant> {
        let text = self.sources.text(*file);
        let likeness = likeness(&text[range.clone()], self.code);
        let meanings = LoneComment::meanings_in(self.code, text);
        let edit =
            meanings.into_iter().find_map(|meaning| layout::replacement(text, range.clone(), self.code, meaning))?;
        let is_called_the_fix = self.block.prose_rating > 0 && !self.block.lead_in.adds();
        let merit = if is_said { 1.25 } else { likeness + 0.3 * f64::from(is_called_the_fix) };
        (merit >= 0.4).then(|| (merit, vec![(*file, edit)]))
    }

    /// The variants that insert the lines: beside the quote, at the start of the intended method, or above its
    /// suspicious line.
    fn insertions(&self, quote: Option<&FileRange>) -> Vec<Variant> {
        let Self { code, block, sources } = *self;
        let is_guard =
            tokens(code).next() == Some("if") && tokens(code).any(|word| ["return", "throw"].contains(&word));
        if !block.lead_in.adds() && !is_guard {
            return Vec::new();
        }
        let merit = |words: &str| match (block.lead_in.adds(), block.lead_in.says(words)) {
            (true, true) => 1.1,
            (true, false) => 0.5,
            (false, _) => 0.4,
        };
        let mut variants = Vec::new();
        if let Some((file, range)) = quote {
            let text = sources.text(*file);
            variants
                .push((merit("before|above") + 0.05, vec![(*file, layout::insertion_above(text, range.start, code))]));
            variants.push((merit("after|below") + 0.04, vec![(*file, layout::insertion_below(text, range.end, code))]));
        }
        let is_named = |piece: &&crate::model::focus::SuspectMember| {
            tokens(&block.introduction.replace('\'', " ")).any(|word| word == name_of(piece.node))
        };
        if let Some(piece) = sources.pieces.iter().find(is_named).or(sources.pieces.first()) {
            let (text, source) = (sources.text(piece.file), piece.node.source());
            let at_start =
                piece.node.field(Role::Body).map(|body| layout::insertion_below(text, body.range().start, code));
            let marked =
                source.nodes_on(piece.lines[0]).find_map(|node| node.statement()).filter(|node| *node != piece.node);
            let above = marked.map(|statement| layout::insertion_above(text, statement.range().start, code));
            variants.extend(above.map(|edit| (merit("before|above"), vec![(piece.file, edit)])));
            variants.extend(at_start.map(|edit| (merit("start|top|beginning|first"), vec![(piece.file, edit)])));
        }
        variants
    }
}
