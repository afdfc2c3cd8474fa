//! The coarse kinds of change, and the first features. Programs match on these, so they never grow.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, VariantArray};

/// ELIXIR's eight kinds of change, and one of Fixpick's own. Each further schema counts under the nearest of these;
/// [`Suggestion::schema`](super::Suggestion::schema) gives its own name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, Display, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Schema {
    WidenType,
    ChangeReturn,
    NullGuard,
    RangeGuard,
    ChangeOperator,
    ChangeCondition,
    ChangeCall,
    InsertCall,
    /// Another operand in an assignment or declaration.
    ChangeValue,
}

/// The move within a schema, roughly.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Display, EnumCount, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Action {
    Widen,
    Cast,
    GuardStatement,
    GuardExpression,
    LeaveEarly,
    Boundary,
    Operator,
    AddClause,
    AddComparison,
    DropClause,
    Negate,
    UseVariable,
    UseLiteral,
    UseExpression,
    OffByOne,
    Rename,
    AddArgument,
    DropArgument,
    Reorder,
    CallStatement,
    CallOnValue,
}

/// ELIXIR's four features, then some of Fixpick's. They come first among [`Weights::names`](super::Weights::names).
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
}
