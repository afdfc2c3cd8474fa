//! Completes the names of error classes, and recognises the ones that are assertion failures.

use super::names::simple_name;

const PACKAGES: [(&str, &str); 12] = [
    (
        "java.lang",
        "ArithmeticException ArrayIndexOutOfBoundsException ArrayStoreException AssertionError ClassCastException \
         ClassNotFoundException CloneNotSupportedException Error Exception ExceptionInInitializerError \
         IllegalAccessException IllegalArgumentException IllegalMonitorStateException IllegalStateException \
         IndexOutOfBoundsException InstantiationException InterruptedException NegativeArraySizeException \
         NoClassDefFoundError NoSuchFieldException NoSuchMethodError NoSuchMethodException NullPointerException \
         NumberFormatException OutOfMemoryError RuntimeException SecurityException StackOverflowError \
         StringIndexOutOfBoundsException Throwable UnsupportedOperationException",
    ),
    (
        "java.io",
        "EOFException FileNotFoundException IOException NotSerializableException UncheckedIOException UnsupportedEncodingException",
    ),
    (
        "java.util",
        "ConcurrentModificationException EmptyStackException InputMismatchException MissingResourceException NoSuchElementException",
    ),
    ("java.util.concurrent", "CompletionException ExecutionException TimeoutException"),
    ("java.util.regex", "PatternSyntaxException"),
    ("java.lang.reflect", "InvocationTargetException"),
    ("java.text", "ParseException"),
    ("java.time", "DateTimeException"),
    ("junit.framework", "AssertionFailedError ComparisonFailure"),
    ("org.junit.internal", "ArrayComparisonFailure"),
    ("org.opentest4j", "MultipleFailuresError"),
    (
        "org.mockito.exceptions.verification",
        "WantedButNotInvoked NeverWantedButInvoked TooManyActualInvocations ArgumentsAreDifferent",
    ),
];

/// The full names of common error classes.
pub fn known_errors() -> impl Iterator<Item = String> {
    PACKAGES.iter().flat_map(|(package, names)| names.split_whitespace().map(move |name| format!("{package}.{name}")))
}

/// Whether this qualified name is among the [`known_errors`].
pub(crate) fn is_known(class: &str) -> bool {
    known_errors().any(|known| known == class)
}

/// Expands a short error name to a qualified one, looking in the [`known_errors`] and then in `others`.
///
/// The name may also lack its `Exception` or `Error` suffix, as in Surefire's summary. It is returned unchanged if it
/// matches no class, or only matches several of `others`.
pub fn qualify(typed: &str, others: &[&str]) -> String {
    let typed = typed.trim();
    if typed.contains('.') {
        return typed.to_string();
    }
    let fits = |class: &str| {
        let name = simple_name(class);
        let short = name.strip_suffix("Exception").or(name.strip_suffix("Error")).filter(|short| !short.is_empty());
        name.eq_ignore_ascii_case(typed) || short.is_some_and(|short| short.eq_ignore_ascii_case(typed))
    };
    let candidates: Vec<_> = others.iter().filter(|class| fits(class)).collect();
    known_errors().find(|class| fits(class)).unwrap_or_else(|| match candidates[..] {
        [only] => only.to_string(),
        _ => typed.to_string(),
    })
}

/// Whether an error class is an assertion failure, which only says that a test's expectation was not met.
pub fn is_assertion(class: &str) -> bool {
    const ENDINGS: [&str; 4] = ["AssertionError", "AssertionFailedError", "AssertError", "ComparisonFailure"];
    /// Prefixes of assertion classes: whole packages, and single classes.
    const STARTS: [&str; 11] = [
        "org.opentest4j.",
        "org.mockito.exceptions.verification.",
        "com.google.common.truth.",
        "io.kotest.assertions.",
        "org.jmock.api.ExpectationError",
        "mockit.internal.MissingInvocation",
        "mockit.internal.UnexpectedInvocation",
        "com.github.tomakehurst.wiremock.client.VerificationException",
        "org.scalatest.exceptions.TestFailedException",
        "munit.FailException",
        "munit.ComparisonFailException",
    ];
    /// Packages in which only `*Error` and `*Failure` classes are assertions. Their other exceptions report misuse.
    const WITH_ERRORS: [&str; 4] = ["org.assertj.", "org.spockframework.runtime.", "org.dbunit.", "org.fest."];
    let is_error = class.ends_with("Error") || class.ends_with("Failure");
    ENDINGS.iter().any(|ending| class.ends_with(ending))
        || STARTS.iter().any(|start| class.starts_with(start))
        || (is_error && WITH_ERRORS.iter().any(|start| class.starts_with(start)))
}
