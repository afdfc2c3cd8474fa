//! Diffs as tools really write them.

use std::collections::BTreeMap;

use fixpick_core::change::{Change, Tree};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::assert_refused;

const PATH: &str = "core/src/main/java/shop/Cart.java";
const CART: &str = "class Cart {\n  int a;\n\n  int total() {\n    return a;\n  }\n}\n";
const HUNK: &str = "@@ -2,5 +2,5 @@\n   int a;\n \n   int total() {\n-    return a;\n+    return a + 1;\n   }\n";

struct Files(Vec<String>, BTreeMap<String, Vec<u8>>);

impl Tree for Files {
    fn paths(&self) -> &[String] {
        &self.0
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.1.get(path).cloned()
    }
}

fn project(files: &[(&str, &[u8])]) -> Files {
    let files: BTreeMap<_, _> = files.iter().map(|(path, bytes)| (path.to_string(), bytes.to_vec())).collect();
    Files(files.keys().cloned().collect(), files)
}

/// Each changed path with its new text.
fn applied(diff: impl AsRef<[u8]>, files: &[(&str, &[u8])]) -> fixpick_core::Result<Vec<(String, Option<String>)>> {
    let change = Change::from_diff(diff.as_ref(), &project(files))?;
    let text = |bytes: &Vec<u8>| bytes.iter().map(|&byte| char::from(byte)).collect::<String>();
    Ok(change.files().map(|(path, file)| (path.to_string(), file.new.as_ref().map(text))).collect())
}

#[track_caller]
fn assert_fixes_cart(diff: impl AsRef<[u8]>) {
    let result = applied(&diff, &[(PATH, CART.as_bytes()), ("other/src/main/java/shop/Till.java", b"")]);
    let expected = vec![(PATH.to_string(), Some(CART.replace("return a", "return a + 1")))];
    assert_eq!(result, Ok(expected), "{}", String::from_utf8_lossy(diff.as_ref()));
}

#[test]
fn a_file_is_found_however_it_is_named() {
    let names = [
        (format!("a/{PATH}"), format!("b/{PATH}")),
        (PATH.into(), PATH.into()),
        (format!("./{PATH}.orig\t2026-01-02 03:04:05 +0000"), format!("./{PATH}\t2026-01-02 03:04:06 +0000")),
        (format!("/tmp/run 7/buggy/{PATH}"), format!("/tmp/run 7/fixed/{PATH}")),
        (format!("C:\\work\\{}", PATH.replace('/', "\\")), format!("C:\\work\\{}", PATH.replace('/', "\\"))),
        ("/shop/Cart.java".into(), "/shop/Cart.java".into()),
        ("Cart.java".into(), "/tmp/patched.java".into()),
        (format!("../{PATH}  2026-01-02"), "-".into()),
        (format!("\"a/{}\"", PATH.replace("Cart", "\\103art")), format!("\"b/{}\"", PATH.replace("Cart", "\\103art"))),
    ];
    for (old, new) in names {
        assert_fixes_cart(format!("--- {old}\n+++ {new}\n{HUNK}"));
    }
}

#[test]
fn carriage_returns_alone_are_named_as_the_cause() {
    let diff = format!("--- a/{PATH}\n+++ b/{PATH}\n{HUNK}").replace('\n', "\r");
    assert_refused(applied(diff, &[(PATH, CART.as_bytes())]), &["carriage return"]);
}

#[test]
fn a_hunks_numbers_and_wrapping_do_not_matter() {
    let clean = format!("--- a/{PATH}\n+++ b/{PATH}\n{HUNK}");
    let diffs = [
        clean.replace("-2,5 +2,5", "-2,2 +2,2"),
        clean.replace("-2,5 +2,5", "-40,9 +40,12"),
        clean.replace("@@ -2,5 +2,5 @@", "@@ ... @@"),
        clean.replace("\n \n", "\n\n"),
        clean.replace('\n', "\r\n"),
        clean.replace("   int", "\tint"),
        clean.trim_end().to_string(),
        format!("From 1a2b Mon Sep 17 00:00:00 2001\nSubject: Mend\n\n@@ -1 +1 @@ was wrong\n---\n{clean}"),
        clean.lines().map(|line| format!("\u{1b}[32m{line}\u{1b}[m\n")).collect(),
        format!("\u{feff}{clean}\n\n"),
        format!("The fix:\n```diff\n{clean}```\n- It adds one.\n"),
        format!(
            "Subject: Fix\n\n---\n Cart.java | 2 +-\n\ndiff --git a/{PATH} b/{PATH}\nindex 1..2 100644\n{clean}-- \n2.39.5\n\n"
        ),
    ];
    diffs.iter().for_each(assert_fixes_cart);
    assert_fixes_cart(
        [0xff, 0xfe].into_iter().chain(clean.encode_utf16().flat_map(u16::to_le_bytes)).collect::<Vec<_>>(),
    );
}

#[test]
fn the_files_own_line_ends_and_encoding_stay() {
    let on_disk = b"// caf\xe9\r\nint a;\r\nint b;";
    let diff = "--- A.java\n+++ A.java\n@@ -1,3 +1,4 @@\n // caf\u{e9}\n-int a;\n+long a;\n int b;\n+int c;\n";
    let expected = "// caf\u{e9}\r\nlong a;\r\nint b;\r\nint c;\r\n";
    assert_eq!(applied(diff, &[("A.java", on_disk)]).unwrap(), [("A.java".into(), Some(expected.into()))]);
}

#[test]
fn added_letters_get_the_files_encoding_however_the_diff_was_saved() {
    let diff = "--- A.java\n+++ A.java\n@@ -2 +2 @@\n-int a;\n+int größe;\n";
    let in_latin_1: Vec<_> = diff.chars().map(|letter| letter as u8).collect();
    for diff in [diff.as_bytes(), &in_latin_1] {
        let patched = applied(diff, &[("A.java", b"// caf\xe9\nint a;\n")]).unwrap();
        assert_eq!(patched, [("A.java".into(), Some("// café\nint größe;\n".into()))]);
    }
}

#[test]
fn files_are_added_deleted_and_renamed() {
    let cart = [(PATH, CART.as_bytes())];
    let tax = PATH.replace("Cart", "Tax");
    for (old, new) in [
        ("/dev/null", format!("b/{tax}")),
        ("/dev/null", "shop/Tax.java".into()),
        (&format!("old/{tax}"), format!("/tmp/new/{tax}")),
    ] {
        let diff = format!("--- {old}\n+++ {new}\n@@ -0,0 +1 @@\n+class Tax {{}}\n");
        assert_eq!(applied(&diff, &cart).unwrap(), [(tax.clone(), Some("class Tax {}\n".into()))], "{diff}");
    }
    let removal: String = CART.lines().map(|line| format!("-{line}\n")).collect();
    assert_eq!(
        applied(format!("--- a/{PATH}\n+++ /dev/null\n@@ -1,7 +0,0 @@\n{removal}"), &cart).unwrap(),
        [(PATH.into(), None)]
    );
    let rename =
        format!("diff --git a/{PATH} b/{tax}\nrename from {PATH}\nrename to {tax}\n--- a/{PATH}\n+++ b/{tax}\n{HUNK}");
    assert_eq!(
        applied(rename, &cart).unwrap(),
        [(PATH.into(), None), (tax, Some(CART.replace("return a", "return a + 1")))]
    );
}

#[test]
fn a_new_file_is_not_taken_for_a_namesake_elsewhere() {
    let other = "core/src/main/java/bank/Cart.java";
    let diff = format!("--- old/{other}\n+++ new/{other}\n@@ -0,0 +1 @@\n+class Cart {{}}\n");
    assert_eq!(applied(diff, &[(PATH, CART.as_bytes())]).unwrap(), [(other.into(), Some("class Cart {}\n".into()))]);
}

#[test]
fn a_diff_that_does_not_apply_says_why() {
    let (cart, header) = ([(PATH, CART.as_bytes())], "--- Cart.java\n+++ Cart.java\n");
    assert_refused(
        applied(format!("{header}{}", HUNK.replace("-    return a", "-    return b")), &cart),
        &[PATH, "hunk 1", "return b;"],
    );
    assert_refused(applied(format!("--- Till.java\n+++ Till.java\n{HUNK}"), &cart), &["no file Till.java"]);
    assert_refused(
        applied(format!("{header}{HUNK}"), &[cart[0], ("app/Cart.java", CART.as_bytes())]),
        &["could be", "app/Cart.java"],
    );
    assert_refused(applied(format!("--- /dev/null\n+++ b/{PATH}\n@@ -0,0 +1 @@\n+x\n"), &cart), &["exists already"]);
    assert_refused(applied("--- /dev/null\n+++ b/../Out.java\n@@ -0,0 +1 @@\n+x\n", &cart), &["not inside"]);
    assert_refused(applied(format!("{header}@@ @@\n-x\n+y\n"), &[("Cart.java", b"x\nx\n")]), &["2 places"]);
    assert_refused(applied(CART, &cart), &["not a unified diff"]);
}

fn texts() -> impl Strategy<Value = Option<Vec<u8>>> {
    let pieces: &[&[u8]] =
        &[b"a\n", b"b\n", b"a\r\n", b"\n", b"-- x\n", b"++ y\n", b"@@\n", b"}", b"\xe9\n", b"  a\n", b"```\n", b"\\\n"];
    prop::option::weighted(0.9, prop::collection::vec(select(pieces), 1..25).prop_map(|pieces| pieces.concat()))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_change_comes_back_from_its_own_diff(versions in [(texts(), texts()), (texts(), texts())]) {
        let (mut change, mut files) = (Change::default(), vec![("src/Kept.java", &b"x"[..])]);
        for (path, (old, new)) in ["src/A b.java", "src/\"é\".java"].into_iter().zip(&versions) {
            change.set(path, old.clone(), new.clone());
            files.extend(old.as_deref().map(|old| (path, old)));
        }
        prop_assume!(!change.is_empty());
        prop_assert_eq!(Change::from_diff(&change.to_diff(), &project(&files)), Ok(change));
    }

    #[test]
    fn whatever_is_read_from_damaged_diffs_starts_from_the_projects_files(
        pieces in prop::collection::vec(select(&["--- A\n+++ A\n@@ -1 +1 @@\n", "--- /dev/null\n+++ B\n@@\n", "@@ -9,0 +1 @@\n", " a\n", "-a\n", "+c\n", "\\ x\n", "\n", "@@ -18446744073709551615,1 +0 @@\n"][..]), 0..12),
    ) {
        let tree = project(&[("A", b"a\nb\na")]);
        if let Ok(change) = Change::from_diff(pieces.concat().as_bytes(), &tree) {
            prop_assert!(change.files().all(|(path, file)| file.old == tree.read(path)));
        }
    }
}
