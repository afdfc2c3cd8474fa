//! A simple tokeniser that works on any piece of Java text, without parsing it.

const TEXT_BLOCK_QUOTE: &str = r#"""""#;

/// Splits code into names, numbers, whole literals and single punctuation characters. Skips comments and whitespace.
pub(crate) fn tokens(code: &str) -> impl Iterator<Item = &str> {
    tokens_and_comments(code).filter(|token| !is_comment(token))
}

pub(crate) fn tokens_and_comments(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        code = code.trim_start();
        let first = code.chars().next()?;
        let length = match first {
            '/' if code.starts_with("//") => code.find(['\n', '\r']).unwrap_or(code.len()),
            '/' if code.starts_with("/*") => code[2..].find("*/").map_or(code.len(), |at| at + 4),
            '"' if code.starts_with(TEXT_BLOCK_QUOTE) => literal_length(code, TEXT_BLOCK_QUOTE),
            '"' | '\'' => literal_length(code, &code[..1]),
            '0'..='9' => code.find(|c: char| !is_name_part(c) && c != '.').unwrap_or(code.len()),
            _ if is_name_part(first) => code.find(|c| !is_name_part(c)).unwrap_or(code.len()),
            _ => first.len_utf8(),
        };
        let token;
        (token, code) = code.split_at(length);
        Some(token)
    })
}

pub(crate) fn is_comment(token: &str) -> bool {
    token.starts_with("//") || token.starts_with("/*")
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// The length of the literal at the start of `code`. An unclosed string or character literal ends at the end of its
/// line.
fn literal_length(code: &str, quote: &str) -> usize {
    let mut is_escaped = false;
    for (at, c) in code.char_indices().skip(quote.len()) {
        match c {
            '\n' | '\r' if quote != TEXT_BLOCK_QUOTE => return at,
            _ if !is_escaped && code[at..].starts_with(quote) => return at + quote.len(),
            _ => is_escaped = c == '\\' && !is_escaped,
        }
    }
    code.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::tokens;

    #[test]
    fn literals_stay_whole_and_comments_go() {
        let found: Vec<_> = tokens("a.b(\"x\\\" y\", '\\'') /* c */ >= 1.5e3; // d\nend").collect();
        assert_eq!(found, ["a", ".", "b", "(", "\"x\\\" y\"", ",", "'\\''", ")", ">", "=", "1.5e3", ";", "end"]);
    }

    #[test]
    fn a_text_block_is_one_token() {
        let block = "\"\"\"\n  http://a \"b\" {\n  \"\"\"";
        assert_eq!(tokens(&format!("x = {block};")).collect::<Vec<_>>(), ["x", "=", block, ";"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn code_without_comments_loses_only_its_spacing(code in "[a-cé0-9 .;(\"'\\\\\n]{0,40}") {
            let bare = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(bare(&tokens(&code).collect::<String>()), bare(&code));
        }
    }
}
