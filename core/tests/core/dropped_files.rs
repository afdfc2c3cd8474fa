//! A file that is dropped on the editor goes where it belongs.

use fixpick_core::session::{DroppedFiles, completes_coverage};

fn paths(names: &str) -> Vec<String> {
    names.split(' ').map(String::from).collect()
}

#[test]
fn each_kind_of_file_is_told_from_the_others() {
    let trace = "java.lang.NullPointerException\n\tat shop.Cart.total(Cart.java:16)\n";
    let drops = [
        ("Cart.java Order.java", "", DroppedFiles::Code),
        ("Cart.txt", "package shop;\nclass Cart {}", DroppedFiles::Code),
        ("shop/pom.xml shop/src/Cart.java shop/target/jacoco.xml", "", DroppedFiles::Sources),
        ("shop.zip", "", DroppedFiles::Sources),
        ("build.log", "[INFO] Scanning for projects", DroppedFiles::TestOutput),
        ("stderr", trace, DroppedFiles::TestOutput),
        ("surefire-reports/TEST-shop.CoverageTest.xml", "<testsuite>", DroppedFiles::TestOutput),
        ("out/spectra.csv out/matrix.txt out/tests.csv", "", DroppedFiles::Coverage),
        ("matrix.gz", "", DroppedFiles::Coverage),
        ("report.xml", "<!DOCTYPE report PUBLIC \"-//JACOCO//DTD Report 1.1//EN\"", DroppedFiles::Coverage),
        ("bug.case.json", "", DroppedFiles::Case),
    ];
    for (names, start, kind) in drops {
        assert_eq!(DroppedFiles::of(&paths(names), start.as_bytes()), kind, "{names}");
    }
}

#[test]
fn a_matrix_and_its_spectra_can_be_chosen_one_after_the_other() {
    let chosen = ["spectra.csv", "matrix.gz", "spectra matrix", "jacoco.xml"];
    assert_eq!(chosen.map(|now| completes_coverage("matrix.txt", &paths(now))), [true, false, false, false]);
}
