//! What the private copy of a project holds.

use crate::support::shop::*;
use crate::support::tools::*;
use crate::support::*;

#[test]
fn a_link_within_the_project_leads_to_the_patched_file() {
    let folder = fake_shop();
    folder.rename("shop/src", "shop/code");
    folder.link("shop/src", folder.path("shop/code"));
    let result = folder.json(&repair(BUG, CHECK));
    assert_eq!(result["patches"][0]["file"], "code/shop/Invoice.java");
    assert_eq!(best_patch(&result), ["return gross;"]);
}

#[test]
fn no_write_through_a_link_that_leaves_the_project_reaches_the_users_files() {
    let folder = fake_shop();
    folder.rename("shop/src", "shared");
    folder.link("shop/src", "../shared");
    folder.link("shop/parent", "..");
    let before = folder.snapshot("shared");
    let writes_in_place = script(r#"sed 's/return net;/return gross;/' "$2" > edited && cat edited > "$2""#);
    assert_eq!(folder.json(&folder.set_up_run(&[("Fixes", writes_in_place)]))["fixed_by"], "Fixes");
    assert_eq!(folder.snapshot("shared"), before);
}

#[test]
fn ignored_caches_and_build_output_stay_behind_and_other_ignored_files_come_along() {
    let folder = fake_shop();
    folder.write("shop/.gitignore", "build\n.idea\nlib\n");
    for file in ["shop/build/old.txt", "shop/.idea/workspace.xml", "shop/lib/needed.jar"] {
        folder.write(file, "");
    }
    // `build` is known to be output only because the command runs Ant.
    folder.write_program("../bin/ant", &format!("#!/bin/sh\n{CHECK}\n"));
    folder.run(&check("fix.diff", &format!("ls -A > {}; {ANT}", folder.quoted_path("seen"))));
    assert_eq!(
        sorted(folder.read("seen").lines()),
        [".gitignore", "bugs.json", "build.xml", "check.sh", "lib", "src", "test"]
    );
}

#[test]
fn an_ignored_folder_that_the_tests_turn_out_to_need_is_copied_after_all() {
    let folder = fake_shop();
    folder.write("shop/.gitignore", ".cache\n");
    folder.write("shop/.cache/setup.sh", "");
    assert_eq!(verdicts(&folder.json(&check("fix.diff", &format!("cat .cache/setup.sh && {CHECK}")))), ["passes"]);
}

#[test]
fn a_test_that_reads_a_file_outside_the_project_is_refused() {
    let folder = real_shop();
    folder.write("data.txt", "");
    folder.add_junit_test("DataTest", "new java.io.FileReader(\"../data.txt\").close();");
    let message = folder.refusal(&check("fix.diff", &format!("{CHECK} shop.DataTest")));
    assert_contains(&message, "../data.txt, which is outside the project");
}
