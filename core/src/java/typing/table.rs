//! Parses the text tables that list the signatures of common JDK types and of library classes.
//! engine/jvm/fixpick/Signatures.java writes these tables and documents their format.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::declarations::Class;
use super::member::{Member, MemberKind};
use super::types::Type;

/// A source of signatures for compiled classes, such as those on a build's classpath.
pub trait Library {
    /// The signature rows of the class with this qualified name, in the format of Fixpick's Signatures.java. `None` if
    /// there is no such class.
    fn signatures(&self, class: &str) -> Option<String>;
}

/// The signature rows of each JDK class by its simple name, without the leading `T `.
static JDK: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let classes = include_str!("../../../data/jdk.txt").trim_start_matches("T ").split("\nT ");
    classes.map(|rows| (rows.split([' ', '<']).next().unwrap_or(rows), rows)).collect()
});

pub(super) fn jdk_class(name: &str) -> Option<Class> {
    class(JDK.get(name)?)
}

/// Parses one class from its signature rows.
pub(super) fn class(rows: &str) -> Option<Class> {
    let mut lines = rows.trim_start_matches("T ").lines();
    let mut header = lines.next()?.split(' ');
    let Type { name, arguments, .. } = Type::parse(header.next()?);
    Some(Class {
        type_parameters: arguments.into_iter().map(|parameter| parameter.name).collect(),
        package: header.next()?.to_string(),
        supertypes: header.map(Type::parse).collect(),
        members: lines.filter_map(|line| member(&name, line)).collect(),
        is_concrete: !name.starts_with("Abstract"),
        name,
    })
}

/// The qualified names of the other types that a class's signature rows refer to.
pub(super) fn mentioned_types(rows: &str) -> impl Iterator<Item = &str> {
    rows.lines().filter_map(|line| line.strip_prefix("I "))
}

fn member(class: &str, line: &str) -> Option<Member> {
    let mut cells = line.split(' ');
    let (kind, flags) = (cells.next()?, cells.next()?);
    let member = match kind {
        "C" => Member::new(MemberKind::Constructor, class, Type::named(class)),
        _ => {
            let result = Type::parse(cells.next()?);
            Member::new(if kind == "F" { MemberKind::Field } else { MemberKind::Method }, cells.next()?, result)
        }
    };
    Some(Member {
        parameters: cells.map(Type::parse).collect(),
        is_static: flags.contains('s'),
        is_final: member.kind == MemberKind::Field,
        is_varargs: flags.contains('v'),
        throws: Vec::from_iter(
            flags.contains('x').then(|| if class.contains("Object") { "Exception" } else { "IOException" }.to_string()),
        ),
        is_never_proposed: flags.contains('n')
            || matches!(member.name.as_str(), "wait" | "notify" | "notifyAll" | "hashCode" | "intern")
            || (class, member.name.as_str()) == ("String", "toString"),
        ..member
    })
}
