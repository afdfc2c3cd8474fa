//! Tests when `apply` writes a patch into the user's files, and when it refuses to.

use super::*;
use crate::{Applied, Cancel, Error, RepairOptions, Report, apply, files, repair};

const FAULTY: &str = "src/shop/Cart.java";

fn repaired(project: &Project) -> Report {
    repair(project, &RepairOptions { most_patches: Some(200), ..RepairOptions::default() }, &Monitor::silent()).unwrap()
}

#[test]
fn nothing_is_written_once_a_file_that_the_tests_depend_on_has_changed() {
    let existing = ["src/shop/Till.java", "test/shop/CartTest.java", "src/main/resources/rates.txt", "pom.xml"];
    let mut all = vec![(FAULTY, CART.as_bytes()), ("README.md", b""), ("test/mine.json", b"")];
    all.extend(existing.map(|name| (name, &b""[..])));
    let folder = folder_with(&all);
    let project = open(folder.path(), &cart_test(), Some((FAULTY, 5)));
    let report = repaired(&project);
    let assert_refused_for = |name: &str| {
        let refusal = apply(&project, &report, &[], &Monitor::silent()).unwrap_err().to_string();
        assert!(refusal.starts_with(&format!("{name}: it changed")), "{refusal}");
        assert_eq!(read(&folder, FAULTY), CART);
    };
    let write = |name: &str, text: &str| files::write(&folder.path().join(name), text.as_bytes()).unwrap();
    let remove = |name: &str| fs::remove_file(folder.path().join(name)).unwrap();
    for name in existing {
        write(name, "// edited");
        assert_refused_for(name);
        remove(name);
        assert_refused_for(name);
        write(name, "");
    }
    write("test/shop/NewTest.java", "");
    assert_refused_for("test/shop/NewTest.java");
    remove("test/shop/NewTest.java");

    ["README.md", "fix.diff", "target/generated-sources/Version.java"].iter().for_each(|name| write(name, "new"));
    write("test/mine.json", "new");
    let history = folder.path().join("test/mine.json");
    assert_eq!(apply(&project, &report, &[&history], &Monitor::silent()), Ok(Applied::Fully));
    assert_eq!(read(&folder, FAULTY), CART.replace("return net;", "return gross;"));
}

#[test]
fn nothing_is_written_after_an_interruption() {
    let folder = shop();
    let project = open(folder.path(), &cart_test(), Some((FAULTY, 5)));
    let (report, cancel) = (repaired(&project), Cancel::default());
    cancel.cancel();
    assert_eq!(apply(&project, &report, &[], &Monitor::new(cancel, |_| {})), Err(Error::Cancelled));
    assert_eq!(read(&folder, FAULTY), CART);
}

#[test]
fn a_patch_with_a_caution_is_not_applied() {
    let cart = CART.replace("int gross = net + tax;", "System.out.println(tax);");
    let folder = folder_with(&[(FAULTY, cart.as_bytes())]);
    let only_deleting_passes = format!("test $(grep -c ';' {FAULTY}) = 2 || {{ {JUNIT_FAILURE}; }}");
    let project = open(folder.path(), &only_deleting_passes, Some((FAULTY, 4)));
    assert_eq!(apply(&project, &repaired(&project), &[], &Monitor::silent()), Ok(Applied::HeldBack));
    assert_eq!(read(&folder, FAULTY), cart);
}

#[test]
fn nothing_is_applied_after_a_build_setting_has_changed() {
    for setting in ["settings.gradle", "gradle.properties", "gradle/libs.versions.toml"] {
        let folder = folder_with(&[("src/shop/Cart.java", CART.as_bytes()), (setting, b"old")]);
        let project = open(folder.path(), &cart_test(), Some(("src/shop/Cart.java", 5)));
        let report = repaired(&project);
        fs::write(folder.path().join(setting), "new").unwrap();

        let refusal = apply(&project, &report, &[], &Monitor::silent()).unwrap_err().to_string();
        assert!(refusal.contains(setting), "{refusal}");
        assert_eq!(read(&folder, "src/shop/Cart.java"), CART);
    }
}
