//! What the ranker knows a candidate by: its move, its tags, and numbers beyond the first features.

use strum::{EnumCount, IntoStaticStr, VariantArray};

use super::{Action, Feature};

/// What a candidate does. Each move has a weight of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Move {
    Widen,
    OtherType,
    Cast,
    DropCast,
    RealDivision,
    Mask,
    Modifier,
    Throws,
    Boundary,
    Opposite,
    Operator,
    Negate,
    Sign,
    Identity,
    Regroup,
    OffByOne,
    DropOperand,
    AddOperand,
    FlipBoolean,
    OtherNumber,
    OtherText,
    AddItem,
    UseVariable,
    UseLiteral,
    UseExpression,
    UseEverywhere,
    UseUnused,
    OtherReceiver,
    Accessor,
    Rename,
    OtherConstant,
    AddArgument,
    DropArgument,
    Reorder,
    Chain,
    Wrap,
    Clamp,
    Unwrap,
    AddClause,
    AddInnerClause,
    OtherClause,
    DropClause,
    Conditional,
    KeepBranch,
    GuardExpression,
    GuardStatement,
    LeaveEarly,
    ClampVariable,
    NarrowElse,
    Catch,
    CallStatement,
    Assign,
    Leave,
    CopyStatement,
    OtherStatement,
    OtherExit,
    Delete,
    DeleteAllGiven,
    Unguard,
    Relocate,
    AddLabel,
    AddArm,
    OtherLabel,
}

/// Moves of one family share how much each feature counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Family {
    Tweak,
    Literal,
    Value,
    Name,
    Extension,
    Clause,
    Guard,
    Statement,
    Removal,
}

impl Move {
    pub fn family(self) -> Family {
        use Move::*;
        match self {
            Widen | OtherType | Cast | RealDivision | Mask | Modifier | Throws | Boundary | Opposite | Operator
            | Negate | Sign | Identity | Regroup | OffByOne | Reorder | FlipBoolean | OtherExit => Family::Tweak,
            OtherNumber | OtherText | AddItem | UseLiteral => Family::Literal,
            UseVariable | UseExpression | UseEverywhere | UseUnused | OtherReceiver | Accessor => Family::Value,
            Rename | OtherConstant | AddLabel | AddArm | OtherLabel => Family::Name,
            AddArgument | AddOperand | Chain | Wrap | Clamp => Family::Extension,
            AddClause | AddInnerClause | OtherClause | Conditional | GuardExpression | NarrowElse => Family::Clause,
            GuardStatement | LeaveEarly | ClampVariable | Catch => Family::Guard,
            CallStatement | Assign | Leave | CopyStatement | OtherStatement => Family::Statement,
            DropCast | DropOperand | DropArgument | Unwrap | DropClause | KeepBranch | Delete | DeleteAllGiven
            | Unguard | Relocate => Family::Removal,
        }
    }

    pub fn action(self) -> Action {
        match self {
            Self::Widen | Self::OtherType | Self::Modifier | Self::Throws => Action::Widen,
            Self::Cast | Self::DropCast | Self::RealDivision | Self::Mask => Action::Cast,
            Self::Boundary | Self::Opposite => Action::Boundary,
            Self::Negate | Self::Sign => Action::Negate,
            Self::OffByOne => Action::OffByOne,
            Self::UseVariable | Self::UseEverywhere | Self::UseUnused => Action::UseVariable,
            Self::AddArgument => Action::AddArgument,
            Self::DropArgument => Action::DropArgument,
            Self::Reorder | Self::Relocate => Action::Reorder,
            Self::GuardExpression => Action::GuardExpression,
            Self::LeaveEarly | Self::Leave => Action::LeaveEarly,
            _ => match self.family() {
                Family::Tweak => Action::Operator,
                Family::Literal => Action::UseLiteral,
                Family::Value => Action::UseExpression,
                Family::Name => Action::Rename,
                Family::Extension => Action::CallOnValue,
                Family::Clause => Action::AddClause,
                Family::Guard => Action::GuardStatement,
                Family::Statement => Action::CallStatement,
                Family::Removal => Action::DropClause,
            },
        }
    }
}

/// Something that holds of a candidate. Those up to `Modelled` say what its new code is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Tag {
    Variable,
    Literal,
    Access,
    Call,
    TakesArguments,
    NullTest,
    Comparison,
    /// From other code.
    Borrowed,
    /// From the failing test, its failure or the report.
    FromEvidence,
    /// Other code with a name or literal changed.
    Modelled,
    Constant,
    Negated,
    /// The new code tests for equality, as against order or inequality.
    Equality,
    WithZero,
    Or,
    InFront,
    ReturnsNothing,
    ReturnsValue,
    Throws,
    Skips,
    AtMethodStart,
    AtBlockStart,
    AtBlockEnd,
    /// The old code is a literal, is a call, or stands twice in the statement or the one before.
    OldLiteral,
    OldCall,
    OldRepeated,
    /// The result of a call is thrown away.
    DropsResult,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Tags(u32);

impl Tags {
    pub fn of(tag: Tag) -> Self {
        Self::default().with(tag)
    }

    pub fn with(self, tag: Tag) -> Self {
        self.with_if(tag, true)
    }

    pub fn with_if(self, tag: Tag, holds: bool) -> Self {
        Self(self.0 | u32::from(holds) << tag as u32)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, tag: Tag) -> bool {
        self.0 >> tag as u32 & 1 == 1
    }

    /// Only those that say what the new code is.
    pub fn of_new_code(self) -> Self {
        Self(self.0 & ((2 << Tag::Modelled as u32) - 1))
    }
}

/// The features after those of [`Feature`](super::Feature).
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Clue {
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

pub(super) const FEATURES: usize = Feature::COUNT + Clue::COUNT;

pub(super) const fn place_of(clue: Clue) -> usize {
    Feature::COUNT + clue as usize
}
