//! Diagnostics, and the edits that fix them. Rules and refactors both build on this.
//!
//! Start with [`Diagnostic`]. `layout.rs` makes edits that keep a file's layout.

mod code;
mod edit;
mod ignore;
mod layout;
mod spelling;

pub use code::{Code, Severity};
pub use edit::{Edit, Fix, FixKind, apply_edits, compatible_edits};
pub use ignore::{Ignored, ignore_fix};
pub use layout::{
    add_item_in, append_blocks, indentation, moved_block, on_one_line, placeholder, removals, remove_item_in,
    with_comments, wrapping,
};
pub use spelling::{SuggestionBudget, closest, is_typo, listed, typo_of};

use smol_str::SmolStr;

use crate::syntax::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
    pub related: Vec<Related>,
    /// The first that needs no choice is the preferred one.
    pub fixes: Vec<Fix>,
    pub tag: Option<Tag>,
    /// Where things go wrong, which may be far from where the fix belongs.
    pub cause: Option<Span>,
    /// It was found in a module run alone, so it holds whoever calls the module.
    pub is_inherent: bool,
    /// It fails only for some inputs, so a call that gives such inputs is reported too.
    pub is_latent: bool,
    /// Another finding of the rule at this place is a different mistake if its message differs.
    pub is_distinct: bool,
    /// The text there is a sensitive value, so it must not be quoted.
    pub hides_source: bool,
    /// The provider accepts this, and only the cloud's service does not.
    pub is_left_to_the_service: bool,
    /// Turned off, but kept so that its cause is not reported elsewhere instead.
    pub silenced: bool,
    /// The named environments in which it was found. It has none if it holds in any.
    pub environments: Vec<SmolStr>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tag {
    Unused,
    Deprecated,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Related {
    pub span: Span,
    pub message: String,
}

impl Diagnostic {
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            code: Code::UNSET,
            severity,
            span,
            message: message.into(),
            notes: Vec::new(),
            help: None,
            related: Vec::new(),
            fixes: Vec::new(),
            tag: None,
            cause: None,
            is_inherent: false,
            is_latent: false,
            is_distinct: false,
            hides_source: false,
            is_left_to_the_service: false,
            silenced: false,
            environments: Vec::new(),
        }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Error, span, message)
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Warning, span, message)
    }

    pub fn hint(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Hint, span, message)
    }

    pub fn info(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Severity::Info, span, message)
    }

    pub fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Diagnostic {
        self.help = Some(help.into());
        self
    }

    pub fn related(mut self, span: Span, message: impl Into<String>) -> Diagnostic {
        if span.is_in_a_file() && span != self.span {
            self.related.push(Related { span, message: message.into() });
        }
        self
    }

    pub fn fix(mut self, kind: FixKind, title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) -> Diagnostic {
        let edits: Vec<Edit> = edits.into_iter().collect();
        if !edits.is_empty() && edits.iter().all(|edit| edit.span.is_in_a_file()) {
            self.fixes.push(Fix { title: title.into(), kind, edits });
        }
        self
    }

    pub fn caused_at(self, cause: Span) -> Diagnostic {
        Diagnostic { cause: Some(cause), ..self }
    }

    /// Where it stands, and where its cause is.
    pub fn places(&self) -> impl Iterator<Item = Span> + use<> {
        self.cause.into_iter().chain([self.span])
    }

    pub fn tagged(self, tag: Tag) -> Diagnostic {
        Diagnostic { tag: Some(tag), ..self }
    }

    pub fn distinct(self) -> Diagnostic {
        Diagnostic { is_distinct: true, ..self }
    }

    /// Keeps its fixes from being applied unasked.
    pub fn without_automatic_fixes(mut self) -> Diagnostic {
        self.fixes.iter_mut().for_each(|fix| fix.kind = FixKind::Choice);
        self
    }

    pub fn preferred_fix(&self) -> Option<&Fix> {
        self.fixes.iter().find(|fix| fix.kind != FixKind::Choice)
    }

    /// The fix to apply without asking. Of the hints' unsafe fixes, only those that remove what is unused count.
    pub fn automatic_fix(&self, with_unsafe: bool) -> Option<&Fix> {
        if with_unsafe && (self.severity <= Severity::Warning || self.tag == Some(Tag::Unused)) {
            return self.preferred_fix();
        }
        self.fixes.iter().find(|fix| fix.kind == FixKind::Safe)
    }

    /// The message with its notes and help, for where there is no room to lay them out.
    pub fn full_message(&self) -> String {
        let notes = self.notes.iter().map(|note| format!("\nnote: {note}"));
        let help = self.help.iter().map(|help| format!("\nhelp: {help}"));
        [self.message.clone()].into_iter().chain(notes).chain(help).collect()
    }
}
