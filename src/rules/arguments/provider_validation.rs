use crate::config::header;
use crate::diagnostic::{Code, Diagnostic, Severity, on_one_line};
use crate::eval::Basis;
use crate::model::{Argument, BodyValue, Existence};
use crate::provider::ProviderDiagnostic;
use crate::rules::{Check, Context, Example, Rule, Validate};
use crate::schema::BlockSchema;
use crate::syntax::Span;
use crate::value::PathStep;

pub static RULE: Rule = Rule {
    code: Code::new("provider-validation", Severity::Error),
    summary: "The installed provider refuses the arguments",
    page: "In a trusted folder, tfsight gives each resource's evaluated arguments to the provider that `init`
installed, and reports what its validation says. The provider sees no sensitive value and no
credentials.",
    example: Some(Example {
        wrong: r#"
            resource "aws_eks_addon" "dns" {
              addon_version = "latest"
              addon_name    = "coredns"
              cluster_name  = "main"
            }
        "#,
        right: r#"
            resource "aws_eks_addon" "dns" {
              addon_version = "v1.11.4-eksbuild.2"
              addon_name    = "coredns"
              cluster_name  = "main"
            }
        "#,
    }),
    checks: &[Check::Providers(check)],
};

const LONGEST_MESSAGE: usize = 500;

fn check(context: &Context, validate: Validate, found: &mut Vec<Diagnostic>) {
    for resource in &context.run.resources {
        // While a body is half typed or does not fit the schema, other rules say so.
        let Some(schema) = resource.block_schema().filter(|schema| fits(&resource.body, schema)) else { continue };
        for said in validate(resource).iter().flat_map(|all_said| all_said.iter()) {
            let place = locate(&resource.body, schema, said);
            let mut basis = place.argument.map_or(Basis::empty(), |argument| argument.basis);
            if place.argument.is_none() || said.detail.contains("specified") || said.detail.contains("conflicts") {
                resource.body.visit_arguments(&mut |argument| basis |= argument.basis);
            }
            let Some(diagnostic) =
                context.diagnostic_for_provider_error(resource, (place.span, basis, place.within), sentence(said))
            else {
                continue;
            };
            let blamed = context.move_to_origin(
                diagnostic,
                resource.module_instance,
                place.argument.map(|argument| &argument.value),
            );
            let note = format!("the installed provider {} says so", resource.provider_source);
            found.push(blamed.note(note).distinct());
        }
    }
}

fn fits(body: &BodyValue, schema: &BlockSchema) -> bool {
    let is_given = |name: &str| body.argument(name).is_some() || body.blocks_named(name).next().is_some();
    !body.block.body.damaged
        && body.arguments.iter().all(|argument| schema.attribute(argument.name()).is_some_and(|a| a.is_configurable()))
        && schema.attributes.iter().all(|attribute| !attribute.required || is_given(&attribute.name))
        && body.blocks.iter().all(|block| {
            crate::model::inner_schema(schema, &block.name).is_some_and(|(_, inner)| fits(&block.body, &inner))
        })
}

fn sentence(said: &ProviderDiagnostic) -> String {
    let parts = [&said.summary, &said.detail].map(|text| on_one_line(text));
    let text = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
    let mut shown: String = text.chars().filter(|c| !c.is_control()).take(LONGEST_MESSAGE).collect();
    if text.chars().count() > LONGEST_MESSAGE {
        shown.push('…');
    }
    shown
}

struct Place<'b> {
    span: Span,
    argument: Option<&'b Argument>,
    within: Existence,
}

fn locate<'b>(mut body: &'b BodyValue, mut schema: &BlockSchema, said: &'b ProviderDiagnostic) -> Place<'b> {
    let mut place = Place { span: header(&body.block), argument: None, within: Existence::Certain };
    let mut steps = said.path.iter().peekable();
    while let Some(PathStep::Key(name)) = steps.next() {
        if let Some(argument) = body.argument(name) {
            return Place { span: argument.attribute.value.span, argument: Some(argument), ..place };
        }
        let Some(nested) = schema.block(name) else { break };
        let index = steps.next_if(|step| matches!(step, PathStep::Index(_)));
        let position = if let Some(PathStep::Index(position)) = index { *position } else { 0 };
        // A path stops at a set, whose elements have no positions.
        if nested.nesting == crate::schema::Nesting::Set
            && let Some(argument) = body.blocks_named(name).find_map(|block| quoted_in(&block.body, said))
        {
            return Place { span: argument.attribute.value.span, argument: Some(argument), ..place };
        }
        let Some(block) = body.blocks_named(name).nth(position) else { break };
        place = Place { span: block.header, argument: None, within: place.within.max(block.existence) };
        (body, schema) = (&block.body, &nested.block);
    }
    place
}

/// The argument whose name and value the message both has.
fn quoted_in<'b>(body: &'b BodyValue, said: &ProviderDiagnostic) -> Option<&'b Argument> {
    let text = format!("{} {}", said.summary, said.detail);
    let given = text.rsplit_once("got").map_or(text.as_str(), |(_, given)| given);
    let mut found = None;
    body.visit_arguments(&mut |argument| {
        let scalars = argument.value.one_or_many();
        let is_quoted = scalars.iter().any(|value| {
            value.convert(&crate::value::Type::String).is_ok_and(|v| v.as_str().is_some_and(|v| given.contains(v)))
        });
        if is_quoted && text.contains(&format!(".{}", argument.name())) {
            found.get_or_insert(argument);
        }
    });
    found
}
