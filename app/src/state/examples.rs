//! The example bugs, which are compiled in from public/examples.

use std::sync::LazyLock;

use fixpick_core::case::CaseFile;
use fixpick_core::session::{Code, NamedBug, OpenCase, OpenFile};
use serde::Deserialize;

use super::view::Pane;

macro_rules! sources {
    ($($name:literal),*) => { [$(($name, include_str!(concat!(env!("FIXPICK_EXAMPLES"), "/", $name)))),*] };
}

const SOURCES: &[(&str, &str)] = &sources![
    "Booking.java",
    "Cart.java",
    "Download.java",
    "Money.java",
    "OrderLine.java",
    "OrderParser.java",
    "Playlist.java",
    "Settings.java"
];

/// What `fixpick repair --case` wrote for public/examples/timetable.
pub(super) const PROJECT_CASE: &[u8] = include_bytes!(concat!(env!("FIXPICK_EXAMPLES"), "/timetable.case.json"));

pub(super) fn is_project_case(case: &OpenCase) -> bool {
    static ID: LazyLock<String> = LazyLock::new(|| {
        OpenCase::id_of(&CaseFile::from_file("example", PROJECT_CASE).expect("a browser test opens every example"))
    });
    case.id == *ID
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Example {
    pub title: String,
    /// For a worked example, the pane that it demonstrates. `guide` says what to try there.
    pub pane: Option<Pane>,
    pub guide: String,
    summary: String,
    /// The example's files. Empty for the example project, which is opened from a case.
    files: Vec<ExampleFile>,
    error: String,
    /// The stack frame that throws `error`. `None` for a failed assertion.
    thrown_at: Option<String>,
}

#[derive(Clone, Deserialize)]
struct ExampleFile {
    name: String,
    lines: String,
}

pub fn examples() -> &'static [Example] {
    static EXAMPLES: LazyLock<Vec<Example>> = LazyLock::new(|| {
        serde_json::from_str(include_str!(concat!(env!("FIXPICK_EXAMPLES"), "/examples.json")))
            .expect("a browser test opens every example")
    });
    &EXAMPLES
}

fn source(name: &str) -> Option<&'static str> {
    SOURCES.iter().find(|source| source.0 == name).map(|source| source.1)
}

impl Example {
    pub fn is_project(&self) -> bool {
        self.files.is_empty()
    }

    /// Whether `bug` was opened from this example. Edits made since it was loaded are ignored.
    pub fn is_open_as(&self, bug: &NamedBug) -> bool {
        if self.is_project() {
            return bug.case.as_ref().is_some_and(is_project_case);
        }
        bug.files.iter().map(|file| Some(&**file.as_loaded())).eq(self.files.iter().map(|file| source(&file.name)))
    }

    pub fn code(&self) -> Code {
        let open = |ExampleFile { name, lines }: &ExampleFile| {
            let text = source(name)?.into();
            let mut file = OpenFile { name: name.clone(), text, ..OpenFile::default() };
            file.set_typed_lines(lines).ok().map(|()| file)
        };
        let errors = fixpick_core::failure::simple_name(&self.error).to_string();
        let test_output =
            self.thrown_at.as_ref().map(|frame| format!("{}\n\tat {frame}\n", self.error)).unwrap_or_default();
        Code { files: self.files.iter().filter_map(open).collect(), errors, test_output, report: self.summary.clone() }
    }
}
