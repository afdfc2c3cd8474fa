//! Fixpick overwrites and deletes only what it may have written, and other users cannot read its copies.

use crate::support::shop::*;
use crate::support::*;

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let folder = fake_shop();
    folder.write("notes.txt", "mine");
    folder.write("patches/2.diff", "mine");
    let before = folder.snapshot("");
    let table = [
        (repair(&format!("{BUG} -o {SHOP_INVOICE}"), CHECK), "is not a diff"),
        (repair(&format!("{BUG} --case notes.txt"), CHECK), "is not a case"),
        (repair(&format!("{BUG} --case fix.diff"), CHECK), "is not a case"),
        (format!("suggest {BUG} --top 2 -o patches"), "2.diff: it exists and is not a diff"),
    ];
    for (command, cause) in table {
        assert_contains(&folder.refusal(&command), cause);
        assert_eq!(folder.snapshot(""), before);
    }
    for _ in 0..2 {
        folder.run(&repair(&format!("{BUG} --top 3 -o fix.diff --case case.json.gz"), CHECK));
    }
}

#[test]
fn suggest_refuses_a_folder_with_a_higher_number_that_it_did_not_write() {
    let folder = fake_shop();
    folder.run("suggest Cart.java:6 --top 4 -o patches");
    folder.write("patches/4.diff", folder.read("fix.diff"));
    let before = folder.snapshot("patches");
    assert_contains(&folder.refusal("suggest Cart.java:5 --top 2 -o patches"), "patches/4.diff: it would be taken for");
    assert_eq!(folder.snapshot("patches"), before);
}

#[test]
fn the_copies_are_closed_to_other_users() {
    let folder = fake_shop();
    let test = format!("ls -ld \"$TMPDIR\"/fixpick-* >> \"$TMPDIR/listed\"; {CHECK}");
    folder.run(&check("fix.diff", &test));
    let listed = folder.read("../tmp/listed");
    assert!(!listed.is_empty() && listed.lines().all(|line| line.starts_with("drwx------")), "{listed}");
}

#[test]
fn an_empty_cache_variable_counts_as_unset() {
    let mut folder = Folder::empty();
    folder.write("pom.xml", "<project/>");
    folder.write_program("../bin/mvn", "#!/bin/sh\nexit 1\n");
    folder.set_variable("FIXPICK_CACHE", "");
    folder.set_variable("XDG_CACHE_HOME", folder.path("../tmp/cache"));
    folder.set_variable("HOME", folder.path("../tmp"));
    assert_matches(&folder.refusal("locate"), "whole output is in .*/tmp/.*fixpick/logs/");
    assert_eq!(folder.list(""), ["pom.xml"]);
}
