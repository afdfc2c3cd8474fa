//! Reads a file's package declaration without parsing the file.

/// The package that a text declares, judged without parsing. Empty for the default package.
pub fn package_of(text: &str) -> &str {
    let declared = text.match_indices("package").find_map(|(start, keyword)| {
        let before = text[..start].trim_end_matches([' ', '\t', '\u{feff}', '\u{a0}']);
        let rest = text[start + keyword.len()..].strip_prefix(char::is_whitespace)?.trim_start();
        let (name, after) = rest.split_at(rest.find(|c: char| c.is_whitespace() || c == ';')?);
        let starts_line = before.is_empty() || before.ends_with(['\n', '\r']) || before.ends_with("*/");
        (starts_line && after.trim_start().starts_with(';')).then_some(name)
    });
    declared.unwrap_or_default()
}
