//! The changes found in the parts of an answer before they are combined, and the reasons why an answer may give none.

use super::members::WrittenMember;
use crate::suggest::Edit;

/// An edit with the index of its file.
pub(super) type FileEdit = (usize, Edit);

/// How an answer writes a change. If two forms change the same code, the one declared first here is taken as the fix,
/// and the other as an explanation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    Declaration,
    Diff,
    LooseLines,
}

/// The change that one method, diff or run of loose lines in an answer asks for.
pub(super) struct Suggestion {
    pub form: Form,
    /// The index of its block in the answer.
    pub block: usize,
    /// Above 0 if the prose calls it the fix, and below 0 if the prose rejects it or offers it as a second choice.
    pub prose_rating: i32,
    /// The edits for each way to interpret it, the likeliest first.
    pub variants: Vec<Vec<FileEdit>>,
}

/// An import, a field, a method or a class that the project lacks. It is added if the changed code names it.
pub(super) struct NewMember<'a> {
    pub member: WrittenMember<'a>,
    pub block: usize,
    /// The file that the answer explicitly puts it in, if any.
    pub stated_file: Option<usize>,
    /// The file that the prose is about.
    pub mentioned_file: Option<usize>,
}

/// Why an answer gives no change. If several reasons apply, the one declared last is reported. The text is shown to the
/// user, and is also sent to the model as feedback.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub(super) enum NoChange {
    #[default]
    #[strum(to_string = "the answer holds no Java code")]
    NoCode,
    #[strum(to_string = "the answer's code is the same as before")]
    SameAsBefore,
    #[strum(to_string = "the answer does not show where its lines go")]
    NoPlace,
    #[strum(to_string = "the answer changes none of the project's methods")]
    NoKnownMethod,
    #[strum(to_string = "the answer changes only tests or other files than the main sources")]
    OutsideMainSources,
    #[strum(to_string = "the lines that the answer's diff removes are in no single place of the source")]
    DiffDoesNotFit,
    #[strum(to_string = "the answer leaves out parts of a method, and it is not clear which")]
    UnclearOmission,
    #[strum(to_string = "the answer's code would not compile there, as when it uses a name that is not declared")]
    WouldNotCompile,
    #[strum(to_string = "the file does not parse with the answer's code in it")]
    DoesNotParse,
    #[strum(to_string = "the answer is cut off within its code, or its braces do not match")]
    CutOff,
    #[strum(to_string = "the answer changes too many places")]
    TooManyChanges,
}

/// Everything that has been found so far in an answer's blocks.
#[derive(Default)]
pub(super) struct Collected<'a> {
    pub suggestions: Vec<Suggestion>,
    pub new_members: Vec<NewMember<'a>>,
    /// The reason to report if no reading is found.
    pub problem: NoChange,
}

impl Collected<'_> {
    /// Records a reason why the answer may give no change, unless a more specific one is already recorded.
    pub fn note(&mut self, problem: NoChange) {
        self.problem = self.problem.max(problem);
    }
}
