//! Detects whether a test command of the form `a && b` reached its last step. An already failing test in `a` keeps the
//! tests of `b` from running, and such a run must not count as a pass.

use crate::Command;
use crate::workspace::WorkingCopy;

/// The environment variable with the path of the marker file, which the shell creates just before the last step.
const VARIABLE: &str = "FIXPICK_LAST_STEP";
const FILE: &str = "last-step";

/// Rewrites a shell command of the form `a && b` so that it creates a marker file before its last step. Any other
/// command is left as it is.
pub(crate) fn watch_last_step(command: &mut Command) {
    let [shell, flag, line] = &mut command.arguments[..] else { return };
    if !shell.ends_with("sh") || flag != "-c" {
        return;
    }
    if let Some(offset) = last_step_of(line) {
        line.insert_str(offset, &format!(" : >\"${VARIABLE}\" &&"));
        command.files_in_notes.push((VARIABLE, FILE));
    }
}

pub(super) fn has_skipped_last_step(command: &Command, copy: &WorkingCopy) -> bool {
    command.files_in_notes.contains(&(VARIABLE, FILE)) && !copy.notes_folder().join(FILE).exists()
}

/// The offset just after the last `&&` outside quotes and brackets. `None` if there is none, or if another command
/// follows the chain.
fn last_step_of(line: &str) -> Option<usize> {
    let (mut quote, mut depth, mut found) = (None, 0, None);
    let mut characters = line.trim_end_matches([' ', '\t', '\n', ';']).char_indices().peekable();
    while let Some((offset, character)) = characters.next() {
        match (quote, character) {
            (Some('\''), '\'') => quote = None,
            (Some('\''), _) => {}
            (_, '\\') => _ = characters.next(),
            (Some(open), _) => quote = (character != open).then_some(open),
            (None, '\'' | '"' | '`') => quote = Some(character),
            (None, '#') if offset == 0 || line[..offset].ends_with(char::is_whitespace) => {
                while characters.next_if(|next| next.1 != '\n').is_some() {}
            }
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            _ if depth != 0 => {}
            (None, '&') if characters.next_if(|next| next.1 == '&').is_some() => found = Some(offset + "&&".len()),
            // Another command follows the chain, unless this is only a line break right after `&&`.
            (None, ';' | '\n') => found = found.filter(|&step| line[step..offset].trim().is_empty()),
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_step_follows_the_last_plain_and() {
        let table = [
            ("./unit.sh && ./slow.sh", Some(" ./slow.sh")),
            ("cd a; b&&c && d 2>&1 | tee log\n", Some(" d 2>&1 | tee log\n")),
            ("a && (b && c; d)", Some(" (b && c; d)")),
            ("a && grep 'x && y;' \"it's && \\\"\"", Some(" grep 'x && y;' \"it's && \\\"\"")),
            ("a &&\n  b;", Some("\n  b;")),
            ("a && b || exit 1", Some(" b || exit 1")),
            ("./unit.sh", None),
            ("grep 'a && b' x", None),
            ("[[ a && b ]]", None),
            ("test -f x && rm x; ./unit.sh", None),
            ("./unit.sh # was: make && make test", None),
        ];
        for (line, last_step) in table {
            assert_eq!(last_step_of(line).map(|offset| &line[offset..]), last_step, "{line}");
        }
    }
}
