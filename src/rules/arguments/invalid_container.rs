mod shape;
mod task;

use crate::analysis::ResourceInstance;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::rules::{Check, Context, Example, Rule};

pub static RULE: Rule = Rule {
    code: Code::new("invalid-container", Severity::Warning),
    summary: "A container definition that ECS refuses, or that has a key which is dropped",
    page: "`container_definitions` is JSON, so its schema says nothing of it. It is held against the API's own: a
misspelt key is dropped without a word, and a value of the wrong type fails. Each container is also held against
its task: names, memory, ports, volumes, dependencies, logging, and what Fargate needs.
[Policies](policies.md#ecs-and-helm) lists the checks.",
    example: Some(Example {
        wrong: r#"
            resource "aws_ecs_task_definition" "web" {
              family = "web"
              container_definitions = jsonencode([
                { name = "web", image = "nginx", memory = 256, port_mappings = [{ containerPort = 80 }] },
              ])
            }
        "#,
        right: r#"
            resource "aws_ecs_task_definition" "web" {
              family = "web"
              container_definitions = jsonencode([
                { name = "web", image = "nginx", memory = 256, portMappings = [{ containerPort = 80 }] },
              ])
            }
        "#,
    }),
    checks: &[Check::Run(check)],
};

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    for resource in context.instances_for_knowledge().filter(|resource| resource.name.ty == "aws_ecs_task_definition") {
        if resource.existence <= context.least_sure(resource.module_instance) {
            check_task(context, resource, found);
        }
    }
}

fn check_task(context: &Context, resource: &ResourceInstance, found: &mut Vec<Diagnostic>) -> Option<()> {
    let argument = resource.body.argument("container_definitions")?;
    let containers = context.json_document(&argument.value, resource.module_instance)?;
    let mut mistakes = shape::mistakes(context, &containers);
    // What a misspelt key leaves missing is no mistake of its own.
    if mistakes.is_empty() {
        mistakes = task::mistakes(&resource.arguments().without_secrets(), containers.items()?);
    }
    for mistake in mistakes {
        let placed = context.finding_at_origin(resource, argument.attribute.value.span, mistake.span, mistake.message);
        found.push(Diagnostic { help: mistake.help, fixes: mistake.fixes, ..placed });
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn keys_and_types() {
        check(
            &RULE,
            r#"
            resource "aws_ecs_task_definition" "a" {
              container_definitions = jsonencode([{
                Name         = "a"
                aNewFeature  = true
                enviroment   = []
            #   ^ warning: did you mean `environment`
                cpu          = "256"
            #                  ^ warning: must be a number
                secrets      = [{ name = "A", value = "b" }]
            #                                 ^ warning: did you mean `valueFrom`
                dockerLabels = { port = 80 }
            #                           ^ warning: must be a string
                dependsOn    = [{ containerName = "a", condition = "HEALTY" }]
            #                                                      ^ warning: did you mean `HEALTHY`
                user         = null
              }])
            }
            "#,
        );
    }

    #[test]
    fn a_container_against_its_fargate_task() {
        check(
            &RULE,
            r#"
            resource "aws_ecs_task_definition" "a" {
              requires_compatibilities = ["FARGATE"]
              network_mode             = "awsvpc"
              cpu                      = 256
              memory                   = 512
              volume { name = "data" }
              container_definitions = jsonencode([{
                name         = "a"
                image        = "a"
                memory       = 1024
            #                  ^ warning: more memory
                privileged   = true
            #                  ^ warning: Fargate
                portMappings = [{ containerPort = 80, hostPort = 8080 }, { containerPort = 81, hostPort = 0 }]
            #                                                    ^ warning: must equal
                mountPoints  = [{ sourceVolume = "data" }, { sourceVolume = "logs" }]
            #                                                               ^ warning: no volume
                dependsOn    = [{ containerName = "b", condition = "START" }]
            #                                     ^ warning: no container
                logConfiguration = { logDriver = "awslogs", options = { awslogs-group = "a", awslogs-region = "b" } }
            #                                    ^ warning: needs an `execution_role_arn`
            #                                                         ^ warning: `awslogs-stream-prefix`
              }])
            }
            "#,
        );
    }

    #[test]
    fn what_every_task_needs_unless_that_is_unknown() {
        check(
            &RULE,
            r#"
            variable "more" { type = any }
            resource "aws_ecs_task_definition" "a" {
              container_definitions = jsonencode([{ name = "a", image = "a", essential = false }])
            #                                     ^ warning: needs `memory`
            #                                                                            ^ warning: essential
            }
            resource "aws_ecs_task_definition" "b" {
              memory                = var.more
              container_definitions = jsonencode([{ name = "a", image = "a", essential = false }, var.more])
            }
            "#,
        );
    }
}
