//! Builds the prompt for a language model, and turns the answer that the user pastes into patches.

use fixpick_core::change::unified_diff;
use fixpick_core::failure::{Failure, typed_errors};
use fixpick_core::java::decode_source;
use fixpick_core::model::{Question, Reading, WHAT_TO_ASK};
use fixpick_core::session::Rewrite;

use super::project::PatchInputs;
use super::{ModelPatch, SuggestInput};

impl PatchInputs {
    fn with_question<T>(&self, input: &SuggestInput, ask: impl FnOnce(&Question) -> T) -> T {
        let files = input.files.iter().enumerate();
        let lines: Vec<_> =
            files.flat_map(|(index, file)| file.open.lines.iter().map(move |&line| (index, line))).collect();
        let typed = typed_errors(&input.errors).into_iter().map(|error| Failure { error, ..Failure::default() });
        let typed: Vec<_> = typed.collect();
        let failures = if self.failures.is_empty() { &typed } else { &self.failures };
        ask(&Question { failures, report: &input.report, ..Question::new(&self.files, &lines) })
    }

    pub fn prompt(&self, input: &SuggestInput) -> fixpick_core::Result<String> {
        self.with_question(input, |question| question.prompt())
    }

    /// Parses a model's answer. Returns one patch for each way to interpret it, the likeliest first.
    pub fn read_answer(&self, input: &SuggestInput, answer: &str) -> Result<Vec<ModelPatch>, String> {
        let place = |name: &str| input.files.iter().position(|file| file.open.name == name);
        let bytes_of = |name: &str| Some(self.bytes[place(name)?].clone());
        let readings = self.with_question(input, |question| question.read_answer(answer, &bytes_of));
        Ok(readings.map_err(|why| format!("{why}. {WHAT_TO_ASK}"))?.into_iter().map(patch_of).collect())
    }
}

fn patch_of(Reading { change, cautions }: Reading) -> ModelPatch {
    let mut patch = ModelPatch { rewrites: Vec::new(), diff: String::new(), cautions };
    for (path, file) in change.files() {
        let (old, new) = (file.old.as_deref().unwrap_or_default(), file.new.as_deref().unwrap_or_default());
        patch.diff += &decode_source(&unified_diff(path, old, new));
        patch.rewrites.push(Rewrite { path: path.to_string(), text: decode_source(new).into() });
    }
    patch
}
