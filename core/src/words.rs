//! Splits identifiers and prose into normalised words, so that code and text can be compared.

const STOP_WORDS: &str = "abstract assert boolean break byte case catch char class const continue default do double else \
    enum extends final finally float for goto if implements import instanceof int interface long native new package private \
    protected public return short static strictfp super switch synchronized this throw throws transient try void volatile \
    while true false an and are as at be but by in is it not of on or that the to was with test tests expected java org junit";

/// Whether a word is a Java keyword, or too common in English or in tests to be useful.
pub(crate) fn is_stop_word(word: &str) -> bool {
    static SET: std::sync::LazyLock<std::collections::HashSet<&str>> =
        std::sync::LazyLock::new(|| STOP_WORDS.split_whitespace().collect());
    SET.contains(word)
}

/// The substrings of a text that look like ASCII identifiers.
pub(crate) fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|run| run.starts_with(|c: char| !c.is_ascii_digit()))
}

/// Splits a text into lower-case words, dropping stop words and common suffixes. For example, `parseHTMLTags` gives
/// `pars`, `html` and `tag`.
pub(crate) fn words(text: &str) -> impl Iterator<Item = String> {
    let parts = text.split(|c: char| !c.is_ascii_alphabetic()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let bytes = rest.as_bytes();
            let starts_word = |&at: &usize| {
                bytes[at].is_ascii_uppercase()
                    && (bytes[at - 1].is_ascii_lowercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
            };
            let word;
            (word, rest) = rest.split_at((1..bytes.len()).find(starts_word).unwrap_or(bytes.len()));
            (!word.is_empty()).then_some(word)
        })
    });
    parts.filter(|part| part.len() > 1).map(str::to_ascii_lowercase).filter(|word| !is_stop_word(word)).map(
        |mut word| {
            let ending = ["ing", "ed", "es", "s", "e"]
                .into_iter()
                .find(|ending| word.ends_with(ending) && word.len() >= ending.len() + 3);
            word.truncate(word.len() - ending.map_or(0, str::len));
            word
        },
    )
}

pub(crate) fn without_whitespace(text: &str) -> String {
    text.split_whitespace().collect()
}
