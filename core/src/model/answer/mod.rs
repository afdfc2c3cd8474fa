//! Reads an answer as models really write them. It can only ever change the main sources of the question.

mod blocks;
mod code;
mod draft;
mod hunks;
mod members;
mod merge;
mod places;

use std::collections::BTreeMap;

use blocks::Block;
pub use blocks::after_reasoning;
use draft::Draft;
use members::{MemberForm, WrittenMember, members};

use super::Question;
use super::focus::{Focus, Piece};
use crate::change::Change;
use crate::error::{Error, Result, bail};
use crate::java::{Detail, Parser, Source, SourceFile};
use crate::limits;
use crate::text::file_name;

/// Only an answer that repeats itself without end has more.
const MOST_BLOCKS: usize = 40;
const MOST_MEMBERS: usize = 2_000;

struct Reader<'a> {
    question: &'a Question<'a>,
    pieces: Vec<Piece<'a>>,
    draft: Draft<'a>,
    /// Why some code of the answer is no change.
    doubt: Option<&'static str>,
}

pub(super) fn read(question: &Question, answer: &str, bytes_of: &dyn Fn(&str) -> Option<Vec<u8>>) -> Result<Change> {
    limits::ANSWER.check(answer.len() as u64)?;
    let Some(answer) = blocks::after_reasoning(answer) else {
        bail!("the answer is cut off before its reasoning ends")
    };
    let mut blocks = blocks::blocks(answer);
    blocks.truncate(MOST_BLOCKS);
    if blocks.is_empty() {
        bail!("the answer holds no Java code");
    }
    let focus = Focus::of(question)?;
    let (all, chosen) =
        (Vec::from_iter(&blocks), Vec::from_iter(blocks.iter().filter(|block| !block.is_alternative())));
    draft_of(&chosen, question, &focus).or_else(|_| draft_of(&all, question, &focus))?.into_change(bytes_of)
}

fn draft_of<'a>(blocks: &[&Block], question: &'a Question, focus: &'a Focus) -> Result<Draft<'a>> {
    let mut reader = Reader { question, pieces: focus.pieces(), draft: Draft::new(question.files), doubt: None };
    let (diffs, code): (Vec<_>, Vec<_>) = blocks.iter().partition(|block| blocks::is_diff(&block.code));
    reader.read_members(&code, focus)?;
    // Beside a whole method, a diff or a few lines may be another change, or only explain that one.
    let has_members = !reader.draft.is_empty();
    reader.draft.settle();
    match reader.read_diffs(&diffs) {
        Err(misfit) if !has_members => return Err(misfit),
        _ => reader.draft.settle(),
    }
    reader.read_fragments(&code);
    if reader.draft.is_empty() {
        return Err(Error::new(reader.doubt.unwrap_or("the answer's code is the same as before")));
    }
    Ok(reader.draft)
}

impl Reader<'_> {
    fn is_suspicious(&self, file: usize, offset: usize) -> bool {
        self.pieces.iter().any(|piece| piece.file == file && piece.node.range().contains(&offset))
    }

    fn is_main(&self, file: usize) -> bool {
        self.pieces.iter().any(|piece| piece.file == file) || !self.question.files[file].is_test()
    }

    fn suspicious_files(&self) -> Vec<usize> {
        Vec::from_iter(std::collections::BTreeSet::from_iter(self.pieces.iter().map(|piece| piece.file)))
    }

    fn files_called(&self, name: &str) -> Vec<usize> {
        let shared_parts =
            |file: &SourceFile| file.name.rsplit('/').zip(name.rsplit('/')).take_while(|(a, b)| a == b).count();
        let files = self.question.files;
        let most = files.iter().map(shared_parts).max().filter(|&most| most > 0);
        let mut named = Vec::from_iter((0..files.len()).filter(|&file| Some(shared_parts(&files[file])) == most));
        let suspicious = self.suspicious_files();
        if named.iter().any(|file| suspicious.contains(file)) {
            named.retain(|file| suspicious.contains(file));
        }
        named
    }

    /// The main sources that a name stands for. With none, or one that the project lacks, the suspicious ones.
    fn files_meant(&self, name: Option<&str>) -> Vec<usize> {
        let mut named = self.files_called(name.unwrap_or_default());
        named.retain(|&file| self.is_main(file));
        if named.is_empty() { self.suspicious_files() } else { named }
    }

    fn is_outside_main(&self, name: &str) -> bool {
        let named = self.files_called(name);
        let is_test = if named.is_empty() {
            file_name(name).ends_with("Test.java")
        } else {
            !named.iter().any(|&file| self.is_main(file))
        };
        is_test || !name.ends_with(".java")
    }

    /// The files in which a member's namesake is looked for. Prose may name a file for any reason, so it only adds one.
    fn homes_of(&self, member: &WrittenMember, block: &Block) -> Vec<usize> {
        let of_class = member.owners.first().map(|class| format!("{class}.java"));
        match of_class {
            _ if ["@Test", "@org.junit"].iter().any(|mark| member.text.contains(mark)) => Vec::new(),
            Some(name) if self.is_outside_main(&name) => Vec::new(),
            Some(name) => self.files_meant(Some(&name)),
            None => [self.files_meant(block.file.as_deref()), self.suspicious_files()].concat(),
        }
    }

    fn read_members(&mut self, blocks: &[&Block], focus: &Focus) -> Result<()> {
        let all = Vec::from_iter(blocks.iter().map(|block| members(&block.code)));
        if all.iter().map(Vec::len).sum::<usize>() > MOST_MEMBERS {
            bail!("the answer has over {MOST_MEMBERS} declarations");
        }
        let mut parsed: BTreeMap<usize, Source> = BTreeMap::new();
        let mut new: Vec<&WrittenMember> = Vec::new();
        for (block, siblings) in blocks.iter().zip(&all) {
            for member in siblings.iter().filter(|member| member.kind != MemberForm::Other) {
                let homes = self.homes_of(member, block);
                for &file in homes.iter().filter(|file| !focus.sources.contains_key(file)) {
                    if let std::collections::btree_map::Entry::Vacant(place) = parsed.entry(file) {
                        place.insert(Parser::default().parse(&self.question.files[file].text, Detail::Everything)?);
                    }
                }
                let sources = Vec::from_iter(
                    homes.iter().map(|file| (*file, focus.sources.get(file).unwrap_or_else(|| &parsed[file]))),
                );
                if self.read_member(member, siblings, &sources)? {
                    new.push(member);
                }
            }
        }
        // A new class brings its own members along.
        let classes =
            Vec::from_iter(new.iter().filter(|member| member.kind == MemberForm::Class).map(|class| class.name));
        new.retain(|member| !member.owners.iter().any(|owner| classes.contains(owner)));
        for (&file, source) in focus.sources.iter().chain(&parsed) {
            self.add_needed(file, source, new.clone());
        }
        Ok(())
    }

    /// Returns whether the project has nothing of its kind and name.
    fn read_member(
        &mut self,
        member: &WrittenMember,
        siblings: &[WrittenMember],
        sources: &[(usize, &Source)],
    ) -> Result<bool> {
        match member.kind {
            _ if sources.is_empty() => {
                self.doubt = self.doubt.or(Some("the answer changes only tests, which must stay as they are"))
            }
            MemberForm::Import => return Ok(member.is_whole),
            MemberForm::Class => {
                let own = siblings.iter().filter(|other| {
                    other.owners.last() == Some(&member.name) && matches!(other.kind, MemberForm::Method(_))
                });
                let is_wrapper = own.into_iter().any(|method| {
                    self.namesake(method, siblings, sources)
                        .is_some_and(|(file, node)| self.is_suspicious(file, node.range().start))
                });
                let is_known = self.question.files.iter().any(|file| file.declares(member.name));
                return Ok(member.is_whole && !is_wrapper && !is_known);
            }
            _ if !member.is_whole => {
                self.doubt = Some("the answer is cut off within its code, or its braces do not match")
            }
            _ => match self.namesake(member, siblings, sources) {
                Some((file, old)) => self.replace_member(member, file, old)?,
                None => {
                    self.doubt = self.doubt.or(Some("the answer changes none of the methods that were shown"));
                    return Ok(true);
                }
            },
        }
        Ok(false)
    }

    fn read_diffs(&mut self, blocks: &[&Block]) -> Result<()> {
        for block in blocks {
            for hunk in hunks::hunks(block).iter().take(MOST_BLOCKS) {
                if hunk.file != block.file && hunk.file.as_deref().is_some_and(|name| self.is_outside_main(name)) {
                    self.doubt = Some("the answer changes only tests or other files than the main sources");
                } else {
                    self.apply_hunk(hunk)?;
                }
            }
        }
        Ok(())
    }

    /// Loose lines replace the ones that were quoted just before them. If the answer changes nothing else, they may
    /// also replace those that are most like them.
    fn read_fragments(&mut self, blocks: &[&Block]) {
        let is_declaration = |member: &WrittenMember| {
            matches!(member.kind, MemberForm::Method(_) | MemberForm::Class) && member.text.lines().count() > 1
        };
        let (may_guess, mut quoted) = (self.draft.is_empty(), None);
        for block in blocks {
            if members(&block.code).iter().any(is_declaration) {
                quoted = None;
            } else if let Some(place) = self.quoted_in(block) {
                quoted = Some(place);
            } else if let Some((file, range)) =
                quoted.take().or_else(|| if may_guess { self.place_of(block) } else { None })
            {
                self.draft.replace(file, range, block.code.trim_matches('\n'));
            } else {
                self.doubt = self.doubt.or(Some("the answer does not show where its lines go"));
            }
        }
    }
}
