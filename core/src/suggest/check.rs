//! Rejects patches that do not parse, would not compile, do nothing, or duplicate an earlier patch.

use std::collections::HashSet;
use std::ops::Range;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh64::xxh64;

use super::Edit;
use super::canonical::canonical;
use super::pointless_code::count_pointless_code;
use crate::java::legality::{Field, compile_errors};
use crate::java::typing::{MemberKind, ProjectTypes, Scope};
use crate::java::{Detail, Kind, Node, Parser, Source, declared_by, tokens};

/// The patches accepted so far for one file. Each is stored as the start offset and the code hash of every member that
/// it changes.
pub(super) type SeenCode = HashSet<Vec<(usize, u64)>>;

/// Checks the patches for one file. For speed, it parses only the class member that an edit is in.
pub(super) struct Checker<'a> {
    source: &'a Source,
    project: &'a ProjectTypes<'a>,
    parser: Parser,
    members: FxHashMap<Range<usize>, LoneMember>,
}

/// An unpatched class member, parsed on its own inside a dummy class.
struct LoneMember {
    opening: &'static str,
    original: Source,
    code: u64,
    fields: Vec<Field>,
}

impl<'a> Checker<'a> {
    pub fn new(source: &'a Source, project: &'a ProjectTypes<'a>) -> Self {
        Self { source, project, parser: Parser::default(), members: FxHashMap::default() }
    }

    /// Whether a patch passes the checks and is not in `seen`. If so, it is added to `seen`. `places` are the patch's
    /// edits, in file order.
    pub fn accepts(&mut self, places: &[Edit], seen: &mut SeenCode) -> bool {
        let source = self.source;
        let groups = places.chunk_by(|a, b| member_around(source, a) == member_around(source, b));
        let codes: Option<Vec<_>> = groups.map(|edits| self.patched_code(edits)).collect();
        codes.is_some_and(|codes| seen.insert(codes))
    }

    /// Applies edits that lie in one member, and returns the member's start offset and a hash of its new code. `None`
    /// if the result fails a check.
    fn patched_code(&mut self, edits: &[Edit]) -> Option<(usize, u64)> {
        let (text, node) = (self.source.text(), member_around(self.source, &edits[0]));
        let edit = Edit::spanning(edits, text)?;
        let range = node.map_or(0..text.len(), Node::range);
        if !self.members.contains_key(&range) {
            self.members.insert(range.clone(), LoneMember::new(node, &text[range.clone()], self.project)?);
        }
        let member = &self.members[&range];
        let kept = |part: Range<usize>| text.get(part).unwrap_or_default();
        let code = [kept(range.start..edit.range.start), &edit.replacement, kept(edit.range.end..range.end)].concat();
        let patched = self.parser.parse(&alone(member.opening, &code), Detail::Everything).ok()?;
        let hash = xxh64(canonical(&patched).as_bytes(), 0);
        if patched.problems().len() > member.original.problems().len() || hash == member.code {
            return None;
        }
        let changed = edits.iter().flat_map(|edit| tokens(&text[edit.range.clone()]).chain(tokens(&edit.replacement)));
        let names = HashSet::from_iter(changed);
        let new_faults = compile_errors(&patched, &names, &member.fields);
        let is_legal =
            new_faults.is_empty() || new_faults.is_subset(&compile_errors(&member.original, &names, &member.fields));
        let idle = count_pointless_code(&patched);
        (is_legal && (idle == 0 || idle <= count_pointless_code(&member.original))).then_some((range.start, hash))
    }
}

impl LoneMember {
    fn new<'a>(node: Option<Node<'a>>, code: &str, project: &'a ProjectTypes<'a>) -> Option<Self> {
        let opening = match node {
            None => "",
            Some(node) if node.is(Kind::EnumConstant) => "enum W{",
            Some(_) => "class W{",
        };
        let original = Parser::default().parse(&alone(opening, code), Detail::Everything).ok()?;
        let fields = node.map(|node| fields_at(node, project)).unwrap_or_default();
        Some(Self { opening, code: xxh64(canonical(&original).as_bytes(), 0), original, fields })
    }
}

fn alone(opening: &str, code: &str) -> String {
    if opening.is_empty() { code.into() } else { format!("{opening}{code}\n}}") }
}

/// The outermost method, field, enum constant or initialiser that the edit starts in. `None` for statements outside any
/// member, as in a pasted snippet.
fn member_around<'s>(source: &'s Source, edit: &Edit) -> Option<Node<'s>> {
    let is_member = |node: Node| {
        node.is_callable()
            || node.is_field_declaration()
            || matches!(node.kind(), Kind::EnumConstant | Kind::StaticInitializer)
            || node.is(Kind::Block) && node.parent_kind() == Kind::ClassBody
    };
    let overlaps = |node: &Node| node.range().start <= edit.range.end && edit.range.start < node.range().end;
    let mut node = source.root();
    while !is_member(node) {
        node = node.parts().find(overlaps)?;
    }
    node.is_written().then_some(node)
}

fn fields_at<'a>(member: Node<'a>, project: &'a ProjectTypes<'a>) -> Vec<Field> {
    let siblings = || member.parent().into_iter().flat_map(Node::parts);
    let is_set_in_block = |name: &str| {
        siblings().any(|part| {
            part.is(Kind::Block) && part.subtree().any(|node| node.is_assigned() && node.text().ends_with(name))
        })
    };
    let own = siblings()
        .filter(|part| part.is_field_declaration() && part.has_modifier("final") && !part.has_modifier("static"));
    let blanks: Vec<_> =
        own.flat_map(declared_by).filter(|field| field.value.is_none()).map(|field| field.name.text()).collect();
    let place = Scope::new(project, member);
    let visible = place.own_members.iter().filter(|field| field.kind == MemberKind::Field);
    let field = |field: &crate::java::typing::Member| Field {
        name: field.name.clone(),
        is_final: field.is_final && !member.is(Kind::StaticInitializer),
        is_blank: blanks.contains(&field.name.as_str()) && !is_set_in_block(&field.name),
    };
    visible.map(field).collect()
}
