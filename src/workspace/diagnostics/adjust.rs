//! What the user's settings, ignore comments and links change about a rule's diagnostics.

use rustc_hash::FxHashMap;

use crate::config::FileKind;
use crate::diagnostic::{Diagnostic, Ignored, Tag};
use crate::syntax::{FileId, Span};
use crate::workspace::queries::Reader;
use crate::workspace::{ModuleSetup, path_of};

impl Reader<'_> {
    /// Applies the settings and the ignore comments of the file that each diagnostic is in.
    pub(super) fn apply_user_settings(&self, found: &mut [Diagnostic]) {
        let mut comments: FxHashMap<FileId, Ignored> = FxHashMap::default();
        for diagnostic in found {
            self.apply_severity_setting(diagnostic);
            let mut places = vec![diagnostic.span];
            // A template has no comments of its own, so the call that renders it can be marked.
            if FileKind::of(&path_of(diagnostic.span.file)) == FileKind::Other {
                places.extend(diagnostic.related.iter().map(|related| related.span));
            }
            for place in places {
                let ignored = comments.entry(place.file).or_insert_with(|| self.ignore_comments(place.file));
                diagnostic.silenced |= ignored.covers(diagnostic.code, place);
            }
        }
    }

    /// Applies `rules` and `exclude` from `tfsight.hcl`.
    pub(super) fn apply_severity_setting(&self, diagnostic: &mut Diagnostic) {
        let path = path_of(diagnostic.span.file);
        let settings = self.settings(path.parent().unwrap_or(&path));
        match settings.severities.get(diagnostic.code.name) {
            Some(Some(severity)) => diagnostic.severity = *severity,
            Some(None) => diagnostic.silenced = true,
            None => {}
        }
        diagnostic.silenced |= settings.excludes(&path);
    }

    fn ignore_comments(&self, file: FileId) -> Ignored {
        let path = path_of(file);
        if FileKind::of(&path) == FileKind::Other { Ignored::default() } else { Ignored::in_file(&self.source(&path)) }
    }
}

/// Another module that shares a file may need what this one leaves unused or would change. So nothing in such
/// a file is reported as unused, or fixed unasked.
pub(super) fn adjust_for_shared_files(mut found: Vec<Diagnostic>, setup: &ModuleSetup) -> Vec<Diagnostic> {
    let is_shared = |span: Span| setup.shared_files.contains(&span.file);
    found.retain(|diagnostic| diagnostic.tag != Some(Tag::Unused) || !is_shared(diagnostic.span));
    let adjust = |diagnostic: Diagnostic| {
        let edits_one = diagnostic.fixes.iter().flat_map(|fix| &fix.edits).any(|edit| is_shared(edit.span));
        if edits_one { diagnostic.without_automatic_fixes() } else { diagnostic }
    };
    found.into_iter().map(adjust).collect()
}
