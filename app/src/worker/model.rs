//! The prompt that the user takes to a language model, and the answer that they bring back.

use fixpick_core::change::unified_diff;
use fixpick_core::failure::{Failure, typed_errors};
use fixpick_core::java::decode_source;
use fixpick_core::model::Question;

use super::outcome::JobResult;
use super::project::Marked;
use super::{ModelExchange, Rewritten, SuggestInput};

fn marked_lines(input: &SuggestInput) -> Vec<(usize, usize)> {
    let files = input.files.iter().enumerate();
    files.flat_map(|(index, file)| file.open.lines.iter().map(move |&line| (index, line))).collect()
}

impl Marked {
    pub fn asked(mut self, input: &SuggestInput, answer: &str) -> JobResult<ModelExchange> {
        if self.failures.is_empty() {
            self.failures
                .extend(typed_errors(&input.errors).into_iter().map(|error| Failure { error, ..Failure::default() }));
        }
        let lines = marked_lines(input);
        let question =
            Question { failures: &self.failures, report: &input.report, ..Question::new(&self.files, &lines) };
        let read = || self.rewrites(&question, input, answer).map_err(|error| error.to_string());
        Ok(ModelExchange { prompt: question.prompt()?, rewrites: (!answer.trim().is_empty()).then(read) })
    }

    fn rewrites(&self, question: &Question, input: &SuggestInput, answer: &str) -> JobResult<Vec<Rewritten>> {
        let place = |name: &str| input.files.iter().position(|file| file.open.name == name);
        let bytes_of = |name: &str| Some(self.bytes[place(name)?].clone());
        let change = question.read_answer(answer, &bytes_of)?;
        let mut rewrites = Vec::new();
        for (name, file) in change.files() {
            let (old, new) = (file.old.as_deref().unwrap_or_default(), file.new.as_deref().unwrap_or_default());
            let (own, open) = (unified_diff(name, old, new), place(name).map(|place| &input.files[place]));
            rewrites.push(Rewritten {
                open: open.map(|open| (open.id, decode_source(new).into())),
                shown: decode_source(&own).into(),
                diff: open.map_or(Ok(own), |open| open.diff_to(new))?,
            });
        }
        Ok(rewrites)
    }
}
