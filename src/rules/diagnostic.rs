//! What a rule reports.

use std::collections::BTreeSet;

use crate::syntax::Span;

/// Ordered from the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    /// Terraform rejects this, whatever the inputs and the state.
    Error,
    /// It fails under an assumption that the message names, or does not do what it says.
    Warning,
    Info,
    Hint,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "info",
            Severity::Hint => "hint",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub code: &'static str,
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
    /// Another finding of the rule at this place is a different fault if its message differs.
    pub is_distinct: bool,
    /// The text there is a sensitive value, so it must not be quoted.
    pub hides_source: bool,
    /// Turned off, but kept so that its cause is not reported elsewhere instead.
    pub silenced: bool,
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

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    pub kind: FixKind,
    /// Their text has `\n` for line ends; [`Edit::text_for`] adapts it to a file.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FixKind {
    /// The plan stays the same, or an error becomes its only possible meaning.
    Safe,
    /// Most likely what was meant.
    Unsafe,
    /// One of several, among which only the user can choose.
    Choice,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Edit {
        Edit { span, text: text.into() }
    }

    /// The new text with the line ends of `file_text`.
    pub fn text_for(&self, file_text: &str) -> String {
        let text = self.text.replace("\r\n", "\n");
        if file_text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) {
            text.replace('\n', "\r\n")
        } else {
            text
        }
    }
}

/// The edits of as many of the fixes as can be applied together, each fix whole or not at all.
pub fn compatible_edits<'f>(fixes: impl IntoIterator<Item = &'f Fix>) -> Vec<&'f Edit> {
    let (mut accepted, mut taken) = (Vec::new(), BTreeSet::new());
    for fix in fixes {
        // What is taken does not overlap, so only the last span that starts before an edit's end can reach it.
        let is_free = |edit: &Edit| {
            let last: Option<&Span> = taken.range(..=Span::new(edit.span.file, edit.span.end, u32::MAX)).next_back();
            last.is_none_or(|other| !other.overlaps(edit.span))
        };
        if fix.edits.iter().all(is_free) {
            taken.extend(fix.edits.iter().map(|edit| edit.span));
            accepted.extend(&fix.edits);
        }
    }
    accepted
}

/// `text` with edits that do not overlap.
pub fn apply_edits<'e>(text: &str, edits: impl IntoIterator<Item = &'e Edit>) -> String {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let (mut result, mut copied) = (String::new(), 0);
    for edit in edits {
        result.push_str(text.get(copied..edit.span.start as usize).unwrap_or_default());
        result.push_str(&edit.text_for(text));
        copied = copied.max(edit.span.end as usize);
    }
    result + text.get(copied..).unwrap_or_default()
}

impl Diagnostic {
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            code: "",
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
            silenced: false,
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

    pub fn tagged(self, tag: Tag) -> Diagnostic {
        Diagnostic { tag: Some(tag), ..self }
    }

    pub fn distinct(self) -> Diagnostic {
        Diagnostic { is_distinct: true, ..self }
    }

    /// Keeps its fixes from being applied unasked.
    pub fn left_to_the_user(mut self) -> Diagnostic {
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
