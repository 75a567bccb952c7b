use crate::address::{Name, ResourceName, Target};
use crate::config::language::{self, Kind};
use crate::config::{Module, Repetition, Site};
use crate::diagnostic::{Code, Diagnostic, Edit, FixKind, Severity, SuggestionBudget, closest, is_typo};
use crate::rules::stacks::own_names::undeclared_own_names;
use crate::rules::support::templates::leaves;
use crate::rules::{Check, Context, Example, Rule};
use crate::syntax::{Reference, Span, StepKind, TemplatePart};

pub static RULE: Rule = Rule {
    code: Code::new("undeclared-reference", Severity::Error),
    summary: "A reference to something that is not declared",
    page: "It is an error wherever it stands, in `try` and in a dead branch too. So are `each`, `count` and
`self` where nothing gives them a value. Terraform does not look into a `dynamic` block
until that has an element, so there it is a warning.

The fixes take the closest name, or declare the variable or the local, with the type that its use
needs. In a script, `${HOME}` gets its escape; in a `dynamic` block, `each` becomes the iterator.",
    example: Some(Example {
        wrong: r#"
            variable "region" {}
            output "region" {
              value = var.regoin
            }
        "#,
        right: r#"
            variable "region" {}
            output "region" {
              value = var.region
            }
        "#,
    }),
    checks: &[Check::Reference(in_module), Check::Module(in_tests), Check::Event(undeclared_own_names)],
};

fn in_module(context: &Context, site: &Site, reference: &Reference, found: &mut Vec<Diagnostic>) {
    let diagnostic = check_reference(context, site, reference, SuggestionBudget::after(found));
    found.extend(diagnostic.map(|diagnostic| diagnostic.grade_by_site(site)));
}

fn in_tests(context: &Context, found: &mut Vec<Diagnostic>) {
    for file in context.tests {
        let supplied =
            |name: &str| file.syntax.text.match_indices(name).any(|(at, _)| !file.syntax.text[..at].ends_with('.'));
        Site::visit_body(&file.syntax.body, &language::TEST_FILE, &mut |site| {
            // Only an assertion is in the module's scope, and only if the run names no other module.
            if let [run, assertion] = site.blocks
                && assertion.kind.text == "assert"
                && run.body.blocks_named("module").next().is_none()
            {
                site.references(&mut |reference| found.extend(in_test(context, site, reference, &supplied)));
            }
        });
    }
}

fn in_test(
    context: &Context,
    site: &Site,
    reference: &Reference,
    supplied: &dyn Fn(&str) -> bool,
) -> Option<Diagnostic> {
    let module = context.module();
    let word = reference.steps.first().and_then(|step| step.attribute_name())?;
    let missing =
        |what: &str| Diagnostic::error(reference.span_through(1), format!("there is no {what} `{}`", word.text));
    match reference.root.text.as_str() {
        "run" => (!supplied(&word.text)).then(|| missing("run")),
        "output" if module.outputs.contains_key(&word.text) || module.may_hide(&word.text) => None,
        "output" => Some(missing("output").suggest_closest(word.span, &word.text, module.outputs.keys())),
        "var" if supplied(&word.text) => None,
        // A tfvars file or the command line may give a test any variable, so only a near miss is a mistake.
        "var" if !module.variables.keys().any(|name| is_typo(&word.text, name)) => None,
        _ => check_reference(context, site, reference, SuggestionBudget::Advise),
    }
}

fn check_reference(
    context: &Context,
    site: &Site,
    reference: &Reference,
    budget: SuggestionBudget,
) -> Option<Diagnostic> {
    let module = context.module();
    // A dot with nothing after it is a syntax error already.
    if reference.steps.iter().take(2).any(|step| step.attribute_name().is_some_and(|name| name.text.is_empty())) {
        return None;
    }
    match Target::of(reference) {
        Err(message) if budget == SuggestionBudget::Report => Some(Diagnostic::error(reference.root.span, message)),
        Err(message) => Some(bare_word(context, site, reference, message)),
        Ok((Target::Declared(name), _)) if module.declaration(&name).is_some() => None,
        Ok((Target::Declared(name), steps)) if module.may_hide(name.last_word()) => {
            near_miss_beside_generated_files(module, &name, reference.span_through(steps))
        }
        Ok((Target::Declared(name), steps)) => {
            let span = reference.span_through(steps);
            let written = if matches!(name, Name::Module(_)) { context.text(span) } else { name.to_string() };
            let diagnostic = Diagnostic::error(span, format!("`{written}` is not declared"));
            Some(if budget == SuggestionBudget::Advise {
                advised(context, site, reference, &name, diagnostic)
            } else {
                diagnostic
            })
        }
        Ok((Target::Builtin(object, attribute), _)) => builtin(site, reference, object, &attribute),
        Ok((Target::Caller, _)) if site.blocks.first()?.kind.text == "action" => None,
        Ok((Target::Caller, _)) => Some(Diagnostic::error(reference.root.span, "`caller` exists only in an action")),
        Ok((Target::SelfObject, _)) => {
            let has_self = site.blocks.iter().any(|block| {
                matches!(block.kind.text.as_str(), "provisioner" | "connection" | "postcondition" | "action_trigger")
            });
            (!has_self).then(|| {
                Diagnostic::error(
                    reference.root.span,
                    "`self` exists only in a provisioner, a connection, a postcondition or an action trigger",
                )
            })
        }
    }
}

fn bare_word(context: &Context, site: &Site, reference: &Reference, message: String) -> Diagnostic {
    let word = &reference.root;
    let module = context.module();
    let diagnostic = Diagnostic::error(word.span, message);
    if let Some(name) = [Name::Variable(word.text.clone()), Name::Local(word.text.clone())]
        .into_iter()
        .find(|name| module.declaration(name).is_some())
    {
        return diagnostic.suggest(word.span, &name.to_string(), &name.to_string());
    }
    let interpolation = site.attribute.value.around(word.span).find_map(|expr| {
        leaves(expr).into_iter().find_map(|part| match part {
            TemplatePart::Interpolation(inner, span) if inner.span == word.span => Some(*span),
            _ => None,
        })
    });
    match interpolation {
        Some(span) => diagnostic.offer_shell_escape(span, &word.text),
        None => diagnostic,
    }
}

fn builtin(site: &Site, reference: &Reference, object: &str, attribute: &str) -> Option<Diagnostic> {
    let attributes: &[&str] = match object {
        "path" => &["module", "root", "cwd"],
        "terraform" => &["workspace", "applying"],
        "count" => &["index"],
        _ => &["key", "value"],
    };
    let span = reference.span_through(1);
    if !attributes.contains(&attribute) {
        let diagnostic =
            Diagnostic::error(span, format!("`{object}` has only {}", crate::diagnostic::listed(attributes, "and")));
        return Some(diagnostic.suggest_closest(reference.steps[0].attribute_name()?.span, attribute, attributes));
    }
    let owner = site.blocks.iter().find(|block| block.kind.text != "check")?;
    let is_own = |name: &str| site.blocks.len() == 1 && site.attribute.name.text == name;
    let (needed, is_bound) = match (object, Repetition::of(&owner.body)) {
        ("count", repetition) => ("count", matches!(repetition, Repetition::Count(_)) && !is_own("count")),
        ("each", _) => ("for_each", owner.body.attribute("for_each").is_some() && !is_own("for_each")),
        _ => return None,
    };
    let is_plain = matches!(owner.kind.text.as_str(), "locals" | "output");
    if is_bound && !is_plain || owner.body.damaged || owner.kind.text == "removed" {
        return None;
    }
    let diagnostic =
        Diagnostic::error(span, format!("`{object}` has a value only in the body of a block with `{needed}`"));
    let iterator = if object == "each" { site.iterators.last() } else { None };
    Some(match iterator {
        Some((iterator, _)) => diagnostic.help(format!("the iterator of this `dynamic` block is `{iterator}`")).fix(
            FixKind::Unsafe,
            format!("Use `{iterator}`"),
            [Edit::replace(reference.root.span, iterator.as_str())],
        ),
        None => diagnostic,
    })
}

fn advised(
    context: &Context,
    site: &Site,
    reference: &Reference,
    name: &Name,
    mut diagnostic: Diagnostic,
) -> Diagnostic {
    let span = diagnostic.span;
    if let Some((iterator, _)) = site.iterators.last()
        && matches!(name.last_word().as_str(), "key" | "value")
        && matches!(name, Name::Resource(_))
    {
        return diagnostic.suggest(reference.root.span, iterator, iterator);
    } else if let Some(meant) = meant_name(context, reference, name) {
        diagnostic = diagnostic.suggest(span, &meant, &meant);
    }
    let declaration = match name {
        Name::Variable(word) if site.kind == Kind::Expression => {
            let ty = context.type_wanted_of(name);
            format!("variable \"{word}\" {{\n  type = {}\n}}", ty.to_multiline().replace('\n', "\n  "))
        }
        Name::Local(word) => {
            format!("locals {{\n  {word} = {}\n}}", crate::diagnostic::placeholder(&context.type_wanted_of(name)))
        }
        _ => return diagnostic,
    };
    let usual =
        context.module().files.iter().find(|file| matches!(name, Name::Variable(_)) && file.name() == "variables.tf");
    let home = usual.or(context.module().file(span.file)).map(|file| file.syntax.id);
    diagnostic.fix(
        FixKind::Choice,
        format!("Declare `{name}`"),
        home.and_then(|file| context.append_block(file, &declaration)),
    )
}

fn meant_name(context: &Context, reference: &Reference, name: &Name) -> Option<String> {
    let module: &Module = context.module();
    if let Name::Resource(written) = name
        && let Some(meant) = with_the_name_left_out(context, reference, written)
    {
        return Some(meant);
    }

    /// `aws_vpc.main.id` for `aws_vpc.id`, if the module has just one resource of the type.
    fn with_the_name_left_out(context: &Context, reference: &Reference, written: &ResourceName) -> Option<String> {
        let resources = context.module().resources.values();
        let of_type: Vec<_> =
            resources.filter(|other| other.name.mode == written.mode && other.name.ty == written.ty).collect();
        let [only] = of_type[..] else { return None };
        let (schema, _) = context.schema_of(only)?;
        let has_splat = reference.steps.iter().any(|step| matches!(step.kind, StepKind::Splat(_)));
        (schema.block.attribute(&written.name).is_some() && !has_splat)
            .then(|| format!("{}.{}", only.name, written.name))
    }
    let (siblings, others): (Vec<Name>, Vec<Name>) = module.names().partition(|other| other.is_sibling_of(name));
    let misspelt = closest(name.last_word(), siblings.iter().map(Name::last_word))
        .map(|word| name.with_last_word(word).to_string());
    let is_resource = |name: &Name| matches!(name, Name::Resource(_));
    let namesakes = others
        .iter()
        .filter(|other| other.last_word() == name.last_word() && is_resource(other) == is_resource(name))
        .map(Name::to_string);
    misspelt.or_else(|| {
        if is_resource(name) {
            namesakes.filter(|other| strsim::osa_distance(other, &name.to_string()) <= 5).min()
        } else {
            namesakes.min()
        }
    })
}

/// A file that Terragrunt generates may declare anything, but hardly a name that is one slip from a declared one.
fn near_miss_beside_generated_files(module: &Module, name: &Name, span: Span) -> Option<Diagnostic> {
    const SHORTEST_NAME: usize = 6;
    let word = name.last_word();
    if !module.is_intact() || module.generated.words.contains(word) || word.len() < SHORTEST_NAME {
        return None;
    }
    let written = name.to_string();
    let is_variant =
        |other: &str| other.starts_with(&written) || written.starts_with(other) || other.ends_with(char::is_numeric);
    let mut declared = module.names().map(|other| other.to_string());
    let meant = declared.find(|other| strsim::osa_distance(other, &written) == 1 && !is_variant(other))?;
    let diagnostic = Diagnostic::warning(span, format!("`{name}` is not declared, unless Terragrunt generates it"));
    Some(diagnostic.help(format!("did you mean `{meant}`?")))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::{check, check_fix};

    #[test]
    fn a_misspelt_name_even_in_try() {
        check_fix(
            &RULE,
            r#"
            variable "region" {}
            output "a" { value = try(var.regoin, "") }
            #                        ^ error: did you mean `var.region`
            "#,
            r#"
            variable "region" {}
            output "a" { value = try(var.region, "") }
            "#,
        );
    }

    #[test]
    fn declares_a_variable_with_the_type_that_its_use_needs() {
        check_fix(
            &RULE,
            r#"
            resource "random_pet" "a" { length = var.words }
            #                                    ^ error: not declared
            "#,
            r#"
            resource "random_pet" "a" { length = var.words }

            variable "words" {
              type = number
            }
            "#,
        );
    }

    #[test]
    fn a_data_source_without_its_name() {
        check_fix(
            &RULE,
            r#"
            data "consul_keys" "flags" {}
            output "a" { value = data.consul_keys.var.locked }
            #                    ^ error: not declared
            "#,
            r#"
            data "consul_keys" "flags" {}
            output "a" { value = data.consul_keys.flags.var.locked }
            "#,
        );
    }

    #[test]
    fn each_where_the_iterator_was_meant() {
        check_fix(
            &RULE,
            r#"
            resource "acme_a" "a" {
              dynamic "rule" {
                for_each = [1]
                content { port = each.value }
            #                    ^ warning: the iterator of this `dynamic` block is `rule`
              }
            }
            "#,
            r#"
            resource "acme_a" "a" {
              dynamic "rule" {
                for_each = [1]
                content { port = rule.value }
              }
            }
            "#,
        );
    }

    #[test]
    fn a_variable_of_the_shell() {
        check_fix(
            &RULE,
            r#"
            output "a" { value = "cd ${HOME}" }
            #                          ^ error: nothing here is named `HOME`
            "#,
            r#"
            output "a" { value = "cd $${HOME}" }
            "#,
        );
    }

    #[test]
    fn in_a_test_file() {
        check(
            &RULE,
            r#"
            output "name" { value = 1 }
            #- tests/a.tftest.hcl
            run "first" {
              assert {
                condition     = output.name == output.nmae
            #                                  ^ error: there is no output
                error_message = "No."
              }
            }
            "#,
        );
    }

    #[test]
    fn the_words_of_a_type_and_the_caller_of_an_action() {
        check(
            &RULE,
            r#"
            output "a" { value = [convert(var.a, object({ n = optional(list(number)) })), caller.id] }
            #                             ^ error: not declared
            #                                                                             ^ error: only in an action
            action "acme_ping" "a" {
              config { host = caller.host }
            }
            resource "acme_a" "a" {
              lifecycle {
                action_trigger {
                  events    = [after_create]
                  condition = self.host != ""
                  actions   = [action.acme_ping.a]
                }
              }
            }
            "#,
        );
    }
}
