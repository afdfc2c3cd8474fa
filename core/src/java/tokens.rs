//! Splits any piece of Java text without parsing it.

/// Names, numbers, whole string and character literals, and single signs. Comments and spacing are left out.
pub(crate) fn tokens(mut code: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        code = without_leading_comments(code);
        let first = code.chars().next()?;
        let length = match first {
            '"' | '\'' => literal_length(code, first),
            '0'..='9' => code.find(|c: char| !is_name_part(c) && c != '.').unwrap_or(code.len()),
            _ if is_name_part(first) => code.find(|c| !is_name_part(c)).unwrap_or(code.len()),
            _ => first.len_utf8(),
        };
        let token;
        (token, code) = code.split_at(length);
        Some(token)
    })
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn without_leading_comments(mut code: &str) -> &str {
    loop {
        code = code.trim_start();
        if let Some(comment) = code.strip_prefix("//") {
            code = comment.split_once(['\n', '\r']).map_or("", |(_, rest)| rest);
        } else if let Some(comment) = code.strip_prefix("/*") {
            code = comment.split_once("*/").map_or("", |(_, rest)| rest);
        } else {
            return code;
        }
    }
}

/// One that is not closed ends with its line.
fn literal_length(code: &str, quote: char) -> usize {
    let mut is_escaped = false;
    for (at, c) in code.char_indices().skip(1) {
        match c {
            '\n' | '\r' => return at,
            _ if c == quote && !is_escaped => return at + 1,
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
        let found = Vec::from_iter(tokens("a.b(\"x\\\" y\", '\\'') /* c */ >= 1.5e3; // d\nend"));
        assert_eq!(found, ["a", ".", "b", "(", "\"x\\\" y\"", ",", "'\\''", ")", ">", "=", "1.5e3", ";", "end"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn code_without_comments_loses_only_its_spacing(code in "[a-cé0-9 .;(\"'\\\\\n]{0,40}") {
            let bare = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(bare(&String::from_iter(tokens(&code))), bare(&code));
        }
    }
}
