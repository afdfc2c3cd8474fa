//! The diffs that `fixpick suggest` writes apply to the user's own bytes.

use crate::support::*;

/// Short enough for the first and last lines to be in every hunk.
const SOURCE: &str = "class Till { // café\n\tint sum(int a, int b) {\n\t\treturn a - b; // déjà\n\t}\n}\n";

fn assert_git_applies_them(encode: impl Fn(&str) -> Vec<u8>) {
    let folder = Folder::new();
    folder.write("src/Till.java", encode(SOURCE));
    folder.run("suggest src/Till.java:3 --top 50 -o patches");
    folder.sh(
        "git init --quiet && for diff in patches/*; do git -c core.autocrlf=false apply --check $diff || exit; done",
    );

    let (sum, _) = folder.snapshot("patches").into_iter().find(|(_, diff)| diff.contains("return a + b;")).unwrap();
    folder.sh(&format!("git -c core.autocrlf=false apply {sum}"));
    assert_eq!(folder.bytes("src/Till.java"), encode(&SOURCE.replace("a - b", "a + b")));
}

#[test]
fn git_applies_them_to_a_file_with_lf() {
    assert_git_applies_them(|text| text.into());
}

#[test]
fn git_applies_them_to_a_file_with_crlf() {
    assert_git_applies_them(|text| text.replace('\n', "\r\n").into());
}

#[test]
fn git_applies_them_to_a_file_with_a_byte_order_mark() {
    assert_git_applies_them(|text| format!("\u{feff}{text}").into());
}

#[test]
fn git_applies_them_to_a_file_in_latin_1() {
    assert_git_applies_them(|text| text.chars().map(|letter| u8::try_from(letter).unwrap()).collect());
}

#[test]
fn git_applies_them_to_a_file_without_a_final_newline() {
    assert_git_applies_them(|text| text.trim_end().into());
}

#[test]
fn gnu_patch_applies_one_to_a_path_with_a_space() {
    let folder = Folder::new();
    folder.write("my src/Cart.java", CART);
    folder.run("suggest 'my src/Cart.java:6' --top 1 -o out");
    folder.sh("patch -t -p1 < out/1.diff");
    assert_ne!(folder.read("my src/Cart.java"), CART);
}

#[test]
fn no_diff_of_an_earlier_run_is_left_beside_them() {
    let folder = Folder::new();
    folder.write("patches/notes.diff", "");
    folder.run("suggest Cart.java:6 --top 5 -o patches");
    folder.run("suggest Cart.java:5 --top 2 -o patches");
    assert_eq!(folder.list("patches"), ["1.diff", "2.diff", "notes.diff"]);
}
