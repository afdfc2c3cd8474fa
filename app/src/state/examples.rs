//! The example bugs of public/examples.

use fixpick_core::session::{Code, OpenFile};
use serde::Deserialize;

macro_rules! sources {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../public/examples/", $name)))),*] };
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

#[derive(Clone, Deserialize)]
pub struct Example {
    pub title: String,
    summary: String,
    files: Vec<ExampleFile>,
    error: String,
    /// The frame that throws it, unless it is an assertion's.
    thrown_at: Option<String>,
}

#[derive(Clone, Deserialize)]
struct ExampleFile {
    name: String,
    lines: String,
}

pub fn examples() -> &'static [Example] {
    static EXAMPLES: std::sync::LazyLock<Vec<Example>> = std::sync::LazyLock::new(|| {
        serde_json::from_str(include_str!("../../../public/examples/examples.json"))
            .expect("a browser test opens every example")
    });
    &EXAMPLES
}

impl Example {
    pub fn code(&self) -> Code {
        let open = |ExampleFile { name, lines }: &ExampleFile| {
            let text = SOURCES.iter().find(|source| source.0 == name)?.1.to_string();
            let mut file = OpenFile { name: name.clone(), text, ..OpenFile::default() };
            file.set_typed_lines(lines).ok().map(|()| file)
        };
        let errors = fixpick_core::failure::simple_name(&self.error).to_string();
        let test_output =
            self.thrown_at.as_ref().map(|frame| format!("{}\n\tat {frame}\n", self.error)).unwrap_or_default();
        Code { files: self.files.iter().filter_map(open).collect(), errors, test_output, report: self.summary.clone() }
    }
}
