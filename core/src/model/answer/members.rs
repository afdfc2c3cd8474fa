//! Splits code into imports, classes, methods and fields by matching brackets. It uses no parser, because an answer's
//! code may be invalid or incomplete.

use super::code::{Token, line_start, located_tokens, with_indentation};

const MODIFIERS: [&str; 4] = ["public", "protected", "private", "static"];
const TYPE_WORDS: [&str; 4] = ["class", "interface", "enum", "record"];
const NO_METHOD_NAMES: [&str; 8] = ["if", "for", "while", "switch", "catch", "try", "synchronized", "return"];
const DEEPEST_CLASS: usize = 8;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum MemberForm {
    Import,
    Class,
    /// A method or constructor, with its parameter types.
    Method(Vec<String>),
    Field,
    /// A statement, or something unfinished.
    Other,
}

/// An import, class, method, field or statement as an answer writes it.
#[derive(Debug, Clone)]
pub(super) struct WrittenMember<'a> {
    pub kind: MemberForm,
    pub name: &'a str,
    /// The member's code, including its indentation if it starts a line.
    pub text: &'a str,
    /// The offset of `text` in the code.
    pub start: usize,
    /// The Javadoc comment just before the member, or an empty string.
    pub comment: &'a str,
    /// The enclosing classes, the outermost first.
    pub owners: Vec<&'a str>,
    /// Whether the member is complete, up to its closing brace or semicolon.
    pub is_whole: bool,
}

/// Splits `code` into a flat list of members, in which each class is followed by its own members.
pub(super) fn members(code: &str) -> Vec<WrittenMember<'_>> {
    let mut found = Vec::new();
    add_members(code, &located_tokens(code), &[], &mut found);
    found
}

fn add_members<'a>(code: &'a str, mut tokens: &[Token<'a>], owners: &[&'a str], found: &mut Vec<WrittenMember<'a>>) {
    while !tokens.is_empty() {
        let (length, body) = extent(tokens);
        let own;
        (own, tokens) = tokens.split_at(length.unwrap_or(tokens.len()));
        let header = without_annotations(&own[..body.unwrap_or(own.len())]);
        let (kind, name) = kind_of(&header, body.is_some(), !owners.is_empty());
        let start = with_indentation(code, own[0].start);
        let (text, comment) = (&code[start..own[own.len() - 1].end()], comment_before(&code[..start]));
        found.push(WrittenMember {
            kind: kind.clone(),
            name,
            text,
            start,
            comment,
            owners: owners.to_vec(),
            is_whole: length.is_some(),
        });
        if let (MemberForm::Class, Some(body), true) = (kind, body, owners.len() < DEEPEST_CLASS) {
            let inside = &own[body + 1..own.len() - usize::from(length.is_some())];
            add_members(code, inside, &[owners, &[name]].concat(), found);
        }
    }
}

/// The Javadoc that a text ends with, or an empty string.
fn comment_before(text: &str) -> &str {
    let start = text.trim_end().strip_suffix("*/").and_then(|comment| comment.rfind("/**"));
    start.filter(|&start| text[start..].matches("*/").count() == 1).map_or("", |start| &text[line_start(text, start)..])
}

/// Returns the first member's length in tokens (`None` if it is unfinished), and the index of its body's opening brace.
fn extent(tokens: &[Token]) -> (Option<usize>, Option<usize>) {
    let (mut depth, mut body, mut has_value) = (0_usize, None, false);
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "=" if depth == 0 => has_value = true,
            "{" if depth == 0 && !has_value => (depth, body) = (1, Some(at)),
            "{" => depth += 1,
            // Within a body only braces count, so that an unbalanced parenthesis is left for the compiler to report.
            "(" if body.is_none() => depth += 1,
            ")" if body.is_none() => depth = depth.saturating_sub(1),
            "}" if depth == 0 || (depth == 1 && body.is_some()) => return (Some(at + 1), body),
            "}" => depth -= 1,
            ";" if depth == 0 => return (Some(at + 1), None),
            _ => {}
        }
    }
    (None, body)
}

fn without_annotations<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let (mut words, mut rest) = (Vec::new(), tokens.iter().map(|token| token.text).peekable());
    while let Some(word) = rest.next() {
        if word != "@" || rest.peek() == Some(&"interface") {
            words.push(word);
            continue;
        }
        rest.next();
        while rest.next_if_eq(&".").is_some() {
            rest.next();
        }
        let mut depth = usize::from(rest.next_if_eq(&"(").is_some());
        while let Some(inner) = rest.next_if(|_| depth > 0) {
            depth = depth + usize::from(inner == "(") - usize::from(inner == ")");
        }
    }
    words
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '$')
}

fn kind_of<'a>(header: &[&'a str], has_body: bool, is_in_class: bool) -> (MemberForm, &'a str) {
    let before_value = header.split(|word| ["=", ";"].contains(word)).next().unwrap_or_default();
    let class = header.windows(2).find(|pair| TYPE_WORDS.contains(&pair[0]) && is_name(pair[1]));
    let start = before_value.split(|word| *word == "(").next().unwrap_or_default();
    let name = start.last().copied().unwrap_or_default();
    let is_called = start.len() < before_value.len();
    match (header.first(), class) {
        (Some(&"import"), _) => (MemberForm::Import, name),
        (_, Some(pair)) if has_body && start.contains(&pair[0]) => (MemberForm::Class, pair[1]),
        _ if !is_name(name) || NO_METHOD_NAMES.contains(&name) || start.contains(&"new") => (MemberForm::Other, ""),
        _ if has_body && is_called => (MemberForm::Method(parameter_types(&header[start.len() + 1..])), name),
        (Some(first), _)
            if !has_body && !is_called && start.len() > 1 && (is_in_class || MODIFIERS.contains(first)) =>
        {
            (MemberForm::Field, name)
        }
        _ => (MemberForm::Other, ""),
    }
}

/// The simple name of each parameter's type, without type arguments.
fn parameter_types(after_parenthesis: &[&str]) -> Vec<String> {
    let (mut outside_generics, mut depth) = (Vec::new(), 0_usize);
    for &word in after_parenthesis.iter().take_while(|word| **word != ")") {
        match word {
            "<" => depth += 1,
            ">" => depth = depth.saturating_sub(1),
            _ if depth == 0 => outside_generics.push(word),
            _ => {}
        }
    }
    let type_of = |words: &[&str]| {
        let name = words.iter().rev().filter(|word| is_name(word)).nth(1)?;
        let dimensions = words.iter().filter(|word| **word == "[").count()
            + usize::from(words.windows(3).any(|dots| dots == ["."; 3]));
        Some(format!("{name}{}", "[]".repeat(dimensions)))
    };
    outside_generics.split(|word| *word == ",").filter_map(type_of).collect()
}
