//! The names that test files, query files and Stacks declare apart from any module's.

use super::{FileKind, SourceFile, header};
use crate::syntax::{Reference, Span};

pub struct OwnName {
    /// As a reference writes it, such as `store.varset.keys`.
    pub text: String,
    pub declaration: Span,
}

impl FileKind {
    /// The blocks that declare such names, each with the word that a reference to them starts with.
    pub fn own_roots(self) -> &'static [(&'static str, &'static str)] {
        match self {
            FileKind::Test => &[("run", "run"), ("variable", "var"), ("variables", "var")],
            FileKind::Query => &[("list", "list"), ("variable", "var"), ("locals", "local")],
            FileKind::Component => &[("provider", "provider")],
            FileKind::Deployment => &[
                ("locals", "local"),
                ("deployment", "deployment"),
                ("deployment_group", "deployment_group"),
                ("deployment_auto_approve", "deployment_auto_approve"),
                ("identity_token", "identity_token"),
                ("store", "store"),
                ("upstream_input", "upstream_input"),
            ],
            _ => &[],
        }
    }
}

impl SourceFile {
    pub fn own_names(&self) -> Vec<OwnName> {
        let mut names = Vec::new();
        for (kind, root) in self.kind.own_roots() {
            for block in self.syntax.body.blocks_named(kind) {
                if block.labels.is_empty() {
                    let arguments = block.body.attributes.iter().map(|argument| &argument.name);
                    names.extend(
                        arguments.map(|it| OwnName { text: format!("{root}.{}", it.text), declaration: it.span }),
                    );
                } else {
                    let labels: Vec<&str> = block.labels.iter().map(|label| label.text.as_str()).collect();
                    names.push(OwnName { text: format!("{root}.{}", labels.join(".")), declaration: header(block) });
                }
            }
        }
        names
    }
}

/// The start of a reference that would be such a name, and where that is written.
pub fn own_name_in(reference: &Reference) -> Option<(String, Span)> {
    let labels = if matches!(reference.root.text.as_str(), "list" | "provider" | "store") { 2 } else { 1 };
    let steps = reference.steps.get(..labels)?;
    let words: Vec<&str> =
        steps.iter().map(|step| Some(step.attribute_name()?.text.as_str())).collect::<Option<_>>()?;
    Some((format!("{}.{}", reference.root.text, words.join(".")), reference.span_through(labels)))
}
