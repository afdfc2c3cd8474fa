//! The manual's commands succeed, and print what it shows. The README's example runs Maven, so `builds::readme` has it.
//! The other pages only repair the shop's Invoice bug, which `repair` tests under real JUnit.

use std::fs;

use crate::support::manual::{assert_commands_work, commands};
use crate::support::shop::*;
use crate::support::*;

#[test]
fn every_page_with_commands_has_a_test() {
    let names =
        fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let pages = names.filter(|name| name.ends_with(".md") && !commands(&format!("docs/{name}")).is_empty());
    assert_eq!(sorted(pages), ["command-line.md", "histories.md", "locating.md", "models.md", "tools.md"]);
}

#[test]
fn the_commands_of_the_command_line_page_work() {
    assert_commands_work(&fake_shop(), "docs/command-line.md");
}

#[test]
fn the_commands_of_the_histories_page_work() {
    assert_commands_work(&fake_shop(), "docs/histories.md");
}

#[test]
fn the_commands_of_the_locating_page_work() {
    assert_commands_work(&fake_shop(), "docs/locating.md");
}

#[test]
fn the_commands_of_the_models_page_work() {
    assert_commands_work(&fake_shop(), "docs/models.md");
}

#[test]
fn the_commands_of_the_tools_page_work() {
    assert_commands_work(&fake_shop(), "docs/tools.md");
}

#[test]
fn the_example_case_holds_the_example_project_as_it_is() {
    let case = parse(&read_in_repository("public/examples/timetable.case.json"));
    let read = |name: &str| read_in_repository(&format!("public/examples/timetable/{name}"));
    assert!(case["files"].items().len() > 25);
    for file in case["files"].items() {
        assert_eq!(file["content"]["text"], read(file["path"].text()), "{}", file["path"]);
    }
    assert_eq!(case["report"], read("issue.txt"));
}
