//! Prints text, JSON and tables. Results go to standard output; warnings and progress go to standard error.

use std::io::Write;

use anyhow::Result;

use crate::bar;

/// The exit code for bad input, for any other error, and for a run in which every verdict was inconclusive.
pub const BAD_INPUT: u8 = 2;

/// Writes raw bytes to standard output. A closed pipe, as with `| head`, is ignored. Any other write error ends the
/// program.
pub fn bytes(bytes: &[u8]) {
    bar::hide();
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            note(format!("error: the output cannot be written: {cause}"));
            std::process::exit(BAD_INPUT.into());
        }
        _ => {}
    }
}

/// Escapes each control character other than a tab or a line end, in the style of JSON and Java: `\u001b`. Test names,
/// messages and output may contain escape sequences, which must not reach the terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for (offset, character) in text.char_indices() {
        let is_layout = matches!(character, '\t' | '\n') || text[offset..].starts_with("\r\n");
        if character.is_control() && !is_layout {
            shown += &format!("\\u{:04x}", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}

pub fn line(text: impl std::fmt::Display) {
    bytes(printable(&format!("{text}\n")).as_bytes());
}

/// Prints a line on standard error. Write errors are ignored, so that a closed stream does not stop the work.
pub fn note(text: impl std::fmt::Display) {
    let text = without_workflow_commands(&printable(&text.to_string()));
    bar::above(|| _ = writeln!(std::io::stderr(), "{text}"));
}

/// Escapes text that GitHub Actions would run as a workflow command: a line that starts with `::` or contains `##[`. A
/// note may quote such a line from a test's output.
fn without_workflow_commands(text: &str) -> String {
    let inert =
        |line: &str| if line.trim_start().starts_with("::") { line.replacen("::", "\\u003a:", 1) } else { line.into() };
    text.split_inclusive('\n').map(inert).collect::<String>().replace("##[", "#\\u0023[")
}

pub fn json(value: &impl serde::Serialize) {
    line(serde_json::to_string_pretty(value).expect("every key is a string"));
}

pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
    line(table_text(header, rows));
}

/// Lays out a table as text. A header that starts with `>` marks a right-aligned column, and the `>` is not shown.
pub fn table_text(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = comfy_table::Table::new();
    table.load_preset(comfy_table::presets::NOTHING).set_header(header.iter().map(|name| name.trim_start_matches('>')));
    table.add_rows(rows.into_iter().map(|row| row.into_iter().map(|cell| cell.replace(char::is_control, " "))));
    for (column, name) in table.column_iter_mut().zip(header) {
        column.set_padding((0, 2));
        if name.starts_with('>') {
            column.set_cell_alignment(comfy_table::CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// Formats a chance as a percentage. Zero means that the plan has no evidence, and is shown as a dash.
pub fn chance(chance: f64) -> String {
    if chance > 0.0 { percent(chance) } else { "-".into() }
}

pub fn warn(warnings: impl IntoIterator<Item = impl std::fmt::Display>) {
    warnings.into_iter().for_each(|warning| note(format!("warning: {warning}")));
}

/// Quotes the arguments as one command line for a POSIX shell. Fails if one contains a control character.
pub fn shell_line(arguments: &[String]) -> Result<String> {
    if let Some(broken) = arguments.iter().find(|argument| argument.contains(char::is_control)) {
        anyhow::bail!("{broken:?} holds a line break or control character, and a job must be one line. Rename it.");
    }
    let is_plain = |argument: &str| {
        !argument.is_empty() && argument.chars().all(|c| c.is_ascii_alphanumeric() || "-_=./:,".contains(c))
    };
    let quoted = arguments
        .iter()
        .map(|argument| if is_plain(argument) { Ok(argument.into()) } else { shlex::try_quote(argument) });
    Ok(quoted.collect::<Result<Vec<_>, _>>()?.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_cannot_hold_a_command_for_github_actions() {
        assert_eq!(
            without_workflow_commands("a::b\n  ::error::x\nc ##[group]"),
            "a::b\n  \\u003a:error::x\nc #\\u0023[group]"
        );
    }

    #[test]
    fn control_characters_are_escaped_and_json_keeps_its_value() {
        let text = "größe\t\u{1b}]0;title\u{7}\r\nover\rwritten \u{9b}2J\u{7f}\n";
        assert_eq!(printable(text), "größe\t\\u001b]0;title\\u0007\r\nover\\u000dwritten \\u009b2J\\u007f\n");
        let json = printable(&serde_json::to_string(text).unwrap());
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }
}
