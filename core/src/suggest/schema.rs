//! The kinds of change that Fixpick's patches make.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, VariantArray};

/// A kind of change: ELIXIR's eight, and Fixpick's own. Each has a file in `schemas`.
///
/// The schemas run in this order. Those that make few candidates come first, because the first of two equal candidates
/// is kept, and the limit on candidates cuts off the last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, Display, EnumCount, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Schema {
    WidenType,
    ChangeType,
    ChangeModifier,
    ChangeOperator,
    ChangeArithmetic,
    ChangeLiteral,
    NullGuard,
    RangeGuard,
    CastGuard,
    DeleteStatement,
    MoveStatement,
    UnwrapCall,
    ChangeCase,
    ChangeCall,
    ChangeReturn,
    ChangeCondition,
    ChangeValue,
    WrapCall,
    ReplaceStatement,
    WrapStatement,
    Conditional,
    InsertStatement,
    InsertCall,
    InsertGuard,
}
