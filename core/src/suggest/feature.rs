//! The numbers that the ranker knows a candidate by.

use strum::{Display, EnumCount, VariantArray};

/// ELIXIR's four features, and then Fixpick's own. They come first among [`Weights::names`](super::Weights::names).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumCount, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Feature {
    Distance,
    Context,
    Frequency,
    Report,
    /// How alike the new and the old code are spelt.
    Likeness,
    InStatement,
    Unused,
    Local,
    Seen,
    /// The logarithm of the names added, and of the tokens removed.
    Added,
    Removed,
    /// The logarithm of the number of candidates of the same kind.
    Crowd,
    /// Whether the test error is the one that this kind of guard prevents.
    ErrorMatch,
    /// Whether the new code's type differs from the old code's.
    TypeChange,
    /// The share of its names that are parameters, that the statement before has, that the failing test has.
    Parameter,
    InPrevious,
    InTest,
    /// The share of its words in the failures' messages, the tests' names and the report's title.
    InFailure,
    /// The share of words that the new and the old code have in common.
    SharedWords,
    /// How much better than the old code it matches the name of the parameter or variable that takes it.
    Purpose,
    /// How like this place the one is that it was borrowed from, and whether that is in the same method.
    DonorLikeness,
    DonorNear,
    /// How unusual the new tokens are in this file: in all, and on average; and the old ones on average.
    Surprise,
    MeanSurprise,
    OldSurprise,
    /// The share of the token runs around the change that also stand elsewhere, nearby, or in the report.
    Echo,
    OldEcho,
    NearEcho,
    Quoted,
    /// The share of the faulty lines that it touches, and the logarithm of the other lines that it changes.
    Covers,
    Overreach,
    /// The logarithm of the number of candidates with the same move.
    MoveCrowd,
}
