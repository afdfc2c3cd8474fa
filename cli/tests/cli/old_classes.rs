//! A class that was compiled earlier never decides a verdict. These tests run real javac, Ant and JUnit.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::shop::*;
use crate::support::*;

#[test]
fn under_ant_each_patch_is_tested_on_its_own_classes_whatever_their_times() {
    let folder = real_shop();
    folder.write("shop/.gitignore", "");
    folder.write("shop/src/shop/Rates.java", "package shop;\nclass Rates {\n  static final int TAXED = 0;\n}\n");
    folder.edit(SHOP_INVOICE, "return net;", "return net + Rates.TAXED * tax;");
    folder.sh_exiting(1, &format!("cd shop && {ANT}"));
    let tomorrow = SystemTime::now() + Duration::from_secs(24 * 60 * 60);
    File::open(folder.path("shop/build/shop/Invoice.class")).unwrap().set_modified(tomorrow).unwrap();

    // Invoice inlines the constant, so it must be compiled again although the patch leaves it as it is.
    let taxed = |factor: u8| folder.diff_of("src/shop/Rates.java", "TAXED = 0", &format!("TAXED = {factor}"));
    folder.write("patches/1.diff", taxed(1));
    folder.write("patches/2.diff", taxed(2));
    // Neither the source nor the class of `Due` may be left for the last patch.
    let uses_due = folder.diff_of(INVOICE, "net + Rates.TAXED * tax", "Due.of(gross)");
    let adds_due = diff_adding("src/shop/Due.java", "package shop; class Due { static int of(int n) { return n; } }");
    folder.write("patches/3.diff", format!("{uses_due}{adds_due}"));
    folder.write("patches/4.diff", uses_due);
    assert_eq!(verdicts(&folder.json(&check("patches", ANT))), ["passes", "fails", "passes", "no_compile"]);
}

#[test]
fn the_old_class_of_a_deleted_source_is_gone_too() {
    let folder = real_shop();
    folder.write("shop/src/shop/Due.java", "package shop; class Due {}\n");
    folder.add_junit_test("DueTest", "new Due();");
    let build = "mkdir -p out && javac -J-XX:TieredStopAtLevel=1 -cp \"out:$JUNIT_CLASSPATH\" -d out \
                 src/shop/*.java test/shop/DueTest.java test/shop/InvoiceTest.java";
    folder.sh(&format!("cd shop && {build}"));
    folder.append("fix.diff", "--- a/src/shop/Due.java\n+++ /dev/null\n@@ -1 +0,0 @@\n-package shop; class Due {}\n");
    let test =
        format!("{build} && {JAVA} \"out:$JUNIT_CLASSPATH\" org.junit.runner.JUnitCore shop.InvoiceTest shop.DueTest");
    assert_eq!(verdicts(&folder.json_exiting(1, &check("fix.diff", &test))), ["no_compile"]);
}

#[test]
fn tests_that_run_from_old_classes_or_an_old_jar_or_the_users_own_folder_are_inconclusive() {
    let folder = real_shop();
    let assert_inconclusive = |test: &str| {
        let result = folder.json_exiting(2, &check("fix.diff --allow-write shop", test));
        assert_like(&result["patches"], json!([{ "verdict": "inconclusive", "reason": containing("built earlier") }]));
    };
    let junit_on =
        |classes: &str| format!("{JAVA} \"{classes}:$JUNIT_CLASSPATH\" org.junit.runner.JUnitCore shop.InvoiceTest");

    // This also leaves the classes in shop/build.
    folder.write("elsewhere.sh", format!("cd \"$(dirname \"$0\")/shop\" && {CHECK}"));
    assert_inconclusive(&format!("sh {}", folder.quoted_path("elsewhere.sh")));
    assert_inconclusive(&junit_on("build"));
    folder.sh("cd shop && jar cf app.jar -C build . && rm -r build");
    assert_inconclusive(&junit_on("app.jar"));
}
