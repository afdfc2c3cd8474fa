//! What `repair` makes of several passing patches, of patches that each fix a part, and of the build's libraries.

use crate::support::project::*;
use crate::support::*;

const TILL: &str = "src/main/java/m/Till.java";

/// A Maven project of one class with these members, which start in line 3. Its tests `t0`, `t1`, … have these bodies.
fn project_of(members: &str, tests: &[&str]) -> Folder {
    let folder = maven_project("meter");
    folder.remove("src");
    folder.write(TILL, format!("package m;\npublic class Till {{\n{members}\n}}\n"));
    let method = |(index, body)| format!("  @org.junit.Test public void t{index}() {{ {body} }}\n");
    let methods: String = tests.iter().enumerate().map(method).collect();
    folder.write(
        "src/test/java/m/TillTest.java",
        format!("package m;\nimport static org.junit.Assert.*;\npublic class TillTest {{\n{methods}}}\n"),
    );
    folder
}

#[test]
fn a_passing_patch_that_only_removes_code_comes_after_the_others_with_a_caution() {
    let folder = project_of(
        "  static int fee(int n) {\n    int fee = n;\n    fee *= 2;\n    return fee;\n  }",
        &["assertTrue(Till.fee(3) != 6 && Till.fee(3) < 12 && Till.fee(3) != 9);"],
    );
    // Each pass costs runs of Maven, so the search ends soon after the second.
    let patches = &folder.json(&format!("repair {TILL}:5 --all --top 8 --jobs 1"))["patches"];
    let deletion = patches.item_with("schema", "delete-statement");
    assert_eq!(patches[0]["cautions"], json!([]));
    assert_like(&deletion["cautions"], json!([containing("removes behaviour")]));
    assert!(deletion["score"].number() > patches[0]["score"].number(), "the deletion was tried first");
}

fn assert_two_fixes_are_combined(flags: &str) {
    let folder = project_of(
        "  static int net(int a, int b) {\n    return a + b;\n  }\n  static boolean fits(int n, int most) {\n    return n < most;\n  }",
        // The extreme values reject near misses such as `n < most + 1`, each of which would cost a run of Maven.
        &[
            "assertEquals(4, Till.net(7, 3)); assertEquals(8, Till.net(9, 1));",
            "assertTrue(Till.fits(5, 5) && Till.fits(4, 5) && !Till.fits(6, 5));
            assertTrue(Till.fits(0, Integer.MAX_VALUE) && Till.fits(Integer.MIN_VALUE, 0));",
        ],
    );
    let result = folder.json(&format!("repair {flags} --jobs 1"));
    assert_eq!(best_patch(&result), ["return a - b;", "return n <= most;"]);
    assert_like(&result["patches"][0], json!({ "targets": ["m.TillTest#t0", "m.TillTest#t1"], "cautions": [] }));
}

#[test]
fn edits_that_each_turn_one_chosen_target_green_are_combined() {
    assert_two_fixes_are_combined("--target TillTest");
}

#[test]
fn the_fixes_of_two_groups_are_combined() {
    assert_two_fixes_are_combined("");
}

#[test]
fn a_method_that_is_known_only_from_the_class_path_is_proposed() {
    let folder = project_of(
        "  static int day(java.time.LocalDate date) {\n    return date.getDayOfYear();\n  }",
        &["assertEquals(3, Till.day(java.time.LocalDate.of(2020, 5, 3)));"],
    );
    folder.edit(TILL, "package m;", "package m; import java.time.LocalDate;");
    assert_lacks(&folder.run(&format!("suggest {TILL}:4 --top 500")).stdout, "getDayOfMonth");
    assert_eq!(best_patch(&folder.json("repair --top 8 --jobs 1")), ["return date.getDayOfMonth();"]);
}
