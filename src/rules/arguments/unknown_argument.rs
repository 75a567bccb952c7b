use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, FixKind, Severity, SuggestionBudget};
use crate::model::inner_schema;
use crate::rules::support::bodies::WrittenBody;
use crate::rules::support::edits::add_equals_sign;
use crate::rules::support::versions::UnknownName;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::{Declaration, VersionFit};
use crate::syntax::{Attribute, Block, Ident};

pub static RULE: Rule = Rule {
    code: Code::new("unknown-argument", Severity::Error),
    summary: "An argument or block that is not expected where it stands",
    page: "The language, the provider's schema or the called module has nothing of this name; or it has, but as
a block where an argument is written, or the reverse.

A name of another version of the provider is told as such, with the version that adds or removes it. Where the
version in use may be one that tfsight does not know, a typo is a warning and any other name a hint.

The fix takes the closest name, or adds or removes the `=`.",
    example: Some(Example {
        wrong: r#"
            resource "aws_s3_bucket" "logs" {
              buckt = "logs"
            }
        "#,
        right: r#"
            resource "aws_s3_bucket" "logs" {
              bucket = "logs"
            }
        "#,
    }),
    checks: &[Check::Body(check)],
};

fn check(context: &Context, written: &WrittenBody, found: &mut Vec<Diagnostic>) {
    for attribute in written.own_arguments() {
        found.extend(argument(context, written, attribute, SuggestionBudget::after(found)));
    }
    for (name, nested) in written.own_blocks() {
        found.extend(block(written, name, nested, SuggestionBudget::after(found)));
    }
}

/// The names that could still be written here.
fn candidates<'a>(written: &'a WrittenBody) -> impl Iterator<Item = &'a str> {
    let schema = written.schema.map(|(schema, _)| schema);
    let given = LazyCell::new(|| {
        written.body.attributes.iter().map(|attribute| attribute.name.text.as_str()).collect::<FxHashSet<_>>()
    });
    let language = written
        .spec
        .arguments
        .iter()
        .map(|argument| argument.name)
        .chain(written.spec.blocks.iter().map(|block| block.name));
    let attributes = schema
        .into_iter()
        .flat_map(|schema| &schema.attributes)
        .filter(|attribute| attribute.is_configurable())
        .map(|attribute| &attribute.name);
    let blocks = schema.into_iter().flat_map(|schema| &schema.blocks).map(|block| &block.name);
    let inputs = written.child_module.into_iter().flat_map(|child_module| child_module.variables.keys());
    attributes
        .chain(blocks)
        .chain(inputs)
        .map(|name| name.as_str())
        .chain(language)
        .filter(move |name| !given.contains(name))
}

fn unknown(written: &WrittenBody, name: &Ident, budget: SuggestionBudget, message: String) -> Diagnostic {
    Diagnostic::error(name.span, message).suggest_closest(name.span, &name.text, budget.allows(candidates(written)))
}

/// For a name that the provider's schema lacks.
fn not_in_schema(written: &WrittenBody, name: &Ident, budget: SuggestionBudget, message: String) -> Option<Diagnostic> {
    let (schema, selected) = written.schema?;
    let unknown = UnknownName::new(&name.text, schema.absence(&name.text), budget, candidates(written));
    let mut diagnostic = Diagnostic::error(name.span, message);
    if let Some(meant) = unknown.meant {
        diagnostic = diagnostic.suggest(name.span, meant, meant);
    }
    unknown.grade(diagnostic, selected)
}

/// For a block that is written as an argument, or the reverse. Another version may have it that way.
fn in_other_form(
    written: &WrittenBody,
    name: &Ident,
    mut diagnostic: Diagnostic,
    is_as_written: fn(&Declaration) -> bool,
) -> Option<Diagnostic> {
    let (schema, selected) = written.schema.filter(|(_, selected)| selected.fit != VersionFit::Borrowed)?;
    if let Some(versions) = schema.versions_of(&name.text) {
        diagnostic = diagnostic.grade_by_alternatives(versions, is_as_written);
    }
    Some(diagnostic.grade_by_major_version(selected))
}

fn argument(
    context: &Context,
    written: &WrittenBody,
    attribute: &Attribute,
    budget: SuggestionBudget,
) -> Option<Diagnostic> {
    let name = &attribute.name;
    let owner = written.name;
    let meant_as_block = || {
        let diagnostic =
            Diagnostic::error(name.span, format!("`{}` is a block, so it is written without `=`", name.text));
        diagnostic.fix(FixKind::Unsafe, "Remove the `=`", context.remove_equals_sign(attribute))
    };
    match (written.schema, written.child_module) {
        (_, Some(child_module))
            if child_module.variables.contains_key(&name.text) || child_module.may_hide(&name.text) =>
        {
            None
        }
        (_, Some(_)) => Some(unknown(written, name, budget, format!("the module has no variable `{}`", name.text))),
        (Some((schema, _)), _)
            if schema.attribute(&name.text).is_some() || written.body.json && schema.block(&name.text).is_some() =>
        {
            None
        }
        (Some((schema, _)), _) if schema.block(&name.text).is_some() || written.spec.block(&name.text).is_some() => {
            in_other_form(written, name, meant_as_block(), |other| other.attribute().is_some())
        }
        (Some(_), _) => not_in_schema(written, name, budget, format!("`{owner}` has no argument `{}`", name.text)),
        _ if written.spec.open => None,
        _ if written.spec.block(&name.text).is_some() => Some(meant_as_block()),
        _ if written.block.is_none() => {
            Some(unknown(written, name, budget, format!("`{}` cannot stand outside a block", name.text)))
        }
        _ => Some(unknown(written, name, budget, format!("`{owner}` has no argument `{}`", name.text))),
    }
}

fn block(written: &WrittenBody, name: &Ident, nested: &Block, budget: SuggestionBudget) -> Option<Diagnostic> {
    let meant_as_argument = || {
        let diagnostic =
            Diagnostic::error(name.span, format!("`{}` is an argument, so it is written with `=`", name.text));
        diagnostic.fix(FixKind::Unsafe, "Add the `=`", add_equals_sign(nested))
    };
    let no_such_block = || match written.block {
        Some(_) => unknown(written, name, budget, format!("`{}` has no block `{}`", written.name, name.text)),
        None => unknown(written, name, budget, format!("there is no block of the kind `{}`", name.text)),
    };
    match written.schema {
        Some((schema, _)) if inner_schema(schema, &name.text).is_some() => None,
        Some((schema, _)) if schema.attribute(&name.text).is_some() => {
            in_other_form(written, name, meant_as_argument(), |other| other.block().is_some())
        }
        Some(_) => not_in_schema(written, name, budget, format!("`{}` has no block `{}`", written.name, name.text)),
        None if matches!(written.spec.name, "module" | "locals" | "variables") && !written.body.json => {
            Some(meant_as_argument())
        }
        None if written.spec.open => None,
        None if written.spec.argument(&name.text).is_some() => Some(meant_as_argument()),
        None => Some(no_such_block()),
    }
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn a_misspelt_argument_of_a_provider() {
        check_fix(
            &RULE,
            r#"
            resource "random_pet" "a" {
              lenght = 2
            # ^^^^^^ warning: did you mean `length`
            }
            "#,
            r#"
            resource "random_pet" "a" {
              length = 2
            }
            "#,
        );
    }

    #[test]
    fn an_input_and_a_block_of_the_language() {
        check(
            &RULE,
            r#"
            module "a" {
              source = "./a"
              nmae   = "x"
            # ^^^^ error: the module has no variable `nmae`
            }
            varyable "b" {}
            #^ error: did you mean `variable`
            #- a/main.tf
            variable "name" {}
            "#,
        );
    }

    #[test]
    fn a_block_written_as_an_argument() {
        check_fix(
            &RULE,
            r#"
            resource "google_storage_bucket" "a" {
              versioning = { enabled = true }
            # ^^^^^^^^^^ warning: is a block
            }
            "#,
            r#"
            resource "google_storage_bucket" "a" {
              versioning { enabled = true }
            }
            "#,
        );
    }

    #[test]
    fn another_version_gives_a_hint_and_a_stranger_nothing() {
        check(
            &RULE,
            r#"
            terraform {
              required_providers {
                random = { version = "~> 2.0" }
              }
            }
            resource "random_pet" "a" {
              gone = 1
            # ^^^^ hint: a version that tfsight does not know
            }
            resource "acme_thing" "a" {
              anything = 1
            }
            "#,
        );
    }

    #[test]
    fn the_equals_sign_stays_before_what_is_no_body() {
        check(
            &RULE,
            r#"
            resource "aws_s3_bucket" "a" {
              versioning = { enabled = true, mfa_delete = false }
            # ^ warning: is a block
              logging = { target_bucket : "logs" }
            # ^ warning: is a block
            }
            "#,
        );
    }
}
