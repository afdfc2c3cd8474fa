//! The grammar's node kinds and field names as types, so that a misspelling does not compile.

use std::sync::LazyLock;

use strum::EnumString;

/// The kind of a syntax node. It covers every named node of tree-sitter-java-orchard, and the few tokens that Fixpick
/// needs to recognise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, EnumString)]
#[cfg_attr(test, derive(strum::VariantArray))]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Kind {
    AnnotatedType,
    Annotation,
    AnnotationArgumentList,
    AnnotationTypeBody,
    AnnotationTypeDeclaration,
    AnnotationTypeElementDeclaration,
    ArgumentList,
    ArrayAccess,
    ArrayCreationExpression,
    ArrayInitializer,
    ArrayType,
    AssertStatement,
    AssignmentExpression,
    Asterisk,
    BinaryExpression,
    BinaryIntegerLiteral,
    Block,
    BlockComment,
    BooleanType,
    BreakStatement,
    CastExpression,
    CatchClause,
    CatchFormalParameter,
    CatchType,
    CharacterLiteral,
    ClassBody,
    ClassDeclaration,
    ClassLiteral,
    CompactConstructorDeclaration,
    ConstantDeclaration,
    ConstructorBody,
    ConstructorDeclaration,
    ContinueStatement,
    DecimalFloatingPointLiteral,
    DecimalIntegerLiteral,
    Dimensions,
    DimensionsExpr,
    DoStatement,
    ElementValueArrayInitializer,
    ElementValuePair,
    EnhancedForStatement,
    EnumBody,
    EnumBodyDeclarations,
    EnumConstant,
    EnumDeclaration,
    EscapeSequence,
    ExplicitConstructorInvocation,
    ExportsModuleDirective,
    ExpressionStatement,
    ExtendsInterfaces,
    False,
    FieldAccess,
    FieldDeclaration,
    FinallyClause,
    FloatingPointType,
    ForStatement,
    FormalParameter,
    FormalParameters,
    GenericType,
    Guard,
    HexFloatingPointLiteral,
    HexIntegerLiteral,
    Identifier,
    IfStatement,
    ImportDeclaration,
    InferredParameters,
    InstanceofExpression,
    IntegralType,
    InterfaceBody,
    InterfaceDeclaration,
    LabeledStatement,
    LambdaExpression,
    LineComment,
    LocalVariableDeclaration,
    MarkerAnnotation,
    MethodDeclaration,
    MethodInvocation,
    MethodReference,
    Modifier,
    Modifiers,
    ModuleBody,
    ModuleDeclaration,
    MultilineStringFragment,
    NullLiteral,
    ObjectCreationExpression,
    OctalIntegerLiteral,
    OpensModuleDirective,
    PackageDeclaration,
    ParenthesizedExpression,
    Pattern,
    Permits,
    Program,
    ProvidesModuleDirective,
    ReceiverParameter,
    RecordDeclaration,
    RecordPattern,
    RecordPatternBody,
    RecordPatternComponent,
    RequiresModifier,
    RequiresModuleDirective,
    Resource,
    ResourceSpecification,
    ReturnStatement,
    ScopedIdentifier,
    ScopedTypeIdentifier,
    SpreadParameter,
    StaticInitializer,
    StringFragment,
    StringInterpolation,
    StringLiteral,
    Super,
    SuperInterfaces,
    Superclass,
    SwitchBlock,
    SwitchBlockStatementGroup,
    SwitchExpression,
    SwitchLabel,
    SwitchRule,
    SynchronizedStatement,
    TemplateExpression,
    TernaryExpression,
    This,
    ThrowStatement,
    Throws,
    True,
    TryStatement,
    TryWithResourcesStatement,
    TypeArguments,
    TypeBound,
    TypeIdentifier,
    TypeList,
    TypeParameter,
    TypeParameters,
    TypePattern,
    UnaryExpression,
    UnderscorePattern,
    UpdateExpression,
    UsesModuleDirective,
    VariableDeclarator,
    Visibility,
    VoidType,
    WhileStatement,
    Wildcard,
    YieldStatement,
    Do,
    Finally,
    Try,
    Else,
    #[strum(serialize = "}")]
    CloseBrace,
    #[strum(serialize = "{")]
    OpenBrace,
    #[strum(serialize = "/")]
    Slash,
    #[strum(serialize = "[")]
    OpenBracket,
    #[strum(serialize = ".")]
    Dot,
    #[strum(serialize = ")")]
    CloseParenthesis,
    #[strum(serialize = "(")]
    OpenParenthesis,
    #[strum(serialize = "]")]
    CloseBracket,
    #[strum(serialize = ":")]
    Colon,
    #[strum(serialize = "ERROR")]
    Error,
    /// Any other token, or the parent of the root.
    #[strum(disabled)]
    Other,
}

/// The role of a node in its parent, such as the condition of an `if`. tree-sitter calls this the field name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString)]
#[cfg_attr(test, derive(strum::VariantArray))]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Role {
    Alternative,
    Annotations,
    Arguments,
    Array,
    Body,
    Condition,
    Consequence,
    Constructor,
    Declarator,
    Dimensions,
    Element,
    Field,
    Index,
    Init,
    Interfaces,
    Key,
    Left,
    Modifiers,
    Module,
    Modules,
    Name,
    Object,
    Operand,
    Operator,
    Package,
    Parameters,
    Pattern,
    Permits,
    Provided,
    Provider,
    Resources,
    Right,
    Scope,
    Superclass,
    TemplateArgument,
    TemplateProcessor,
    Type,
    TypeArguments,
    TypeParameters,
    Update,
    Value,
    #[strum(disabled)]
    None,
}

impl Kind {
    pub fn is_statement(self) -> bool {
        matches!(
            self,
            Self::AssertStatement
                | Self::BreakStatement
                | Self::ContinueStatement
                | Self::DoStatement
                | Self::EnhancedForStatement
                | Self::ExpressionStatement
                | Self::ForStatement
                | Self::IfStatement
                | Self::LabeledStatement
                | Self::ReturnStatement
                | Self::SynchronizedStatement
                | Self::ThrowStatement
                | Self::TryStatement
                | Self::TryWithResourcesStatement
                | Self::WhileStatement
                | Self::YieldStatement
        )
    }

    /// Whether this is one of the grammar's `*_expression` kinds. Method calls, names and literals are not.
    pub fn is_expression(self) -> bool {
        matches!(
            self,
            Self::ArrayCreationExpression
                | Self::AssignmentExpression
                | Self::BinaryExpression
                | Self::CastExpression
                | Self::InstanceofExpression
                | Self::LambdaExpression
                | Self::ObjectCreationExpression
                | Self::ParenthesizedExpression
                | Self::SwitchExpression
                | Self::TemplateExpression
                | Self::TernaryExpression
                | Self::UnaryExpression
                | Self::UpdateExpression
        )
    }

    /// Whether this is a literal. A class literal such as `Foo.class` does not count.
    pub fn is_literal(self) -> bool {
        matches!(
            self,
            Self::BinaryIntegerLiteral
                | Self::CharacterLiteral
                | Self::DecimalFloatingPointLiteral
                | Self::DecimalIntegerLiteral
                | Self::False
                | Self::HexFloatingPointLiteral
                | Self::HexIntegerLiteral
                | Self::NullLiteral
                | Self::OctalIntegerLiteral
                | Self::StringLiteral
                | Self::True
        )
    }

    pub fn is_floating_point(self) -> bool {
        matches!(self, Self::DecimalFloatingPointLiteral | Self::HexFloatingPointLiteral)
    }

    pub fn is_number(self) -> bool {
        self.is_floating_point()
            || matches!(
                self,
                Self::BinaryIntegerLiteral
                    | Self::DecimalIntegerLiteral
                    | Self::HexIntegerLiteral
                    | Self::OctalIntegerLiteral
            )
    }

    /// Whether this is the body of a type, constructor or module. A method's body is a plain `Block`.
    pub fn is_body(self) -> bool {
        matches!(
            self,
            Self::AnnotationTypeBody
                | Self::ClassBody
                | Self::ConstructorBody
                | Self::EnumBody
                | Self::InterfaceBody
                | Self::ModuleBody
        )
    }

    pub fn is_identifier(self) -> bool {
        matches!(self, Self::Identifier | Self::ScopedIdentifier | Self::ScopedTypeIdentifier | Self::TypeIdentifier)
    }
}

/// Lookup tables from tree-sitter's numeric ids to node kinds and roles.
pub(super) struct Grammar {
    kinds: Vec<Kind>,
    roles: Vec<Role>,
}

pub(super) static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let language = tree_sitter::Language::from(tree_sitter_java_orchard::LANGUAGE);
    let kinds = (0..language.node_kind_count() as u16).map(|id| language.node_kind_for_id(id).unwrap_or_default());
    let roles = (0..=language.field_count() as u16).map(|id| language.field_name_for_id(id).unwrap_or_default());
    Grammar {
        kinds: kinds.map(|name| name.parse().unwrap_or(Kind::Other)).collect(),
        roles: roles.map(|name| name.parse().unwrap_or(Role::None)).collect(),
    }
});

impl Grammar {
    pub fn kind(&self, id: u16) -> Kind {
        self.kinds.get(usize::from(id)).copied().unwrap_or(Kind::Error)
    }

    pub fn role(&self, id: u16) -> Role {
        self.roles[usize::from(id)]
    }
}

#[test]
fn the_types_and_the_grammar_name_the_same_things() {
    use strum::VariantArray;

    let language = tree_sitter::Language::from(tree_sitter_java_orchard::LANGUAGE);
    for (id, kind) in (0..).zip(&GRAMMAR.kinds) {
        assert!(
            *kind != Kind::Other || !language.node_kind_is_named(id) || !language.node_kind_is_visible(id),
            "{:?}",
            language.node_kind_for_id(id)
        );
    }
    for kind in Kind::VARIANTS.iter().filter(|kind| **kind != Kind::Error) {
        assert!(GRAMMAR.kinds.contains(kind), "{kind:?}");
    }
    assert_eq!(Role::VARIANTS.len(), GRAMMAR.roles.len());
    for role in Role::VARIANTS {
        assert!(GRAMMAR.roles.contains(role), "{role:?}");
    }
}
