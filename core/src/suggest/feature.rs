//! The numeric features that the ranker scores a candidate patch by.

use strum::{Display, EnumCount, VariantArray};

/// A numeric feature of a candidate patch. The first four are ELIXIR's, and the rest are Fixpick's own. The features
/// come first in [`Weights::names`](super::Weights::names).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumCount, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Feature {
    /// How close to the faulty line the names in the new code are used.
    Distance,
    /// The share of the new code's words that occur on nearby lines or in the method's name.
    Context,
    /// How often the method uses the names in the new code.
    Frequency,
    /// How many of the new code's names and words occur in the bug report.
    Report,
    /// How alike the new and the old code are spelt.
    Likeness,
    /// The share of the new code's names that the faulty statement already uses.
    InStatement,
    /// Whether the new code reads a local or parameter that nothing else reads.
    Unused,
    /// The share of the new code's names that are locals or parameters.
    Local,
    /// Whether the new code, or the edited expression around it, already occurs in the file.
    Seen,
    /// The logarithm of the number of identifiers added.
    Added,
    /// The logarithm of the number of identifiers removed.
    Removed,
    /// The logarithm of the number of candidates with the same schema, move and kind of new code.
    Crowd,
    /// Whether the change addresses the test's error, as a null guard does a `NullPointerException`.
    ErrorMatch,
    /// Whether the new code's type differs from the old code's.
    TypeChange,
    /// The share of the new code's names that are parameters.
    Parameter,
    /// The share of the new code's names that occur in the previous statement.
    InPrevious,
    /// The share of the new code's names that occur in a failing test.
    InTest,
    /// The share of the new code's words that occur in the failure messages, the tests' names or the report's title.
    InFailure,
    /// The share of words that the new and the old code have in common.
    SharedWords,
    /// How much more than the old code the new code resembles the name of the parameter or variable that receives it.
    Purpose,
    /// For copied code, how similar its original surroundings are to the faulty line's.
    DonorLikeness,
    /// For copied code, whether it comes from the same method.
    DonorNear,
    /// How improbable the new tokens are under a trigram model of the file and related files, in total.
    Surprise,
    /// Like `Surprise`, but averaged over the new tokens.
    MeanSurprise,
    /// Like `MeanSurprise`, but for the old tokens.
    OldSurprise,
    /// The share of the token n-grams around the change that also occur outside the faulty lines.
    Echo,
    /// Like `Echo`, but for the old code.
    OldEcho,
    /// The share of the token n-grams around the change that also occur on nearby lines.
    NearEcho,
    /// The share of the token n-grams around the change that also occur in the bug report.
    Quoted,
    /// The share of the faulty lines that the change touches.
    Covers,
    /// The logarithm of one plus the number of changed lines that are not faulty lines.
    Overreach,
    /// The logarithm of the number of candidates with the same schema and move.
    MoveCrowd,
}
