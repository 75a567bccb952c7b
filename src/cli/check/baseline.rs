//! What a finding is known by, wherever its line has moved: for `--since`, and for GitLab's fingerprints.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::config::FileKind;
use crate::diagnostic::{Diagnostic, Severity};
use crate::syntax::FileId;
use crate::workspace::{Snapshot, path_of};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Identity {
    pub code: &'static str,
    severity: Severity,
    /// It has no line numbers.
    pub message: String,
    /// The blocks and the argument that it is in.
    pub context: String,
    file: FileId,
    /// The text that it is on, without its layout.
    text: String,
}

impl Identity {
    pub fn of(found: &Diagnostic, snapshot: &Snapshot) -> Identity {
        static LINE_NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(\.\w+:|\bline )\d+").unwrap());
        let path = path_of(found.span.file);
        let mut context = Vec::new();
        if FileKind::of(&path) != FileKind::Other {
            let file = snapshot.source(&path);
            for block in file.blocks_around(found.span) {
                context.extend([&block.kind].into_iter().chain(&block.labels).map(|word| word.text.clone()));
            }
            context.extend(file.attribute_around(found.span).map(|attribute| attribute.name.text.clone()));
        }
        let text = snapshot.text_of(found.span.file).unwrap_or_default();
        Identity {
            code: found.code.name,
            severity: found.severity,
            message: LINE_NUMBER.replace_all(&found.message, "$1").into_owned(),
            context: context.join(" "),
            file: found.span.file,
            text: text.get(found.span.range()).unwrap_or_default().split_whitespace().collect(),
        }
    }
}

/// Ever looser ways for two findings to be the same: exactly; in an edited line; in a block that has moved to
/// another file; and in a block that was renamed.
const LOOSENINGS: [fn(Identity) -> Identity; 4] = [
    |identity| identity,
    |identity| Identity { text: String::new(), ..identity },
    |identity| Identity { file: FileId::NONE, ..identity },
    |identity| Identity { context: String::new(), ..identity },
];

/// The findings of a revision.
pub struct Baseline(Vec<(Identity, Diagnostic)>);

impl Baseline {
    pub fn new(diagnostics: Vec<Diagnostic>, snapshot: &Snapshot) -> Baseline {
        Baseline(diagnostics.into_iter().map(|found| (Identity::of(&found, snapshot), found)).collect())
    }

    /// Each earlier finding accounts for one of today's, so a copy of a mistake is new.
    pub fn leave_only_new(&self, diagnostics: Vec<Diagnostic>, snapshot: &Snapshot) -> Vec<Diagnostic> {
        let mut new: Vec<_> = diagnostics.into_iter().map(|found| (Identity::of(&found, snapshot), found)).collect();
        let mut unclaimed: Vec<&(Identity, Diagnostic)> = self.0.iter().collect();
        for loosened in LOOSENINGS {
            let mut earlier: FxHashMap<Identity, Vec<_>> = FxHashMap::default();
            unclaimed.into_iter().for_each(|it| earlier.entry(loosened(it.0.clone())).or_default().push(it));
            new.retain(|(identity, found)| {
                let Some(alike) = earlier.get_mut(&loosened(identity.clone())) else { return true };
                let position = alike.iter().position(|(_, old)| !is_in_more_environments(found, old));
                position.map(|position| alike.remove(position)).is_none()
            });
            unclaimed = earlier.into_values().flatten().collect();
        }
        new.into_iter().map(|(_, found)| found).collect()
    }
}

/// A finding that names no environment holds in all.
fn is_in_more_environments(found: &Diagnostic, old: &Diagnostic) -> bool {
    !old.environments.is_empty()
        && (found.environments.is_empty() || found.environments.iter().any(|name| !old.environments.contains(name)))
}
