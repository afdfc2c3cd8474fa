//! Works out which edits must be undone together, from the names that they declare and use. When in doubt, it assumes a
//! dependency.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::edited_file::Edit;
use super::edited_file::EditedFile;
use super::pieces::{Piece, Version};
use crate::java::{Detail, Kind, Node, Parser, Role};

pub(super) struct Dependencies {
    /// For each edit, those that have to be undone with it.
    pub needs: Vec<BTreeSet<usize>>,
    /// For each edit, the types and members whose declarations it touches.
    pub declared: Vec<BTreeSet<String>>,
}

#[derive(Clone)]
struct Declaration {
    name: String,
    /// A key that is equal for two declarations that are interchangeable to their users.
    signature: String,
    /// The declaration's lines, without its body, counted from 0.
    lines: Range<usize>,
    /// The lines of its own file in which it is visible. `None` if it is also visible in other files.
    scope: Option<Range<usize>>,
}

fn lines_of(node: Node) -> Range<usize> {
    node.line() - 1..node.end_line()
}

fn declaration(node: Node) -> Option<Declaration> {
    let whole_file = Some(0..usize::MAX);
    if node.is(Kind::ImportDeclaration) {
        let name = node.tokens().filter(|token| token.is(Kind::Identifier)).last()?.text().into();
        return Some(Declaration { name, signature: node.text().into(), lines: lines_of(node), scope: whole_file });
    }
    let is_variable = matches!(
        node.kind(),
        Kind::VariableDeclarator | Kind::FormalParameter | Kind::CatchFormalParameter | Kind::EnhancedForStatement
    );
    let name = node
        .field(Role::Name)
        .filter(|_| is_variable || node.is_callable() || node.is_type_declaration() || node.is(Kind::EnumConstant))?;
    let holder = if node.is(Kind::VariableDeclarator) { node.parent()? } else { node };
    let method =
        node.ancestors().find(|outer| outer.is_callable()).filter(|_| is_variable && !holder.is_field_declaration());
    let parameters = node.field(Role::Parameters);
    let types: Vec<_> =
        parameters.into_iter().flat_map(Node::parts).map(|parameter| parameter.field_text(Role::Type)).collect();
    let (within, is_private) =
        (method.map_or("", |method| method.field_text(Role::Name)), holder.has_modifier("private"));
    let modifiers = (is_private, holder.has_modifier("public"), holder.has_modifier("static"));
    let end = if node.is(Kind::VariableDeclarator) { node } else { parameters.unwrap_or(name) };
    Some(Declaration {
        name: name.text().into(),
        signature: format!("{within} {modifiers:?} {} {} {types:?}", holder.field_text(Role::Type), name.text()),
        lines: name.line() - 1..end.end_line(),
        scope: method.map(lines_of).or(whole_file.filter(|_| is_private)),
    })
}

fn declarations(file: &EditedFile, version: &Version) -> Vec<Declaration> {
    let source = file.path.ends_with(".java").then(|| Parser::default().parse(&version.text, Detail::Everything).ok());
    source.flatten().map(|source| source.root().subtree().filter_map(declaration).collect()).unwrap_or_default()
}

fn overlap(first: &Range<usize>, second: &Range<usize>) -> bool {
    first.start.max(second.start) < first.end.min(second.end)
}

/// One side of all the edits: either the old code or the new code.
struct Side<'a> {
    files: &'a [EditedFile],
    edits: &'a [Edit],
    version: fn(&EditedFile) -> &Version,
    lines: fn(&Piece) -> &Range<usize>,
    /// The declarations in each file.
    declarations: Vec<Vec<Declaration>>,
}

impl Side<'_> {
    /// The line ranges of an edit on this side, without the pieces whose tokens are unchanged, as after re-indenting.
    fn changed_lines(&self, edit: usize) -> impl Iterator<Item = &Range<usize>> {
        let Edit { file, pieces } = &self.edits[edit];
        let EditedFile { old, new, .. } = &self.files[*file];
        pieces.iter().filter(|piece| !old.tokens(piece.old.clone()).eq(new.tokens(piece.new.clone()))).map(self.lines)
    }

    fn declared_by(&self, edit: usize) -> impl Iterator<Item = &Declaration> {
        let changed: Vec<_> = self.changed_lines(edit).collect();
        let in_file = self.declarations[self.edits[edit].file].iter();
        in_file.filter(move |declared| changed.iter().any(|lines| overlap(lines, &declared.lines)))
    }

    /// Pairs of an edit that uses a name and an edit that declares it, for declarations that the `other` side lacks.
    fn uses(&self, other: &Self) -> Vec<(usize, usize)> {
        let signatures: Vec<HashSet<_>> =
            other.declarations.iter().map(|all| all.iter().map(|declared| &declared.signature).collect()).collect();
        let mut declarers: HashMap<&str, Vec<(usize, &Declaration)>> = HashMap::new();
        for (edit, Edit { file, .. }) in self.edits.iter().enumerate() {
            for declared in self.declared_by(edit).filter(|declared| !signatures[*file].contains(&declared.signature)) {
                declarers.entry(&declared.name).or_default().push((edit, declared));
            }
        }
        let mut pairs = Vec::new();
        for (user, &Edit { file, .. }) in self.edits.iter().enumerate() {
            for lines in self.changed_lines(user) {
                let names: HashSet<_> = (self.version)(&self.files[file]).tokens(lines.clone()).collect();
                let reaches = |(declarer, declared): &&(usize, &Declaration)| {
                    declared
                        .scope
                        .as_ref()
                        .is_none_or(|scope| self.edits[*declarer].file == file && overlap(scope, lines))
                };
                let found = names.into_iter().filter_map(|name| declarers.get(name)).flatten().filter(reaches);
                pairs.extend(found.map(|(declarer, _)| (user, *declarer)));
            }
        }
        pairs
    }
}

impl Dependencies {
    pub fn among(files: &[EditedFile], edits: &[Edit]) -> Self {
        let side = |version: fn(&EditedFile) -> &Version, lines| {
            let declarations = files.iter().map(|file| declarations(file, version(file))).collect();
            Side { files, edits, version, lines, declarations }
        };
        let (old, new) =
            (side(|file| &file.old, |piece: &Piece| &piece.old), side(|file| &file.new, |piece: &Piece| &piece.new));
        let mut needs = vec![BTreeSet::new(); edits.len()];
        // Restored code needs the declarations that were removed with it.
        old.uses(&new).into_iter().for_each(|(user, declarer)| _ = needs[user].insert(declarer));
        // A new declaration can be removed only together with the new code that uses it.
        new.uses(&old).into_iter().for_each(|(user, declarer)| _ = needs[declarer].insert(user));
        let shared_names = |edit| {
            let both = old.declared_by(edit).chain(new.declared_by(edit));
            both.filter(|declared| declared.scope.is_none()).map(|declared| declared.name.clone()).collect()
        };
        Self { needs, declared: (0..edits.len()).map(shared_names).collect() }
    }
}
