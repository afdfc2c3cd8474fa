//! Runs the commands in the manual's `console` blocks.

use super::{Folder, read_in_repository};

/// The contents of a page's fenced blocks in one language.
pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let (text, fence) = (read_in_repository(page), format!("\n```{language}\n"));
    text.split(&fence).skip(1).map(|rest| rest.split_once("\n```").expect("the block ends").0.to_string()).collect()
}

/// Each command of a page, with the lines that the page says it prints.
pub fn commands(page: &str) -> Vec<(String, Vec<String>)> {
    let mut commands: Vec<(String, Vec<String>)> = Vec::new();
    for line in blocks(page, "console").iter().flat_map(|block| block.lines()) {
        match line.strip_prefix("$ ") {
            Some(command) => commands.push((command.into(), Vec::new())),
            None if line == "…" => {}
            None => commands.last_mut().expect("a block starts with a command").1.push(line.into()),
        }
    }
    commands
}

/// Makes a folder with the shop into the README's scratch folder, with the page's tools.toml, and runs the page there.
pub fn assert_commands_work(folder: &Folder, page: &str) {
    folder.copy_in("public/examples", "");
    folder.remove("fix.diff");
    for toml in blocks(page, "toml") {
        folder.write("tools.toml", toml);
    }
    let commands = commands(page);
    assert!(!commands.is_empty(), "{page} has no commands");
    for (command, shown) in commands {
        let printed = folder.sh(&command).stdout;
        for line in shown {
            assert!(printed.lines().any(|other| other == line), "`{command}` does not print {line:?}:\n{printed}");
        }
    }
}
