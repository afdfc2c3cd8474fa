//! Recognises coverage formats that cannot be used, and explains what to provide instead.

use super::plain_name;

const JACOCO_MEND: &str = "In a Maven or Gradle project, `fixpick cover -o DIR` measures each test. Or provide one \
                           JaCoCo XML report for each test.";

/// An error message if the file's name shows an unsupported format, and otherwise `None`.
pub(super) fn objection_to(path: &str) -> Option<String> {
    let name = plain_name(path);
    if name.ends_with(".exec") || name.ends_with(".ec") {
        Some(format!("{path}: JaCoCo's raw data has no line numbers and does not say which test failed. {JACOCO_MEND}"))
    } else if name == "jacoco.csv" || name == "jacocotestreport.csv" || name.ends_with(".html") {
        Some(format!("{path}: this report sums up all tests, so it has no coverage per test. {JACOCO_MEND}"))
    } else if name.ends_with(".ser") {
        Some(format!(
            "{path}: this is GZoltar's raw data. Run its fl-report goal or faultLocalizationReport command at line \
             granularity, and provide the folder with spectra.csv and matrix.txt."
        ))
    } else {
        None
    }
}
