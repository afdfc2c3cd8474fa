//! Test commands of the form `a && b`. A test of `a` that may stay red keeps the tests of `b` from running.

use crate::Command;
use crate::workspace::WorkingCopy;

/// It holds the path of a file that the shell makes just before the last step.
const VARIABLE: &str = "FIXPICK_LAST_STEP";
const FILE: &str = "last-step";

/// Makes a shell's chain leave a sign when it gets to its last step. Any other command stays as it is.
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

/// The offset just after the last `&&` outside quotes and brackets, unless another command comes after its chain.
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
            // Another command follows, unless the step only begins on the next line.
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
