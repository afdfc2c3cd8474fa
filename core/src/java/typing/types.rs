//! Represents Java types by their simple names, without packages.

use crate::java::{Node, Variable};

const NUMERIC: [&str; 7] = ["byte", "short", "char", "int", "long", "float", "double"];
const BOXES: [(&str, &str); 8] = [
    ("Byte", "byte"),
    ("Short", "short"),
    ("Character", "char"),
    ("Integer", "int"),
    ("Long", "long"),
    ("Float", "float"),
    ("Double", "double"),
    ("Boolean", "boolean"),
];
const DEEPEST_ARGUMENTS: usize = 4;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Type {
    /// The simple name, or `?` if the type is unknown.
    pub name: String,
    pub arguments: Vec<Type>,
    pub dimensions: usize,
}

/// How well a value's type fits an expected type, ordered from worst to best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    No,
    Unknown,
    Compatible,
    Exact,
}

impl Type {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_string(), arguments: Vec::new(), dimensions: 0 }
    }

    pub fn unknown() -> Self {
        Self::named("?")
    }

    /// Parses a type such as `java.util.Map<K, List<V>>[]`. A wildcard is replaced by its bound.
    pub fn parse(text: &str) -> Self {
        Self::parse_nested(text, 0)
    }

    fn parse_nested(text: &str, depth: usize) -> Self {
        let (head, rest) = text.split_once('<').unwrap_or((text, ""));
        let (inside, tail) = rest.rsplit_once('>').unwrap_or(("", head));
        let name = head
            .split('[')
            .next()
            .and_then(|name| name.trim().rsplit(['.', ' ']).next())
            .filter(|name| !name.is_empty());
        let mut nesting = 0;
        let is_separator = |c: char| {
            nesting += i32::from(c == '<') - i32::from(c == '>');
            c == ',' && nesting == 0
        };
        let arguments =
            inside.split(is_separator).filter(|argument| !argument.trim().is_empty() && depth < DEEPEST_ARGUMENTS);
        Self {
            name: name.unwrap_or("?").to_string(),
            arguments: arguments.map(|argument| Self::parse_nested(argument, depth + 1)).collect(),
            dimensions: tail.matches('[').count(),
        }
    }

    pub fn of_node(node: Option<Node>) -> Self {
        Self::parse(node.map_or("", Node::text))
    }

    pub fn of_variable(variable: &Variable) -> Self {
        let declared = Self::of_node(variable.type_node);
        Self { dimensions: declared.dimensions + variable.extra_dimensions, ..declared }
    }

    pub fn is(&self, name: &str) -> bool {
        self.dimensions == 0 && self.name == name
    }

    pub fn is_unknown(&self) -> bool {
        self.is("?") || self.is("var")
    }

    pub fn is_primitive(&self) -> bool {
        BOXES.iter().any(|(_, primitive)| self.is(primitive))
    }

    pub fn can_be_null(&self) -> bool {
        !self.is_primitive() && !self.is("void") && !self.is("null")
    }

    /// The name of the primitive type, if this is a primitive or its wrapper class.
    pub fn unboxed(&self) -> Option<&'static str> {
        BOXES.iter().find(|(boxed, primitive)| self.is(boxed) || self.is(primitive)).map(|pair| pair.1)
    }

    pub fn boxed(&self) -> Option<Self> {
        BOXES.iter().find(|(_, primitive)| self.is(primitive)).map(|pair| Self::named(pair.0))
    }

    pub fn is_boolean(&self) -> bool {
        self.unboxed() == Some("boolean")
    }

    /// The type's position in the widening order from `byte` to `double`, or `None` if it is not numeric.
    pub fn numeric_rank(&self) -> Option<usize> {
        NUMERIC.iter().position(|&name| self.unboxed() == Some(name))
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.unboxed(), Some("int" | "long"))
    }

    /// The result type of arithmetic on two values, after binary numeric promotion.
    pub fn promoted(&self, other: &Self) -> Self {
        match (self.numeric_rank(), other.numeric_rank()) {
            (Some(a), Some(b)) => Self::named(NUMERIC[a.max(b).max(3)]),
            _ => Self::unknown(),
        }
    }

    /// The element type of an array. Unknown if this is not an array.
    pub fn element(&self) -> Self {
        self.dimensions.checked_sub(1).map_or_else(Self::unknown, |dimensions| Self { dimensions, ..self.clone() })
    }

    /// Replaces the type variables `names` with `values`. A variable without a value becomes the type named `missing`.
    pub fn substituted(&self, names: &[String], values: &[Type], missing: &str) -> Self {
        match names.iter().position(|name| *name == self.name) {
            Some(index) => {
                let value = values.get(index).cloned().unwrap_or_else(|| Self::named(missing));
                Self { dimensions: value.dimensions + self.dimensions, ..value }
            }
            None => Self {
                arguments: self.arguments.iter().map(|argument| argument.substituted(names, values, missing)).collect(),
                ..self.clone()
            },
        }
    }

    /// Literals that can serve as an empty or default value of this type, such as `0` or `null`.
    pub fn neutral_values(&self) -> &'static [&'static str] {
        match self.name.as_str() {
            _ if self.dimensions > 0 => &["null"],
            "void" => &[""],
            "boolean" => &["false", "true"],
            "int" | "long" => &["0", "-1"],
            "String" => &["null", "\"\""],
            _ if self.is_primitive() => &["0"],
            _ => &["null"],
        }
    }
}
