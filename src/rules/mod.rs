//! The rules. Each has a file with its check, its fixes, its page and its tests.

mod bodies;
mod context;
mod declared_types;
mod diagnostic;
mod edits;
mod failures;
#[cfg(test)]
pub mod fixture;
mod ignore;
mod inference;
mod shell;
mod spelling;
mod templates;

pub use context::{Context, Sources, VarFile};
pub use destructive_edit::destructive_edit;
pub use diagnostic::{Diagnostic, Edit, Fix, FixKind, Severity, Tag, apply_edits, compatible_edits};
pub use edits::{addition_in, indentation, key};
pub use ignore::{ignore_fix, is_ignored};
pub use inference::type_wanted_of;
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
    argument_type,
    block_count,
    computed_attribute_set,
    cycle,
    default_never_applies,
    deferred_read,
    deprecated,
    destructive_edit,
    dropped_attribute,
    duplicate_declaration,
    duplicate_key,
    ephemeral_argument,
    failed_condition,
    ignore_changes,
    import_id,
    import_target,
    impossible_comparison,
    impure_argument,
    invalid_access,
    invalid_block,
    invalid_expression,
    invalid_lookup,
    invalid_meta_argument,
    invalid_provider,
    invalid_reference,
    invalid_repetition,
    invalid_settings,
    invalid_template,
    invalid_value,
    limit,
    lookup_never_hits,
    lookup_on_iterator,
    missing_argument,
    missing_file,
    module_source,
    null_argument,
    other_dialect,
    provider_unavailable,
    provider_validation,
    sensitive_output,
    service_constraint,
    splat_on_for_each,
    syntax_error,
    template_output,
    two_owners,
    undeclared_input,
    undeclared_reference,
    unknown_argument,
    unknown_repetition,
    unknown_type,
    unquoted_json,
    unused_declaration,
    unused_template_variable,
    weak_guard,
}

pub fn find(code: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.code == code)
}

pub fn check(context: &Context) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for rule in RULES.iter().filter(|rule| rule.runs == Runs::Every || context.run.kind.is_alone()) {
        if context.sources.environment().is_cancelled() {
            return Vec::new();
        }
        let first = found.len();
        (rule.check)(context, &mut found);
        found[first..].iter_mut().for_each(|diagnostic| diagnostic.code = rule.code);
    }
    // A rule that needs no evaluation says more about a reference than its failure does.
    let explained: Vec<_> = found
        .iter()
        .filter(|finding| finding.code != invalid_access::RULE.code && finding.is_inherent)
        .filter_map(|finding| finding.cause)
        .collect();
    found.retain(|finding| {
        finding.code != invalid_access::RULE.code || finding.cause.is_none_or(|cause| !explained.contains(&cause))
    });
    // Where the provider itself refuses a value, the service is never asked.
    let refused: Vec<_> = found
        .iter()
        .filter(|finding| finding.code == invalid_value::RULE.code && finding.severity <= Severity::Warning)
        .map(|finding| finding.span)
        .collect();
    found.retain(|finding| finding.code != service_constraint::RULE.code || !refused.contains(&finding.span));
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

#[cfg(test)]
mod tests {
    use super::*;

    fn manual() -> String {
        let mut rules = RULES.to_vec();
        rules.sort_by_key(|rule| rule.code);
        let rows: String =
            rules.iter().map(|rule| format!("| [`{0}`](#{0}) | {1} |\n", rule.code, rule.summary)).collect();
        let pages: String =
            rules.iter().map(|rule| format!("\n## {}\n\n{}.\n\n{}\n", rule.code, rule.summary, rule.page)).collect();
        format!(
            "# Rules\n\n<!-- Generated from src/rules by `UPDATE=1 cargo test manual`. -->\n\n\
             `tfsight rules CODE` prints one of these pages. [Checking](checking.md) explains severities, \
             fixes and ignore comments.\n\n| Code | Finds |\n|---|---|\n{rows}{pages}"
        )
    }

    #[test]
    fn the_manual_has_every_rules_page() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
        if std::env::var_os("UPDATE").is_some() {
            std::fs::write(path, manual()).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap().replace("\r\n", "\n") == manual(),
            "run `UPDATE=1 cargo test manual`"
        );
    }
}
