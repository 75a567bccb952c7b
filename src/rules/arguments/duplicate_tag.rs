use crate::analysis::ModuleInstanceId;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::model::BodyValue;
use crate::rules::{Check, Context, Example, Rule};
use crate::schema::CONVENTIONS;
use crate::value::Value;

pub static RULE: Rule = Rule {
    code: Code::new("duplicate-tag", Severity::Warning),
    summary: "Two tags whose keys differ only in case",
    page: "Azure and some services of AWS, such as IAM, take such keys for one. They then refuse the object, or keep
one of the two so that every plan shows a change. A provider's `default_tags` are checked too, as they reach every
resource.",
    example: Some(Example {
        wrong: r#"
            provider "aws" {
              default_tags {
                tags = { service = "search", Service = "chat" }
              }
            }
        "#,
        right: r#"
            provider "aws" {
              default_tags {
                tags = { service = "search" }
              }
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

/// No service takes more, and each pair is compared.
const MAX_TAGS: usize = 50;

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let providers = context.run.providers.iter().map(|body| (&**body, ModuleInstanceId::OUTERMOST));
    let resources = context.run.certain_resources().map(|resource| (&resource.body, resource.module_instance));
    for (body, instance) in providers.chain(resources) {
        let label = body.block.labels.first().map_or("", |label| &label.text);
        let tags = CONVENTIONS.caseless_tags(label).and_then(|path| value_at(body, path));
        found.extend(tags.and_then(|tags| twins(context, tags, instance)));
    }
}

fn value_at<'b>(body: &'b BodyValue, path: &'b str) -> Option<&'b Value> {
    match path.split_once('.') {
        Some((block, rest)) => value_at(&body.blocks_named(block).next()?.body, rest),
        None => body.get(path),
    }
}

fn twins(context: &Context, tags: &Value, instance: ModuleInstanceId) -> Option<Diagnostic> {
    let all = tags.entries().filter(|all| all.len() <= MAX_TAGS)?;
    let mut entries: Vec<_> = all.iter().filter(|entry| !entry.value.is_null()).collect();
    entries.sort_by_key(|entry| entry.key_origin);
    let (first, second) = entries.iter().enumerate().find_map(|(position, later)| {
        Some((entries[..position].iter().find(|earlier| earlier.key.eq_ignore_ascii_case(&later.key))?, later))
    })?;
    if tags.is_secret() || !second.key_origin.is_in_a_file() {
        return None;
    }
    let message = format!("the tags `{}` and `{}` differ only in case", first.key, second.key);
    let diagnostic = Diagnostic::warning(second.key_origin, message)
        .related(first.key_origin, "the other is here")
        .note("a service that ignores case refuses them, or keeps one so that every plan shows a change")
        .help("remove one of the two");
    Some(context.grade_by_inputs(diagnostic, instance))
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn merged_tags_clash_only_where_the_service_ignores_case() {
        check(
            &RULE,
            r#"
            locals { tags = { team = "a" } }
            resource "aws_iam_role" "a" { tags = merge(local.tags, { Team = "b" }) }
            #                                                        ^^^^ warning: `team` and `Team`
            resource "aws_vpc" "a" { tags = merge(local.tags, { Team = "b" }) }
            "#,
        );
    }
}
