//! The manual's commands succeed, and print what it shows. The guide to red builds runs Maven, so `builds::guide` tests it.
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
    assert_eq!(
        sorted(pages),
        [
            "command-line.md",
            "guide-compare.md",
            "guide-red-build.md",
            "histories.md",
            "locating.md",
            "models.md",
            "tools.md"
        ]
    );
}

#[test]
fn the_commands_of_the_command_line_page_work() {
    assert_commands_work(&fake_shop(), "docs/command-line.md");
}

#[test]
fn the_commands_of_the_guide_to_comparing_tools_work() {
    assert_commands_work(&fake_shop(), "docs/guide-compare.md");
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

#[test]
fn every_link_within_the_manual_leads_to_a_file_and_a_heading() {
    let names = fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = names.chain(["README.md", "CHANGELOG.md"].map(in_repository));
    let link = regex_lite::Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let anchor_of = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        for found in link.captures_iter(&fs::read_to_string(&page).unwrap()) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            assert!(target.exists(), "{}: {}", page.display(), &found[0]);
            let Some(anchor) = found.get(2) else { continue };
            let text = fs::read_to_string(target).unwrap();
            let mut headings = text.lines().filter(|line| line.starts_with('#'));
            assert!(headings.any(|heading| anchor_of(heading) == anchor.as_str()), "{}: {}", page.display(), &found[0]);
        }
    }
}
