//! The rules. Each has a file with its check, its fixes, its page and its tests.

// What the rules share.
mod bodies;
mod checks;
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

// The rules.
mod argument_type;
mod block_count;
mod computed_attribute_set;
mod cycle;
mod default_never_applies;
mod deferred_read;
mod deprecated;
mod destructive_edit;
mod dropped_attribute;
mod duplicate_declaration;
mod duplicate_key;
mod ephemeral_argument;
mod failed_condition;
mod ignore_changes;
mod import_id;
mod import_target;
mod impossible_comparison;
mod impure_argument;
mod invalid_access;
mod invalid_block;
mod invalid_expression;
mod invalid_lookup;
mod invalid_meta_argument;
mod invalid_provider;
mod invalid_reference;
mod invalid_repetition;
mod invalid_settings;
mod invalid_template;
mod invalid_value;
mod limit;
mod lookup_never_hits;
mod lookup_on_iterator;
mod missing_argument;
mod missing_file;
mod module_source;
mod null_argument;
mod other_dialect;
mod provider_unavailable;
mod provider_validation;
mod required_version;
mod sensitive_output;
mod service_constraint;
mod splat_on_for_each;
mod syntax_error;
mod template_output;
mod two_owners;
mod undeclared_input;
mod undeclared_reference;
mod unknown_argument;
mod unknown_repetition;
mod unknown_type;
mod unquoted_json;
mod unused_declaration;
mod unused_template_variable;
mod weak_guard;

pub use bodies::WrittenBody;
use checks::Check;
pub use checks::{check_run, check_text, combine};
pub use context::{Context, Sources, VarFile};
pub use destructive_edit::destructive_edit;
pub use diagnostic::{Diagnostic, Edit, Fix, FixKind, Related, Severity, Tag, apply_edits, compatible_edits};
pub use edits::{addition_in, indentation, placeholder, removal_in, wrapping};
pub use ignore::{Ignored, ignore_fix};
pub use inference::uses_of;
pub use invalid_settings::settings_mistake;
pub use provider_unavailable::{provider_failed, untrusted_providers};
pub use provider_validation::provider_diagnostics;
pub use syntax_error::syntax_errors;

pub struct Rule {
    pub code: &'static str,
    pub summary: &'static str,
    /// Markdown: why it matters, an example, and what the fix does.
    pub page: &'static str,
    checks: &'static [Check],
}

pub static RULES: &[&Rule] = &[
    &argument_type::RULE,
    &block_count::RULE,
    &computed_attribute_set::RULE,
    &cycle::RULE,
    &default_never_applies::RULE,
    &deferred_read::RULE,
    &deprecated::RULE,
    &destructive_edit::RULE,
    &dropped_attribute::RULE,
    &duplicate_declaration::RULE,
    &duplicate_key::RULE,
    &ephemeral_argument::RULE,
    &failed_condition::RULE,
    &ignore_changes::RULE,
    &import_id::RULE,
    &import_target::RULE,
    &impossible_comparison::RULE,
    &impure_argument::RULE,
    &invalid_access::RULE,
    &invalid_block::RULE,
    &invalid_expression::RULE,
    &invalid_lookup::RULE,
    &invalid_meta_argument::RULE,
    &invalid_provider::RULE,
    &invalid_reference::RULE,
    &invalid_repetition::RULE,
    &invalid_settings::RULE,
    &invalid_template::RULE,
    &invalid_value::RULE,
    &limit::RULE,
    &lookup_never_hits::RULE,
    &lookup_on_iterator::RULE,
    &missing_argument::RULE,
    &missing_file::RULE,
    &module_source::RULE,
    &null_argument::RULE,
    &other_dialect::RULE,
    &provider_unavailable::RULE,
    &provider_validation::RULE,
    &required_version::RULE,
    &sensitive_output::RULE,
    &service_constraint::RULE,
    &splat_on_for_each::RULE,
    &syntax_error::RULE,
    &template_output::RULE,
    &two_owners::RULE,
    &undeclared_input::RULE,
    &undeclared_reference::RULE,
    &unknown_argument::RULE,
    &unknown_repetition::RULE,
    &unknown_type::RULE,
    &unquoted_json::RULE,
    &unused_declaration::RULE,
    &unused_template_variable::RULE,
    &weak_guard::RULE,
];

pub fn find(code: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.code == code)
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
