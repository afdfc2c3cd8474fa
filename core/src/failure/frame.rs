//! Parses and classifies the frames of a stack trace.

use serde::{Deserialize, Serialize};

use super::names::{is_name, is_test_class, without_parameters};

/// One line of a stack trace.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// The qualified class name, with `$` before a nested class.
    pub class: String,
    pub method: String,
    pub file: String,
    /// The line number, or 0 if the trace gives none.
    pub line: usize,
}

impl Frame {
    /// Reads `at loader/module/pkg.Class.method(File.java:12)`; JUnit 5 prints no `at`.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let line = line.trim();
        let (name, place) = line.strip_prefix("at ").unwrap_or(line).rsplit_once(')')?.0.rsplit_once('(')?;
        let (file, number) = place.split_once(':').unwrap_or((place, "0"));
        let is_file = file.contains('.') && file.chars().all(|c| c.is_alphanumeric() || "._$-".contains(c));
        if !is_file && !matches!(file, "Native Method" | "Unknown Source" | "SourceFile" | "<generated>") {
            return None;
        }
        let first_word = name.split(char::is_whitespace).next()?;
        let dot = if first_word == name {
            name.rfind('.')?
        } else {
            // Spock's and Kotlin's methods may be sentences, with dots of their own.
            let class = first_word.rfind(file.split('.').next()?)?;
            class + first_word[class..].find('.')?
        };
        let class = name[..dot].rsplit('/').find(|part| !part.starts_with("0x")).filter(|class| is_name(class))?;
        let line = if number.starts_with('-') { 0 } else { number.parse().ok()? };
        Some(Self { class: class.into(), method: name[dot + 1..].into(), file: file.into(), line })
    }

    /// A partial frame, for runners that print only a file or class name and a line. Its method is empty.
    pub(super) fn in_file(file: &str, line: usize) -> Self {
        let class = file.rsplit_once('.').map_or(file, |(class, _)| class);
        Self { class: class.into(), method: String::new(), file: file.into(), line }
    }

    /// The method's name in the source code. For a lambda, this is the enclosing method.
    pub(crate) fn written_method(&self) -> &str {
        match self.method.strip_prefix("lambda$") {
            Some(rest) => rest.rsplit_once('$').map_or(rest, |(method, _)| method),
            None => &self.method,
        }
    }

    pub(crate) fn is_in_test(&self) -> bool {
        !self.is_library() && is_test_class(&self.class)
    }

    /// Whether the frame is in the JDK, a test framework or a build tool.
    pub fn is_library(&self) -> bool {
        const LIBRARIES: [&str; 19] = [
            "com.intellij.rt.",
            "com.intellij.junit",
            "org.eclipse.jdt.internal.junit",
            "org.apache.maven.surefire.",
            "org.apache.tools.ant.taskdefs.optional.junit",
            "org.gradle.",
            "worker.org.gradle.",
            "java.",
            "jdk.",
            "sun.",
            "com.sun.proxy.",
            "junit.",
            "org.junit.",
            "org.testng.",
            "org.assertj.",
            "org.opentest4j.",
            "org.hamcrest.",
            "org.spockframework.",
            "spock.lang.",
        ];
        LIBRARIES.iter().any(|prefix| self.class.starts_with(prefix))
    }
}

/// The class of the outermost frame that runs the named test method, ignoring library frames.
pub(super) fn class_running<'f>(method: &str, frames: &'f [Frame]) -> Option<&'f str> {
    let is_the_test = |frame: &&Frame| without_parameters(frame.written_method()) == without_parameters(method);
    frames.iter().filter(|frame| !frame.is_library()).rfind(is_the_test).map(|frame| frame.class.as_str())
}
