use super::document::{Document, Statement};
use super::finder::Finder;
use crate::address::Mode;
use crate::analysis::ResourceInstance;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::model::Existence;
use crate::policy::may_overlap;
use crate::rules::{Check, Context, Example, Rule};
use crate::value::{Piece, Value};

pub static RULE: Rule = Rule {
    code: Code::new("missing-permission", Severity::Warning),
    summary: "A parameter or a secret that is missing from the list of those which a role may read",
    page:
        "ECS and CodeBuild read a task's or a build's secrets with its role, and fail to start it if they may not. The
apply succeeds. It is reported where the role and all its policies are in the configuration, and those allow the
action on a list of other parameters or secrets only. A policy that is attached elsewhere is not seen.",
    example: Some(Example {
        wrong: r#"
            data "aws_ssm_parameter" "key" { name = "/web/key" }
            data "aws_ssm_parameter" "token" { name = "/web/token" }
            #- task.tf
            variable "trust" {}
            resource "aws_iam_role" "web" { assume_role_policy = var.trust }
            resource "aws_ecs_task_definition" "web" {
              family             = "web"
              memory             = 512
              execution_role_arn = aws_iam_role.web.arn
              container_definitions = jsonencode([
                { name = "web", image = "web", secrets = [{ name = "TOKEN", valueFrom = data.aws_ssm_parameter.token.arn }] },
              ])
            }
            #- policy.tf
            resource "aws_iam_role_policy" "web" {
              role = aws_iam_role.web.id
              policy = jsonencode({
                Statement = { Effect = "Allow", Action = "ssm:GetParameters", Resource = [data.aws_ssm_parameter.key.arn] }
              })
            }
        "#,
        right: r#"
            #- policy.tf
            resource "aws_iam_role_policy" "web" {
              role = aws_iam_role.web.id
              policy = jsonencode({
                Statement = {
                  Effect   = "Allow"
                  Action   = "ssm:GetParameters"
                  Resource = [data.aws_ssm_parameter.key.arn, data.aws_ssm_parameter.token.arn]
                }
              })
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

/// Each type that holds a secret, with the action by which both services read it.
const READ_BY: [(&str, &str); 2] =
    [("aws_ssm_parameter", "ssm:GetParameters"), ("aws_secretsmanager_secret", "secretsmanager:GetSecretValue")];
/// Nearly every execution role has this managed policy, which allows neither action.
const EXECUTION_POLICY: &str = "/service-role/AmazonECSTaskExecutionRolePolicy";

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let finder = Finder::new(context);
    for reader in context.instances_to_compare() {
        let Some((role, secrets)) = role_and_secrets(context, reader).filter(|(_, secrets)| !secrets.is_empty()) else {
            continue;
        };
        let Some(role) = finder.instances.behind(role).filter(|role| role.name.mode == Mode::Managed) else { continue };
        let Some(policies) = policies_of(&finder, role) else { continue };
        found.extend(secrets.iter().filter_map(|secret| check_secret(&finder, reader, role, &policies, secret)));
    }
}

fn role_and_secrets<'r>(context: &Context, reader: &'r ResourceInstance) -> Option<(&'r Value, Vec<Value>)> {
    match reader.name.ty.as_str() {
        "aws_codebuild_project" => {
            let variables = context.bodies_to_judge(reader, "environment.environment_variable");
            let is_secret = |ty: &str| ty == "PARAMETER_STORE" || ty == "SECRETS_MANAGER";
            let secret = variables
                .iter()
                .filter(|placed| placed.body.get("type").and_then(Value::as_str).is_some_and(is_secret));
            Some((
                reader.body.get("service_role")?,
                secret.filter_map(|placed| placed.body.get("value").cloned()).collect(),
            ))
        }
        "aws_ecs_task_definition" => {
            let role = reader.body.get("execution_role_arn")?;
            let containers =
                context.json_document(reader.body.get("container_definitions")?, reader.module_instance)?;
            let secrets =
                containers.children().filter_map(|container| container.get("secrets")).flat_map(Value::children);
            Some((role, secrets.filter_map(|secret| secret.get("valueFrom").cloned()).collect()))
        }
        _ => None,
    }
}

/// Gives `None` unless every policy that the configuration may give the role can be read whole.
fn policies_of(finder: &Finder, role: &ResourceInstance) -> Option<Vec<Document>> {
    if role.body.sets_any(&["managed_policy_arns".into(), "inline_policy".into()]) {
        return None;
    }
    let mut policies = Vec::new();
    for resource in finder.context.managed_instances().filter(|resource| resource.existence != Existence::Absent) {
        let holder = match resource.name.ty.as_str() {
            "aws_iam_role_policy" | "aws_iam_role_policy_attachment" if !is_about(finder, resource, role)? => continue,
            "aws_iam_role_policy" => resource,
            "aws_iam_role_policy_attachment" => {
                let arn = resource.body.get("policy_arn")?;
                if finder.pattern(arn).ends_with(EXECUTION_POLICY) {
                    continue;
                }
                finder.instances.behind(arn)?
            }
            "aws_iam_policy_attachment"
            | "aws_iam_role_policy_attachments_exclusive"
            | "aws_secretsmanager_secret_policy" => {
                return None;
            }
            _ => continue,
        };
        policies.push(finder.document(holder.body.get("policy")?, holder.module_instance).filter(|own| !own.is_open)?);
    }
    Some(policies)
}

/// Gives `None` if it cannot be told which role the resource's `role` is.
fn is_about(finder: &Finder, resource: &ResourceInstance, role: &ResourceInstance) -> Option<bool> {
    let named = resource.body.get("role")?;
    let name = role.value().get("name")?;
    match finder.instances.behind(named) {
        Some(other) if other.name.mode == Mode::Managed => Some(std::ptr::eq(other, role)),
        _ if named == name => Some(true),
        _ => differs(named, name).then_some(false),
    }
}

fn differs(left: &Value, right: &Value) -> bool {
    let unknowns = left.as_unknown().zip(right.as_unknown());
    left.equals(right) == Some(false) || unknowns.is_some_and(|(left, right)| left.surely_differs_from(right))
}

/// The parameter or the secret that a value names, by its name or by its ARN with anything after it.
fn holder_of<'a>(finder: &Finder<'a>, value: &Value) -> Option<&'a ResourceInstance> {
    let holds_secrets = |resource: &&ResourceInstance| READ_BY.iter().any(|(ty, _)| resource.name.ty == *ty);
    let by_arn = match value.pieces().next()? {
        Piece::Unknown(start) if start.attribute == "arn" => finder.instances.owner_of(start),
        _ => None,
    };
    let mut all = finder.context.run.resources.iter().map(|resource| &**resource).filter(holds_secrets);
    by_arn.filter(holds_secrets).or_else(|| all.find(|resource| resource.body.get("name") == Some(value)))
}

fn check_secret(
    finder: &Finder,
    reader: &ResourceInstance,
    role: &ResourceInstance,
    policies: &[Document],
    secret: &Value,
) -> Option<Diagnostic> {
    let holder = holder_of(finder, secret).filter(|holder| holder.body.get("policy").is_none())?;
    let (_, action) = READ_BY.iter().find(|(ty, _)| holder.name.ty == *ty)?;
    let may_allow = |statement: &&Statement| {
        let is_negated = statement.actions.as_ref().is_some_and(|actions| actions.is_negated);
        let is_listed = statement.listed_actions().iter().any(|own| may_overlap(&finder.pattern(own), action));
        !statement.has_effect("Deny") && (is_negated || is_listed)
    };
    let is_another = |resource: &Value| {
        let names =
            finder.instances.behind(resource).and_then(|other| other.body.get("name").zip(holder.body.get("name")));
        names.is_some_and(|(theirs, ours)| differs(theirs, ours))
    };
    let allowing: Vec<&Statement> = policies.iter().flat_map(|policy| &policy.statements).filter(may_allow).collect();
    let lists_only_others = |statement: &&Statement| {
        !statement.listed_resources().is_empty() && statement.listed_resources().iter().all(is_another)
    };
    if !allowing.iter().all(lists_only_others) {
        return None;
    }
    let list = allowing.first()?.resources.as_ref()?.place;
    let message = format!("`{}` may not read `{}`, which `{}` needs", role.name, holder.name, reader.name);
    let diagnostic = finder.context.finding_at_origin(reader, secret.origin, list, message);
    Some(
        diagnostic
            .note("this assumes that the role has no other policies")
            .help(format!("add its ARN to those for `{action}`")),
    )
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    fn project(resources: &str, more: &str) -> String {
        format!(
            r#"
            variable "stage" {{ type = string }}
            data "aws_ssm_parameter" "key" {{ name = "/${{var.stage}}/key" }}
            data "aws_ssm_parameter" "token" {{ name = "/${{var.stage}}/token" }}
            resource "aws_iam_role" "a" {{ name = "build" }}
            resource "aws_codebuild_project" "a" {{
              service_role = aws_iam_role.a.arn
              environment {{
                environment_variable {{
                  type  = "PARAMETER_STORE"
                  value = data.aws_ssm_parameter.token.name
                }}
              }}
            }}
            resource "aws_iam_role_policy" "a" {{
              role = aws_iam_role.a.name
              policy = jsonencode({{ Statement = {{ Action = "ssm:Get*",
                Resource = [data.aws_ssm_parameter.key.arn, {resources}] }} }})
            {more}
            }}"#
        )
    }

    #[test]
    fn a_parameter_that_the_list_lacks() {
        check(&RULE, &project("", "#   ^ warning: may not read `data.aws_ssm_parameter.token`"));
    }

    #[test]
    fn not_if_anything_else_may_allow_it() {
        check(&RULE, &project("data.aws_ssm_parameter.token.arn", ""));
        check(&RULE, &project("\"arn:aws:ssm:*:*:parameter/*\"", ""));
        check(
            &RULE,
            &project(
                "",
                "}\nresource \"aws_iam_role_policy_attachment\" \"a\" {\nrole = \"build\"\npolicy_arn = \"a\"",
            ),
        );
    }
}
