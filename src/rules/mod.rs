//! The rules. Each has a file with its check, its fixes, its page and its tests.

mod context;
mod diagnostic;
mod edits;
#[cfg(test)]
pub mod fixture;
mod ignore;
mod spelling;

pub use context::{Context, Sources, VarFile};
pub use diagnostic::{Diagnostic, Edit, Fix, FixKind, Severity, Tag, apply_edits, compatible_edits};
pub use edits::{indentation, key};
pub use ignore::{ignore_fix, is_ignored};
pub use invalid_settings::settings_mistake;
pub use provider_unavailable::{provider_failed, untrusted_providers};
pub use provider_validation::provider_complaints;
pub use syntax_error::syntax_errors;

pub struct Rule {
    pub code: &'static str,
    pub summary: &'static str,
    /// Markdown: why it matters, an example, and what the fix does.
    pub page: &'static str,
    pub runs: Runs,
    pub check: fn(&Context, &mut Vec<Diagnostic>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Runs {
    /// Once for each module, with its variables unknown.
    Alone,
    Every,
}

macro_rules! rules {
    ($($name:ident,)*) => {
        $(mod $name;)*
        pub static RULES: &[&Rule] = &[$(&$name::RULE),*];
    };
}

rules! {
    invalid_settings,
    invalid_value,
    provider_unavailable,
    provider_validation,
    syntax_error,
}

pub fn find(code: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.code == code)
}

pub fn check(context: &Context) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for rule in RULES.iter().filter(|rule| rule.runs == Runs::Every || context.run.kind.is_alone()) {
        let first = found.len();
        (rule.check)(context, &mut found);
        found[first..].iter_mut().for_each(|diagnostic| diagnostic.code = rule.code);
    }
    // Many instances often give the same finding.
    let mut seen = rustc_hash::FxHashSet::default();
    found.retain(|finding| {
        seen.insert((
            finding.code,
            finding.span,
            finding.severity,
            finding.is_distinct.then(|| finding.message.clone()),
        ))
    });
    found.into_iter().filter_map(|diagnostic| context.in_users_files(diagnostic)).collect()
}
