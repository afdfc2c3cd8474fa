//! Removes the text of comments before parsing, which is faster because tree-sitter reads it one character at a time.

use std::ops::Range;

/// Code whose comments have been emptied, with what is needed to map its offsets back to the original code.
pub(super) struct Shortened {
    pub code: String,
    cuts: Vec<CommentCut>,
}

struct CommentCut {
    /// The offset of the cut in the shortened code.
    at: usize,
    /// The total number of bytes removed by this cut and the earlier ones.
    bytes_removed: usize,
}

impl Shortened {
    pub fn new(whole: &str) -> Self {
        let mut shortened = Self { code: String::new(), cuts: Vec::new() };
        let (mut copied_to, mut read_to) = (0, 0);
        while let Some((inside, end)) = next_comment(whole, read_to) {
            shortened.code.push_str(&whole[copied_to..inside.start]);
            let at = shortened.code.len();
            shortened.cuts.push(CommentCut { at, bytes_removed: inside.end - at });
            (copied_to, read_to) = (inside.end, end);
        }
        shortened.code.push_str(&whole[copied_to..]);
        shortened
    }

    /// Returns a function that maps byte ranges of the shortened code to the original code. It must be called with
    /// ranges in order of their start offsets.
    pub fn places_in_whole(&self) -> impl FnMut(Range<usize>) -> Range<usize> {
        let (mut ahead, mut before_start) = (&self.cuts[..], 0);
        move |range| {
            while let [cut, later @ ..] = ahead
                && cut.at <= range.start
            {
                (ahead, before_start) = (later, cut.bytes_removed);
            }
            let mut before_end = before_start;
            if ahead.first().is_some_and(|cut| cut.at <= range.end) {
                before_end = ahead[ahead.partition_point(|cut| cut.at <= range.end) - 1].bytes_removed;
            }
            range.start + before_start..range.end + before_end
        }
    }
}

/// Finds the next comment from `at`. Returns the range between its delimiters, and the offset just after the comment.
fn next_comment(code: &str, mut at: usize) -> Option<(Range<usize>, usize)> {
    loop {
        at += memchr::memchr3(b'/', b'"', b'\'', &code.as_bytes()[at..])?;
        at += match &code.as_bytes()[at..] {
            [b'/', b'*', rest @ ..] => {
                let closing = at + 2 + memchr::memmem::find(rest, b"*/")?;
                return Some((at + 2..closing, closing + 2));
            }
            [b'/', b'/', rest @ ..] => {
                let end = at + 2 + memchr::memchr(b'\n', rest)?;
                return Some((at + 2..end, end));
            }
            [b'"', b'"', b'"', rest @ ..] => 3 + rest_of_literal(rest, br#"""""#)?,
            [quote @ (b'"' | b'\''), rest @ ..] => 1 + rest_of_literal(rest, &[*quote])?,
            _ => 1,
        };
    }
}

/// The length of the rest of a literal, including the closing quote. Returns `None` if the literal is unclosed, or
/// contains a string template or a Unicode-escaped backslash, which only the real parser can handle.
fn rest_of_literal(code: &[u8], quote: &[u8]) -> Option<usize> {
    let mut at = 0;
    while !code[at..].starts_with(quote) {
        at += match &code[at..] {
            [] | [b'\\', b'{', ..] | [b'u', b'0', b'0', b'5', b'c' | b'C', ..] => return None,
            [b'\\', _, ..] => 2,
            _ => 1,
        };
    }
    Some(at + quote.len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Shortened;
    use crate::java::{Detail, Parser, Source};

    #[test]
    fn only_comments_are_emptied() {
        let shortened = Shortened::new("/** a */*b/*/ */ \"/* c */\" '\"' // /* d\n\"\"\"\n\" /* e */\"\"\" /* f");
        assert_eq!(shortened.code, "/**/*b/**/ \"/* c */\" '\"' //\n\"\"\"\n\" /* e */\"\"\" /* f");
        assert_eq!([0..10, 0..4, 5..6, 6..10].map(shortened.places_in_whole()), [0..16, 0..8, 9..10, 10..16]);
    }

    const VALUES: [&str; 12] = [
        "1 /* \" */ / 2",
        "2 /** é */* 3",
        "4 /*/ ' */",
        "5 // /* '\r\n//\n",
        "\"/* a */\"",
        "\"\\\"/* a */\\\\\"",
        "\"\" + '\"' + '\\'' + '/'",
        "\"\"\"\n\" /* a */ \\\"\"\" /* b */\"\"\"",
        "\"\\u005c\" /* a */\"",
        "STR.\"\\{f(\"/* a */\")}\"",
        "/**/ 6",
        "(7 /* broken */",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_documented_file_gives_the_nodes_of_a_whole_parse(values in prop::collection::vec(prop::sample::select(&VALUES[..]), 0..6)) {
            let fields: String = values.iter().map(|value| format!("/** A field. */ Object o = {value};\n")).collect();
            let text = format!("/*{}*/ class A {{\n{fields}}}", " licence\n".repeat(1_000));
            let nodes = |source: Source| source.root().subtree().map(|node| (node.kind(), node.range())).collect::<Vec<_>>();
            // Only a parser's first text is shortened.
            let mut used = Parser::default();
            used.parse("", Detail::Everything).unwrap();
            let [whole, shortened] = [used, Parser::default()].map(|mut parser| parser.parse(&text, Detail::Everything));
            prop_assert_eq!(shortened.map(nodes).ok(), whole.map(nodes).ok());
        }
    }
}
