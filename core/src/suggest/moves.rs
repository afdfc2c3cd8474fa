//! The categorical inputs of the ranker: the transformation that a candidate makes (its move), and its yes-or-no
//! properties (its tags).

use strum::{EnumCount, IntoStaticStr, VariantArray};

/// The transformation that a candidate makes. It is more specific than a schema, and each move has its own weight.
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

/// A group of similar moves, which share one set of feature weights.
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
}

/// A yes-or-no property of a candidate. The tags up to and including `Modelled` describe its new code.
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
    /// The new code is copied from elsewhere in the project.
    Borrowed,
    /// The new code comes from the failing test, its failure message or the bug report.
    FromEvidence,
    /// The new code is existing code with a name or literal changed.
    Modelled,
    Constant,
    Negated,
    /// The new code compares with `==`.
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
    /// The old code is a literal.
    OldLiteral,
    /// The old code is a method call.
    OldCall,
    /// The old code occurs again in the same statement or in the previous one.
    OldRepeated,
    /// The result of a call is thrown away.
    DropsResult,
}

/// A set of tags, stored as bits.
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

    /// Keeps only the tags that describe the new code.
    pub fn of_new_code(self) -> Self {
        Self(self.0 & ((2 << Tag::Modelled as u32) - 1))
    }
}
