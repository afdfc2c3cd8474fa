//! A bug in the page's list stays the same bug while it is worked on, and is never overwritten.

use fixpick_core::history::ToolKind;
use fixpick_core::session::{Code, Link, Rewrite, Storage};

use crate::browser::*;
use crate::support::*;

fn output(class: &str, error: &str) -> String {
    format!("1) total(shop.{class}Test)\njava.lang.{error}\n\tat shop.{class}.total({class}.java:4)\n")
}

/// With a marked line and test output.
fn tab_on(browser: &Browser, name: &str) -> Tab {
    let mut tab = browser.tab();
    tab.paste(&class(name));
    tab.mark(4);
    tab.session.set_test_output(output(name, "NullPointerException")).unwrap();
    tab
}

fn codes(tab: &Tab) -> Vec<Code> {
    tab.session.all_bugs().map(|bug| bug.code()).collect()
}

fn patch_line_4(tab: &mut Tab, by: ToolKind) {
    let rewrite =
        Rewrite { path: tab.session.bug().files[0].open.name.clone(), text: tab.text().replacen("n + ", "n - ", 1) };
    tab.session.apply_patch(by, &[rewrite], None, tab.marked().as_ref()).unwrap();
}

#[test]
fn deleting_all_and_pasting_another_class_keeps_the_old_bug_and_drops_its_error() {
    let mut tab = tab_on(&Browser::new(), "First");
    let first = tab.session.bug().code();
    tab.paste("");
    tab.paste(&class("Second"));
    assert_eq!(codes(&tab)[0], first);
    assert_eq!((tab.titles(), &*tab.session.bug().errors), (vec!["First.java".into(), "Second.java".into()], ""));
}

#[test]
fn the_next_bugs_output_may_come_before_its_code() {
    let mut tab = tab_on(&Browser::new(), "First");
    let first = tab.session.bug().code();
    tab.session.set_test_output(output("Second", "ArithmeticException")).unwrap();
    tab.paste(&class("Second"));
    assert_eq!(codes(&tab)[0], first);
    assert_eq!(tab.titles(), ["First.java", "Second.java"]);
    assert_eq!(tab.session.bug().errors, "java.lang.ArithmeticException");
}

#[test]
fn the_error_field_has_each_class_once_and_is_cleared_with_the_output() {
    let mut tab = Browser::new().tab();
    tab.paste(&class("Mine"));
    tab.session.set_test_output((0..90).map(|n| output(&format!("C{n}"), "NullPointerException")).collect()).unwrap();
    assert_eq!(tab.session.bug().errors, "java.lang.NullPointerException");
    tab.session.set_test_output(String::new()).unwrap();
    assert_eq!(tab.session.bug().errors, "");
}

#[test]
fn outcomes_stay_with_the_bug_through_marks_edits_patches_and_a_reload() {
    let browser = Browser::new();
    let mut tab = tab_on(&browser, "Mine");
    tab.record_on_bug("TBar");
    patch_line_4(&mut tab, ToolKind::Fixpick);
    tab.record_on_bug("Fixpick");
    tab.mark(7);
    tab.type_over("Mine.C1;", "Mine.C1 * 2;");
    browser.reload(&mut tab);
    tab.record_on_bug("ACS");
    assert!(["TBar", "Fixpick", "ACS"].iter().all(|tool| tab.has_tried(tool)));
    assert_eq!(tab.session.history().bugs.iter().count(), 1);

    tab.session.start_another_bug().unwrap();
    tab.mark(10);
    assert!(!tab.has_tried("TBar"));
}

#[test]
fn a_patch_counts_as_applied_only_while_its_lines_are_there() {
    let mut tab = tab_on(&Browser::new(), "Mine");
    patch_line_4(&mut tab, ToolKind::Model);
    tab.type_over("Mine.C50;", "0;");
    assert!(tab.session.bug().applied_patch().is_some());
    tab.undo();
    assert!(tab.session.bug().files[0].is_edited() && tab.session.bug().applied_patch().is_none());
}

#[test]
fn a_patch_that_is_recorded_as_failed_leaves_the_editor_and_other_edits_stay() {
    let mut tab = tab_on(&Browser::new(), "Mine");
    patch_line_4(&mut tab, ToolKind::Fixpick);
    tab.type_over("class Mine {", "// A note\nclass Mine {");
    let patched = tab.text().to_string();
    tab.record_on_bug("Fixpick");
    assert_eq!(tab.text(), class("Mine").replace("class Mine {", "// A note\nclass Mine {"));
    assert_eq!(
        [&patched, &patched.replace("n - ", "n * ")].map(|text| tab.session.bug().files[0].has_rejected(text)),
        [true, false]
    );
    tab.undo();
    assert_eq!(tab.text(), patched);
}

#[test]
fn ctrl_z_takes_back_a_mark_before_any_typing() {
    let mut tab = tab_on(&Browser::new(), "Mine");
    tab.type_over("Mine.C1;", "1;");
    assert!(!tab.session.is_step_next(false));
    tab.mark(7);
    assert!(tab.session.is_step_next(false));
    tab.undo();
    assert_eq!([false, true].map(|is_redo| tab.session.is_step_next(is_redo)), [false, true]);
}

#[test]
fn settings_that_two_tabs_change_at_once_are_stored_apart() {
    let (first, second) = (Browser::new(), Browser::new());
    let (mut one, mut other) = (first.tab(), second.tab());
    one.session.tune(|settings| settings.options.alpha = 1.5);
    other.session.tune(|settings| settings.options.use_patterns = false);
    // Neither sees the other's write before its own lands.
    one.session.save();
    other.session.save();
    for key in second.storage.keys() {
        first.storage.set(&key, &second.storage.get(&key).unwrap());
    }
    let options = first.tab().session.settings().options;
    assert_eq!((options.alpha, options.use_patterns), (1.5, false));
}

#[test]
fn a_link_holds_the_failures_and_not_the_rest_of_the_log() {
    let mut tab = Browser::new().tab();
    tab.paste(&class("Mine"));
    let failure = output("Mine", "NullPointerException");
    tab.session.set_test_output(format!("Connecting with password hunter2\nThere was 1 failure:\n{failure}")).unwrap();
    let linked = Link::from_fragment(&tab.session.link().unwrap()).unwrap().unwrap().code.test_output;
    assert!(linked.contains("Mine.java:4") && !linked.contains("hunter2"), "{linked}");
}

#[test]
fn a_models_answer_that_a_tab_stored_as_version_1_goes_to_its_bug() {
    let (browser, own) = (Browser::new(), Memory::new());
    browser.storage.set("fixpick.bug.1", &fixture("formats/stored-bug-1.json"));
    own.set("fixpick.view.model-answer", &fixture("formats/stored-model-answer-1.json"));
    let mut tab = browser.load(own);
    browser.reload(&mut tab);
    assert_eq!(tab.session.bug().model_answer, "Use `i < n`.");
}

#[test]
fn a_setting_that_was_stored_by_itself_as_version_1_holds_over_the_stored_settings() {
    let browser = Browser::new();
    browser.storage.set("fixpick.settings", &fixture("formats/stored-settings-1.json"));
    browser.storage.set("fixpick.setting/options/alpha", &fixture("formats/stored-setting-1.json"));
    let settings = browser.tab().session.settings();
    assert_eq!((settings.options.alpha, settings.top_k), (1.25, 5));
}

#[test]
fn a_stored_bug_of_version_1_with_a_patch_and_a_models_answer() {
    let browser = Browser::new();
    browser.storage.set("fixpick.bug.1", &fixture("formats/stored-bug-1-patched.json"));
    let tab = browser.tab();
    let bug = tab.session.bug();
    assert_eq!((bug.applied_patch().unwrap().by, &*bug.model_answer), (ToolKind::Model, "Subtract."));
    assert_eq!(bug.filed(tab.session.history(), None).unwrap().name.as_deref(), Some("A.java:4"));
    assert!(bug.files[0].has_rejected(&tab.text().replace("n - 1", "n")) && bug.recent_diff.starts_with("--- a/A"));
}
