//! One copy of each file: its path, its edits, and newer versions from disk.

use fixpick_core::InputFile;
use fixpick_core::archive;
use fixpick_core::session::{BugFile, OpenFile, Sources};

use crate::browser::*;
use crate::support::*;

const PATH: &str = "src/main/java/shop/Till.java";

fn with_till_open(text: &str) -> Tab {
    let (mut tab, sources) = (Browser::new().tab(), sources(&[(&format!("repo/{PATH}"), text)]));
    tab.session.load_sources(&sources).unwrap();
    tab.session.type_in(|bug| bug.open_source(PATH, Some(&sources))).unwrap();
    tab.mark(151);
    tab
}

fn marked_code(tab: &Tab) -> &str {
    tab.text().lines().nth(tab.session.bug().files[0].open.lines[0] - 1).unwrap().trim()
}

#[test]
fn paths_are_those_of_the_repository() {
    let till = class("Till");
    let cases = [
        (&["repo/src/main/java/shop/Till.java", "repo/pom.xml"][..], PATH),
        (&["src/main/java/shop/Till.java"], PATH),
        (&["main/src/main/java/shop/Till.java"], PATH),
        (&["shop/Till.java"], "shop/Till.java"),
        (&["core/src/shop/Till.java", "pom.xml"], "core/src/shop/Till.java"),
        (&["repo/src/main/java/shop/Till.java", "repo/.idea/Till.java"], PATH),
    ];
    for (paths, expected) in cases {
        let files: Vec<_> = paths.iter().map(|&path| (path, &till[..])).collect();
        let zip = archive::zip(&paths.iter().map(|path| (path.to_string(), till.clone())).collect::<Vec<_>>());
        let zipped = Sources::new(vec!["A.ZIP".into()], vec![InputFile { name: "A.ZIP".into(), bytes: zip }]).unwrap();
        for sources in [sources(&files), zipped] {
            assert_eq!(sources.files().iter().map(|file| &file.name).collect::<Vec<_>>(), [expected]);
        }
    }
    assert_refused(Sources::new(vec!["repo/pom.xml".into()], Vec::new()), &["no .java file"]);
}

#[test]
fn newer_sources_update_the_open_file_with_its_marks_and_edits() {
    let mut tab = with_till_open(&class("Till"));
    tab.type_over("C90;", "edited;");
    let newer = class("Till").replace("class Till {\n", "class Till {\n    int a;\n    int b;\n");
    tab.session.load_sources(&sources(&[(PATH, &newer)])).unwrap();
    assert_eq!((tab.text(), marked_code(&tab)), (&newer.replace("C90;", "edited;")[..], "return n + Till.C49;"));
    assert_eq!((&**tab.session.bug().files[0].as_loaded(), tab.titles().len()), (&newer[..], 1));
    tab.undo();
    assert_eq!(
        (tab.text(), marked_code(&tab)),
        (&class("Till").replace("C90;", "edited;")[..], "return n + Till.C49;")
    );
}

#[test]
fn edits_that_clash_with_newer_sources_are_kept_as_another_bug() {
    let mut tab = with_till_open(&class("Till"));
    tab.type_over("C90;", "edited;");
    tab.session.load_sources(&sources(&[(PATH, &class("Till").replace("C90;", "newer;"))])).unwrap();
    let (kept, title) = tab.session.bugs().pop().unwrap();
    assert!(tab.text().contains("newer;") && title.starts_with("Earlier"));
    assert!(tab.session.bug_with_id(&kept).unwrap().files[0].open.text.contains("edited;"));
}

#[test]
fn a_pasted_or_lone_file_becomes_the_projects() {
    let mut tab = Browser::new().tab();
    tab.paste(&class("Till"));
    let other_package = class("Till").replace("shop;", "bank;");
    let sources = sources(&[(PATH, &class("Till")), ("src/main/java/bank/Till.java", &other_package)]);
    tab.session.load_sources(&sources).unwrap();
    let lone = OpenFile::from_disk("Till.java", other_package.as_bytes()).unwrap();
    tab.session.open_files(vec![lone], Some(&sources)).unwrap();
    let names: Vec<_> = tab.session.bug().files.iter().map(|file| &file.open.name).collect();
    assert_eq!(names, [PATH, "src/main/java/bank/Till.java"]);
}

#[test]
fn loaded_lines_are_followed_through_a_patch_whose_reverse_is_known() {
    let mut file: BugFile = with_till_open(&class("Till")).session.bug().files[0].clone();
    let line = "        return n + Till.C49;\n";
    let guarded = class("Till").replace(line, &format!("        if (n > 0) {{\n    {line}        }}\n"));
    file.rewrite(&guarded.replace("        return n + Till.C0;\n", ""));
    assert_eq!(
        (file.lines_now(&[3, 4, 151, 154]), &file.open.lines[..]),
        (vec![Some(3), None, Some(151), Some(155)], &[151][..])
    );
    assert!(file.would_revert(&guarded) && !file.would_revert(&file.open.text.replace("n > 0", "n >= 0")));
}

#[test]
fn an_edit_changes_no_other_byte_of_a_latin_1_file_with_mixed_line_ends() {
    let on_disk = b"// caf\xe9\r\nint a = 1; // \xfc\nint b;\r\nint c;";
    let mut tab = Browser::new().tab();
    tab.session.open_files(vec![OpenFile::from_disk("A.java", on_disk).unwrap()], None).unwrap();
    tab.type_over("a = 1", "a = 2");
    tab.type_over("int c;", "int n;\nint c;");
    let file = &tab.session.bug().files[0];
    let edited = b"// caf\xe9\r\nint a = 2; // \xfc\nint b;\r\nint n;\r\nint c;";
    assert_eq!(file.open.bytes(), edited);
    assert_eq!(file.diff_to(edited).unwrap(), fixpick_core::change::unified_diff("A.java", on_disk, edited));
}

#[test]
fn a_compiled_or_binary_file_is_refused() {
    assert_refused(OpenFile::from_disk("A.class", b"\xca\xfe\xba\xbe\0\0\0\x3d"), &["A.class", "compiled", ".java"]);
    assert_refused(OpenFile::from_disk("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\r"), &["not a text file"]);
}

#[test]
fn another_projects_sources_start_a_new_bug() {
    let mut tab = with_till_open(&class("Till"));
    tab.session.type_in(|bug| bug.test_output = "the till's trace".into());
    tab.session.load_sources(&sources(&[("bank/src/Ledger.java", &class("Ledger"))])).unwrap();
    assert_eq!((tab.titles(), &tab.session.bug().test_output[..]), (vec!["repo: Till.java".into(), "bank".into()], ""));
}

#[test]
fn a_newer_version_that_is_pasted_keeps_the_marks() {
    let mut tab = with_till_open(&class("Till"));
    tab.paste(&class("Till").replace("class Till {\n", "class Till {\n    int added;\n"));
    assert_eq!(marked_code(&tab), "return n + Till.C49;");
}
