//! The edits that rules share.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::json_edits;
use crate::config::SourceFile;
use crate::diagnostic::{Diagnostic, Edit, Fix, FixKind, add_item_in, append_blocks, apply_edits, remove_item_in};
use crate::rules::Context;
use crate::syntax::{Attribute, Block, Expr, ExprKind, File, FileId, Span, Step, StepKind, TokenKind, parse};

impl Context<'_> {
    fn with_text<T: Default>(&self, span: Span, work: impl FnOnce(&str) -> T) -> T {
        self.sources
            .text(span.file)
            .filter(|text| text.get(span.range()).is_some())
            .map(|text| work(&text))
            .unwrap_or_default()
    }

    pub fn json_file(&self, id: FileId) -> Option<Arc<SourceFile>> {
        self.sources.file(id).filter(|file| file.syntax.body.json)
    }

    /// The fix as the files that it edits need it. Gives `None` if the syntax of one cannot take it.
    pub fn in_the_files_syntax(&self, mut fix: Fix) -> Option<Fix> {
        let files: BTreeSet<FileId> = fix.edits.iter().map(|edit| edit.span.file).collect();
        for file in files.into_iter().filter_map(|id| self.sources.file(id)) {
            if file.syntax.body.json {
                let (own, others): (Vec<Edit>, _) =
                    fix.edits.into_iter().partition(|it| it.span.file == file.syntax.id);
                fix.edits = [others, json_edits::in_json(&file, &own)?].concat();
            } else if breaks_a_heredoc(&file.syntax, &fix) {
                return None;
            }
        }
        Some(fix)
    }

    /// Removes an item, with its comma, and its line if nothing else is on it.
    pub fn remove_item(&self, item: Span) -> Option<Edit> {
        self.with_text(item, |text| Some(remove_item_in(text, item)))
    }

    /// Adds lines as the last item between the braces of a block or an object.
    pub fn add_item(&self, braces: Span, lines: &str) -> Option<Edit> {
        if self.json_file(braces.file).is_some() {
            return self.with_text(braces, |text| json_edits::add_members(text, braces, lines));
        }
        let is_object = self.expr_at(braces).is_some();
        self.with_text(braces, |text| add_item_in(text, braces, is_object, lines))
    }

    /// Adds a top-level block at the end of a file.
    pub fn append_block(&self, file: FileId, block: &str) -> Option<Edit> {
        if let Some(json) = self.json_file(file) {
            return json_edits::add_block(&json, block);
        }
        self.with_text(Span::new(file, 0, 0), |text| Some(append_blocks(file, text, block)))
    }

    /// The expression's text, in parentheses unless a step can follow it as it is.
    pub fn operand(&self, expr: &Expr) -> String {
        let ends_in_a_splat = |steps: &[Step]| steps.last().is_some_and(|step| matches!(step.kind, StepKind::Splat(_)));
        let needs_parentheses = match &expr.kind {
            ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Conditional(_) => true,
            // A step after a splat would apply to each element.
            ExprKind::Reference(reference) => ends_in_a_splat(&reference.steps),
            ExprKind::Access(_, steps) => ends_in_a_splat(steps),
            _ => false,
        };
        let text = self.text(expr.span);
        if needs_parentheses { format!("({text})") } else { text }
    }

    /// What to write for `collection == []`, or for `!=`.
    pub fn length_test(&self, collection: Span, is_equal: bool) -> String {
        format!("length({}) {} 0", self.text(collection), if is_equal { "==" } else { ">" })
    }

    /// Turns `name = { … }` into a block, if what is between the braces may stand in one.
    pub fn remove_equals_sign(&self, attribute: &Attribute) -> Option<Edit> {
        let ExprKind::Object(_) = attribute.value.kind else { return None };
        // Unlike an object, a block has no commas, no colons and no keys in quotes.
        let as_block = parse(FileId::NONE, format!("block {}\n", self.text(attribute.value.span)).into());
        let gap = attribute.name.span.after().to(attribute.value.span.before());
        as_block.errors.is_empty().then(|| Edit::replace(gap, " "))
    }
}

/// True if a fix puts something after the word that ends a heredoc, which has to stand alone on its line.
fn breaks_a_heredoc(file: &File, fix: &Fix) -> bool {
    let edits = || fix.edits.iter().filter(|edit| edit.span.file == file.id);
    let may_touch_one = |edit: &Edit| {
        let before = file.tokens_before(edit.span.start).next();
        edit.text.contains("<<") || before.is_some_and(|(kind, _)| kind == TokenKind::CloseHeredoc)
    };
    edits().any(may_touch_one)
        && parse(file.id, apply_edits(&file.text, edits()).into()).errors.len() > file.errors.len()
}

/// Turns `name { … }` into an argument, if the block has only what an object can have.
pub fn add_equals_sign(block: &Block) -> Option<Edit> {
    let is_object = block.labels.is_empty() && block.body.blocks.is_empty();
    is_object.then(|| Edit::replace(block.kind.span.after(), " ="))
}

impl Diagnostic {
    /// Offers to leave the `${` at the start of `span` to the shell.
    pub fn offer_shell_escape(self, span: Span, name: &str) -> Diagnostic {
        let kind = if name.chars().any(char::is_lowercase) { FixKind::Choice } else { FixKind::Unsafe };
        self.help("if it is the shell's variable, write `$${`").fix(
            kind,
            "Leave it to the shell",
            [Edit::replace(span.before(), "$")],
        )
    }
}
