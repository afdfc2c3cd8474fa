//! Coverage that people bring and that cannot be used as it is, with the mend for each.

use super::plain_name;

const JACOCO_MEND: &str = "In a Maven or Gradle project, `fixpick cover -o DIR` measures each test. Or bring one JaCoCo \
                           XML report for each test.";

/// Why a file of this name cannot be read.
pub(super) fn objection_to(path: &str) -> Option<String> {
    let name = plain_name(path);
    if name.ends_with(".exec") || name.ends_with(".ec") {
        Some(format!("{path}: JaCoCo's raw data names no lines, and does not say which test failed. {JACOCO_MEND}"))
    } else if name == "jacoco.csv" || name == "jacocotestreport.csv" || name.ends_with(".html") {
        Some(format!("{path}: this report adds all tests up, and has no line for each. {JACOCO_MEND}"))
    } else if name.ends_with(".ser") {
        Some(format!(
            "{path}: this is GZoltar's raw data. Run its fl-report goal or faultLocalizationReport command at line \
             granularity, and bring the folder with spectra.csv and matrix.txt."
        ))
    } else {
        None
    }
}
