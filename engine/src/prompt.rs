//! The project as a model gets to see it.

use fixpick_core::change::{Change, Tree};
use fixpick_core::failure::Failure;
use fixpick_core::java::SourceFile;
use fixpick_core::locate::Location;
use fixpick_core::model::Question;
use fixpick_core::text::decode;

use crate::workspace::objection_to;
use crate::{Bug, Result, Validator, path_in};

pub(super) struct Context {
    files: Vec<SourceFile>,
    lines: Vec<(usize, usize)>,
    failures: Vec<Failure>,
    report: String,
}

impl Context {
    pub fn new(bug: &Bug, located: &[Location], report: String, validator: &Validator) -> Result<Self> {
        let mut places = Vec::from_iter(located.iter().map(|place| (place.file.clone(), place.line)));
        if located.is_empty() {
            for file in &bug.files {
                let path = path_in(validator.project(), &file.path)?;
                places.extend(file.lines.iter().map(|&line| (path.clone(), line)));
            }
        }
        let snapshot = &validator.snapshot;
        let read = |path: &String| Some(SourceFile { name: path.clone(), text: decode(&snapshot.read(path)?).into() });
        let mut files = Vec::from_iter(snapshot.paths().iter().filter(|path| path.ends_with(".java")).filter_map(read));
        files.retain(|file| {
            objection_to(&file.name, false).is_none()
                || file.is_test()
                || places.iter().any(|place| place.0 == file.name)
        });
        let index = |path: &String| files.binary_search_by(|file| file.name.cmp(path)).ok();
        let lines = places.iter().filter_map(|(path, line)| Some((index(path)?, *line))).collect();
        let seen = &validator.baseline().failures;
        Ok(Self { files, lines, failures: if seen.is_empty() { &bug.failures } else { seen }.clone(), report })
    }

    fn question(&self) -> Question<'_> {
        let mut question = Question::new(&self.files, &self.lines);
        (question.failures, question.report) = (&self.failures, &self.report);
        question
    }

    pub fn prompt(&self, most_tokens: usize) -> Result<String> {
        let mut question = self.question();
        question.most_tokens = most_tokens;
        Ok(question.prompt()?)
    }

    pub fn change_in(&self, answer: &str, validator: &Validator) -> fixpick_core::Result<Change> {
        self.question().read_answer(answer, &|path| validator.snapshot.read(path))
    }
}
