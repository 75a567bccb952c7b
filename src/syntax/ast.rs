//! The tree. Chains of operators and of steps are flat, so its depth is that of the brackets.

use std::sync::Arc;

use smol_str::SmolStr;

use super::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub span: Span,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ident {
    pub text: SmolStr,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    /// These are in source order, with any duplicates.
    pub attributes: Vec<Arc<Attribute>>,
    pub blocks: Vec<Arc<Block>>,
    /// This includes the braces. For a file's body it is the whole text.
    pub span: Span,
    /// A syntax error lies directly in this body, so something may be missing from it.
    pub damaged: bool,
    /// Written in JSON, where only a schema can tell a nested block from an attribute.
    pub json: bool,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Ident,
    pub value: Expr,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Ident,
    /// The text of a label is decoded; its span has the quotes, if any.
    pub labels: Vec<Ident>,
    pub body: Body,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// Stands where an expression is missing or could not be read.
    Invalid,
    Null,
    Bool(bool),
    /// The digits as written.
    Number(SmolStr),
    /// A quoted string or heredoc without interpolations, decoded.
    String(SmolStr),
    Template(Template),
    Tuple(Vec<Expr>),
    Object(Vec<ObjectItem>),
    /// A name and the steps after it, possibly none: `var.rules[0].age`.
    Reference(Box<Reference>),
    /// Steps after anything but a name: `keys(x)[0]`.
    Access(Box<Expr>, Vec<Step>),
    Call(Box<Call>),
    Unary(UnaryOp, Box<Expr>),
    /// Operators of one precedence, applied from the left.
    Binary(Box<Expr>, Vec<(BinaryOp, Expr)>),
    Conditional(Box<Conditional>),
    For(Box<For>),
    Parens(Box<Expr>),
}

#[derive(Clone, Debug)]
pub struct ObjectItem {
    /// A bare word is an [`ExprKind::String`] here.
    pub key: Expr,
    pub value: Expr,
}

impl ObjectItem {
    /// Its key, if that is a bare word or a plain string.
    pub fn name(&self) -> Option<&SmolStr> {
        if let ExprKind::String(name) = &self.key.kind { Some(name) } else { None }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.name().is_some_and(|own| own == name)
    }
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub root: Ident,
    pub steps: Vec<Step>,
}

impl Reference {
    /// The place of its first name together with the first `steps` steps.
    pub fn span_through(&self, steps: usize) -> Span {
        self.steps[..steps].last().map_or(self.root.span, |last| self.root.span.to(last.span))
    }
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    /// This includes the dot or the brackets.
    pub span: Span,
}

impl Step {
    pub fn attribute_name(&self) -> Option<&Ident> {
        if let StepKind::Attribute(name) = &self.kind { Some(name) } else { None }
    }
}

#[derive(Clone, Debug)]
pub enum StepKind {
    /// The name is empty after a dot with nothing behind it yet.
    Attribute(Ident),
    /// `[key]`, or the legacy `.0`.
    Index(Box<Expr>),
    /// `[*]` or `.*`, with the steps that apply to each element.
    Splat(Vec<Step>),
}

#[derive(Clone, Debug)]
pub struct Call {
    /// This includes any namespace, as in `provider::aws::arn_parse`.
    pub name: Ident,
    pub arguments: Vec<Expr>,
    /// The last argument is followed by `...`.
    pub expands_last: bool,
}

impl Call {
    /// The function's name without `core::`, which changes nothing.
    pub fn function(&self) -> &str {
        self.name.text.strip_prefix("core::").unwrap_or(&self.name.text)
    }

    pub fn absorbs_errors(&self) -> bool {
        matches!(self.function(), "try" | "can")
    }

    /// True if its first argument is the path of a file or a folder that it reads.
    pub fn reads_a_path(&self) -> bool {
        self.function().starts_with("file") || self.function() == "templatefile"
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
}

#[derive(Clone, Debug)]
pub struct Conditional {
    pub condition: Expr,
    pub then: Expr,
    pub otherwise: Expr,
}

/// `for key, value in collection`, in an expression or a template.
#[derive(Clone, Debug)]
pub struct ForClause {
    pub key: Option<Ident>,
    pub value: Ident,
    pub collection: Expr,
}

#[derive(Clone, Debug)]
pub struct For {
    pub clause: ForClause,
    /// Present when the result is an object.
    pub key: Option<Expr>,
    pub value: Expr,
    pub groups: bool,
    pub filter: Option<Expr>,
}

#[derive(Clone, Debug, Default)]
pub struct Template {
    /// A template that is exactly one interpolation gives that value, of any type. Text that a
    /// strip marker emptied therefore stays as a part.
    pub parts: Vec<TemplatePart>,
    pub heredoc: bool,
}

#[derive(Clone, Debug)]
pub enum TemplatePart {
    /// Decoded, with strip markers and a heredoc's indentation applied.
    Text(SmolStr, Span),
    /// The span includes `${` and `}`.
    Interpolation(Expr, Span),
    If(Box<TemplateIf>),
    For(Box<TemplateFor>),
}

#[derive(Clone, Debug)]
pub struct TemplateIf {
    pub condition: Expr,
    pub then: Vec<TemplatePart>,
    pub otherwise: Vec<TemplatePart>,
}

#[derive(Clone, Debug)]
pub struct TemplateFor {
    pub clause: ForClause,
    pub body: Vec<TemplatePart>,
    pub span: Span,
}
