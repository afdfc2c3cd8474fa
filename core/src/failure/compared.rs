//! Extracts the expected and actual values from a failed assertion's message.

use super::Failure;

/// The words between the two values in the messages of JUnit, Hamcrest, AssertJ and TestNG.
const SEPARATORS: [&str; 3] = ["but was", "but: was", "but found"];

impl Failure {
    /// The expected and actual values in a message such as `expected:<a[b]c> but was:<a[x]c>`.
    pub fn expected_and_actual(&self) -> Option<(String, String)> {
        let (before, after) = SEPARATORS.iter().find_map(|separator| self.message.split_once(separator))?;
        let marks_difference = self.error.ends_with("ComparisonFailure");
        let value = |text: &str| {
            let mut text = text.trim_start_matches(':').trim();
            for (open, close) in
                [('<', '>'), ('"', '"')].into_iter().chain(self.message.contains("but found").then_some(('[', ']')))
            {
                text = text.strip_prefix(open).and_then(|inner| inner.strip_suffix(close)).unwrap_or(text);
            }
            if marks_difference { text.replacen('[', "", 1).replacen(']', "", 1) } else { text.into() }
        };
        Some((value(before.rsplit_once("xpected")?.1), value(after)))
    }
}
