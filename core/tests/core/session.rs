//! The page's list of bugs, its settings and its undo stack.

use std::sync::atomic::Ordering;

use fixpick_core::history::History;
use fixpick_core::session::{Code, Link, NamedBug, OpenFile, Settings, Storage, Subject, Typing};

use crate::browser::*;
use crate::support::*;

fn fields(tab: &Tab) -> [&str; 3] {
    let bug = tab.session.bug();
    [&bug.errors, &bug.test_output, &bug.report]
}

#[test]
fn an_examples_failure_ends_with_its_code() {
    let ways: [fn(&mut Tab); 5] = [
        |tab| tab.paste("int n = size();"),
        |tab| {
            tab.type_over("C1;", "C1 + 1;");
            tab.paste("int n = size();");
        },
        |tab| {
            tab.session.type_in(|bug| bug.close(bug.files[0].id));
            tab.paste("int n = size();");
        },
        |tab| _ = tab.session.load_sources(&sources(&[("Cart.java", &class("Cart"))])),
        |tab| _ = tab.session.open_files(vec![OpenFile::from_disk("Own.java", b"class Own {}").unwrap()], None),
    ];
    for (index, way) in ways.into_iter().enumerate() {
        let mut tab = Browser::new().tab();
        way(&mut tab);
        assert_eq!(fields(&tab), ["", "", ""], "way {index}");
        assert!(tab.session.bug().file_named("Cart.java").is_none(), "way {index}");
    }
    let mut tab = Browser::new().tab();
    tab.type_over("C1;", "C1 + 1;");
    assert_eq!(fields(&tab), ["ExampleError", "trace", "report"]);
    tab.session.type_in(|bug| bug.report = "mine".into());
    tab.session.load_sources(&sources(&[("A.java", "class A {}")])).unwrap();
    assert_eq!((fields(&tab), tab.titles().len()), (["", "", "mine"], 2));
}

#[test]
fn code_pasted_over_ones_own_starts_a_new_bug() {
    let mut tab = Browser::new().tab();
    tab.paste(&class("First"));
    tab.mark(4);
    tab.session.type_in(|bug| bug.errors = "FirstError".into());
    tab.paste(&class("First").replace("C7;", "C8;"));
    assert_eq!((tab.titles().len(), fields(&tab)[0]), (2, "FirstError"), "a new version takes the failure along");
    tab.paste(&class("Second"));
    assert_eq!(tab.titles(), ["First.java", "First.java (2)", "Second.java"]);
    assert_eq!(fields(&tab), ["", "", ""]);
    tab.undo();
    assert_eq!((tab.titles().len(), fields(&tab)[0]), (2, "FirstError"));
}

#[test]
fn no_two_files_share_a_name() {
    let mut tab = Browser::new().tab();
    tab.paste(&class("Util"));
    for text in [class("Util").replace("shop", "till.core"), class("Util")] {
        let id = tab.session.type_in(|bug| bug.add(OpenFile::blank())).unwrap();
        tab.session.edit(id, Typing { text: text.into(), replaces_most: true, ..Typing::default() }).unwrap();
    }
    let names: Vec<_> = tab.session.bug().files.iter().map(|file| file.open.name.as_str()).collect();
    assert_eq!(names, ["Util.java", "till/core/Util.java", "Util (2).java"]);
}

#[test]
fn a_links_settings_stay_with_its_bug() {
    let (sender, receiver) = (Browser::new(), Browser::new());
    let mut tab = sender.tab();
    tab.session.tune(|settings| settings.options.alpha = 1.5);
    tab.record("TBar");
    let link = tab.session.link().unwrap();

    let mut tab = receiver.tab();
    tab.paste(&class("Mine"));
    let mine = tab.session.open_id().to_string();
    tab.session.open_link(&link).unwrap().unwrap();
    receiver.reload(&mut tab);
    assert!(tab.session.bug().link.as_ref().unwrap().used_own_history);
    assert_eq!(tab.session.settings().options.alpha, 1.5);
    tab.session.switch_to(&mine);
    assert_eq!((tab.session.settings().options.alpha, tab.text()), (0.5, &class("Mine")[..]));
}

#[test]
fn each_tab_keeps_its_settings_and_a_new_one_gets_both() {
    let browser = Browser::new();
    let (mut first, mut second) = (browser.tab(), browser.tab());
    first.session.tune(|settings| settings.options.alpha = 1.5);
    first.session.save();
    second.session.tune(|settings| settings.options.use_error = false);
    second.session.save();
    browser.reload(&mut first);
    let of = |tab: &Tab| (tab.session.settings().options.alpha, tab.session.settings().options.use_error);
    assert_eq!([of(&first), of(&second), of(&browser.tab())], [(1.5, true), (0.5, false), (1.5, false)]);
}

#[test]
fn two_tabs_that_edit_one_bug_at_once_keep_both_versions() {
    let browser = Browser::new();
    let mut first = browser.tab();
    first.paste(&class("Mine"));
    first.session.save();
    let mut second = browser.tab();
    first.type_over("C1;", "first;");
    second.type_over("C1;", "second;");
    first.session.save();
    second.session.save();
    first.session.save();
    assert!(first.text().contains("first;") && second.text().contains("second;"));
    assert_eq!(browser.tab().titles(), ["Mine.java", "Mine.java (2)"]);
}

#[test]
fn undo_takes_back_its_own_change_and_nothing_typed_since() {
    let mut tab = Browser::new().tab();
    tab.paste(&class("Mine"));
    tab.mark(4);
    tab.mark(151);
    let patch = |bug: &mut NamedBug| {
        let patched = bug.files[0].open.text.replace("C49;", "fixed;");
        bug.files[0].rewrite(&patched);
        Ok(())
    };
    tab.session.change_bug("Applied.", patch).unwrap();
    tab.session.type_in(|bug| bug.report = "typed since".into());
    tab.type_over("C90;", "typed;");
    assert_eq!(tab.session.undo().unwrap().unwrap().place, Some((tab.session.bug().files[0].id, 151)));
    tab.undo();
    assert_eq!(tab.text(), class("Mine").replace("C90;", "typed;"));
    assert_eq!((&tab.session.bug().files[0].open.lines[..], fields(&tab)[2]), (&[4][..], "typed since"));

    tab.session.redo().unwrap().unwrap();
    tab.session.redo().unwrap().unwrap();
    tab.type_over("fixed;", "fixed + 1;");
    assert_refused(tab.session.undo().unwrap(), &["cannot be undone", "Mine.java"]);
    assert!(tab.text().contains("fixed + 1;"));
}

#[test]
fn deleting_the_history_twice_is_one_step() {
    let mut tab = Browser::new().tab();
    tab.record("TBar");
    for _ in 0..2 {
        tab.session.replace_history("Deleted.", History::default()).unwrap();
    }
    tab.record("ACS");
    tab.undo();
    tab.undo();
    assert_eq!(tab.tools(), ["TBar"]);
}

#[test]
fn an_undo_in_one_tab_keeps_what_another_could_not_save_yet() {
    let browser = Browser::new();
    let (mut first, mut second) = (browser.tab(), browser.tab());
    first.record("TBar");
    first.session.save();
    second.record("ACS");
    first.undo();
    first.session.save();
    second.session.save();
    assert_eq!(browser.tab().tools(), ["ACS"]);
}

#[test]
fn the_history_gets_the_room_and_the_bug_that_lost_it_is_named() {
    let browser = Browser::new();
    let mut tab = browser.tab();
    tab.paste(&class("Mine"));
    tab.session.save();
    browser.storage.quota.store(browser.storage.used(), Ordering::SeqCst);
    tab.record("TBar");
    tab.session.save();
    assert_eq!(browser.tab().tools(), ["TBar"]);
    let trouble = &tab.session.storage_problems()[0];
    assert!(
        matches!(trouble.subject, Subject::Bug(_))
            && trouble.message.contains("Mine.java")
            && tab.session.has_unsaved_work()
    );

    browser.storage.quota.store(usize::MAX, Ordering::SeqCst);
    browser.reload(&mut tab);
    assert_eq!((tab.text(), tab.session.storage_problems()), (&class("Mine")[..], Vec::new()));
}

#[test]
fn a_bug_that_cannot_be_read_is_reported_and_left_alone() {
    let browser = Browser::new();
    let mut tab = browser.tab();
    tab.paste(&class("Mine"));
    tab.session.save();
    let (key, newer) = (format!("fixpick.bug.{}", tab.session.open_id()), r#"{"version":99,"value":1}"#);
    browser.storage.set(&key, newer);
    tab.type_over("C1;", "typed;");
    browser.reload(&mut tab);
    assert_eq!(browser.storage.get(&key).unwrap(), newer);
    assert!(tab.text().contains("typed;") && tab.session.storage_problems()[0].message.contains("newer Fixpick"));
}

#[test]
fn what_the_first_release_stored_opens_whole_once() {
    let browser = Browser::new();
    for name in ["code", "settings", "history"] {
        browser.storage.set(&format!("fixpick.{name}"), &fixture(&format!("formats/stored-{name}-1.json")));
    }
    let Link { code, settings, .. } = Link::from_fragment(&fixture("formats/link-1.txt")).unwrap().unwrap();
    let mut tab = browser.tab();
    browser.reload(&mut tab);
    assert_eq!(
        (tab.session.bug().code(), tab.session.settings(), tab.tools()),
        (code.clone(), settings.clone(), vec!["Mender".into(), "TBar".into()])
    );
    assert_eq!((browser.tab().titles(), browser.storage.get("fixpick.code")), (vec!["A.java".into()], None));

    let mut tab = Browser::new().tab();
    tab.session.open_link(&fixture("formats/link-1.txt")).unwrap().unwrap();
    assert_eq!(
        (tab.session.bug().code(), tab.session.settings()),
        (code, Settings { theme: String::new(), ..settings })
    );
}

#[test]
fn the_picker_shows_what_is_in_force_and_switches_one_source() {
    let own = import("a.csv", "bug,tool,outcome,origin\na_1,X,failed,own\na_1,X,failed,lab").unwrap().history;
    let shown = |settings: &Settings| {
        let on = settings.evidence_sources(&own).into_iter().filter(|source| source.is_on);
        let mut names: Vec<_> = on.map(|source| source.name).collect();
        names.sort();
        let mut in_force: Vec<_> = settings.evidence(&own).origins.into_iter().map(|origin| origin.0).collect();
        in_force.sort();
        assert_eq!(names, in_force);
        names
    };
    let off = ["own", "repairbench"].map(String::from).into();
    let mut settings = Settings { use_built_in: false, off, ..Settings::default() };
    assert!(shown(&settings).is_empty());
    let steps = [
        ("RepairBench models", true, &["repairbench"][..]),
        ("My outcomes", true, &["own", "repairbench"]),
        ("lab", true, &["lab", "own", "repairbench"]),
        ("My outcomes", false, &["lab", "repairbench"]),
    ];
    for (title, is_on, expected) in steps {
        let source = settings.evidence_sources(&own).into_iter().find(|source| source.title == title).unwrap();
        settings.switch(&source, is_on, &own);
        assert_eq!(shown(&settings), expected);
    }
}

#[test]
fn an_example_that_is_open_already_is_not_listed_twice() {
    let mut tab = Browser::new().tab();
    for code in [Code::default(), example(), Code::default()] {
        tab.session.open_code(code).unwrap();
    }
    assert_eq!(tab.titles(), ["Example: Cart", "New bug"]);
}

#[test]
fn what_was_added_to_an_examples_fields_stays_without_the_examples_part() {
    let mut tab = Browser::new().tab();
    tab.session.type_in(|bug| {
        (bug.errors, bug.test_output, bug.report) =
            ("a.ExampleError, a.Own".into(), "trace\nown".into(), "report Mine.".into())
    });
    tab.session.load_sources(&sources(&[("A.java", "class A {}")])).unwrap();
    assert_eq!(fields(&tab), ["a.Own", "own", "Mine."]);
}

#[test]
fn each_undo_has_its_redo() {
    let mut tab = Browser::new().tab();
    tab.session.open_code(Code::default()).unwrap();
    tab.paste(&class("Mine"));
    tab.mark(4);
    tab.undo();
    tab.undo();
    assert_eq!(tab.text(), class("Cart"));
    for marks in [&[][..], &[4]] {
        tab.session.redo().unwrap().unwrap();
        assert_eq!((tab.text(), &tab.session.bug().files[0].open.lines[..]), (&class("Mine")[..], marks));
    }
}

#[test]
fn a_stored_bug_a_tab_and_a_named_link_of_version_1() {
    let browser = Browser::new();
    browser.storage.set("fixpick.bug.1", &fixture("formats/stored-bug-1.json"));
    browser.storage.set("fixpick.bug.2", &fixture("formats/stored-bug-1.json"));
    let stored: serde_json::Value = serde_json::from_str(&fixture("formats/stored-tab-1.json")).unwrap();
    let own_storage = Memory::new();
    own_storage.set("fixpick.tab", &stored["fixpick.tab"].to_string());
    let mut tab = browser.load(own_storage);
    let (bug, file) = (tab.session.bug(), &tab.session.bug().files[0]);
    assert_eq!(
        (tab.session.open_id(), tab.session.settings().top_k, fields(&tab)),
        ("1", 4, ["NullPointerException", "trace", "report"])
    );
    assert_eq!((&bug.name[..], &bug.sources.as_ref().unwrap().label[..]), ("Fees", "bank"));
    assert_eq!(
        (&**file.as_loaded(), file.open.bytes(), &file.open.lines[..]),
        ("int a;\n", b"long a;\r\n".to_vec(), &[1][..])
    );

    tab.session.open_link(&fixture("formats/link-1-named.txt")).unwrap().unwrap();
    assert!(tab.session.bug().name == "Fees" && tab.session.bug().link.as_ref().unwrap().used_own_history);
}

#[test]
fn a_stored_latin_1_file_of_version_1_gets_its_letters_back() {
    let browser = Browser::new();
    browser.storage.set("fixpick.bug.1", &fixture("formats/stored-bug-1-latin-1.json"));
    let tab = browser.tab();
    let file = &tab.session.bug().files[0];
    assert_eq!(&**file.as_loaded(), "String a = \"ä\";\nf(\"ü\", n, \"ö\");\n");
    assert_eq!(file.open.bytes(), b"String a = \"\xe4\";\nf(\"\xfc\", n + 1, \"\xf6\");\n");
}

#[test]
fn typing_copies_no_other_file() {
    let mut tab = Browser::new().tab();
    let files = ["A", "B"].map(|name| OpenFile::from_disk(&format!("{name}.java"), class(name).as_bytes()).unwrap());
    tab.session.open_files(files.into(), None).unwrap();
    let before = tab.session.bug().clone();
    tab.type_over("C90;", "typed;");
    let (old, new) = (&before.files, &tab.session.bug().files);
    assert!(std::sync::Arc::ptr_eq(&old[1].open.text, &new[1].open.text));
    assert!(std::sync::Arc::ptr_eq(&old[0].open.text, new[0].as_loaded()));
}
