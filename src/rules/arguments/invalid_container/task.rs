//! Holds containers against each other and against their task.
//!
//! The sources are the ECS model of botocore 1.45.9 and the ECS rules of cfn-lint 1.64.0. What needs an execution
//! role rests on refusals that users of ECS have reported.

use crate::diagnostic::{Diagnostic, listed};
use crate::model::values::is_empty;
use crate::value::Value;

const FARGATE_LOG_DRIVERS: [&str; 3] = ["awslogs", "splunk", "awsfirelens"];

/// `arguments` are the task definition's.
pub fn mistakes(arguments: &Value, containers: &[Value]) -> Vec<Diagnostic> {
    let is_fargate = elements(arguments, "requires_compatibilities").any(|kind| kind.as_str() == Some("FARGATE"));
    let mut task = Task { arguments, containers, is_fargate, found: Vec::new() };
    task.essential();
    task.total_cpu();
    for (position, container) in containers.iter().enumerate().filter(|(_, container)| container.entries().is_some()) {
        task.identity(position, container);
        task.memory(container);
        task.network(container);
        task.references(container);
        task.logging(container);
        task.privileges(container);
    }
    task.found
}

/// What an object has under `name` in any case, unless that is null.
fn member<'v>(object: &'v Value, name: &str) -> Option<&'v Value> {
    let entry = object.entries()?.iter().find(|entry| entry.key.eq_ignore_ascii_case(name))?;
    Some(&entry.value).filter(|value| !value.is_null())
}

fn elements<'v>(object: &'v Value, name: &str) -> impl Iterator<Item = &'v Value> + use<'v> {
    member(object, name).into_iter().flat_map(Value::children)
}

/// A task's own numbers are strings.
fn number(object: &Value, name: &str) -> Option<i64> {
    let value = member(object, name)?;
    value.as_i64().or_else(|| value.as_str()?.parse().ok())
}

/// True if `name` is known, and surely none of the objects has it as its own.
fn is_unnamed<'v>(name: &Value, mut objects: impl Iterator<Item = &'v Value>) -> bool {
    name.is_known() && objects.all(|object| member(object, "name").is_some_and(|own| own.equals(name) == Some(false)))
}

struct Task<'a> {
    arguments: &'a Value,
    containers: &'a [Value],
    is_fargate: bool,
    found: Vec<Diagnostic>,
}

impl Task<'_> {
    fn report(&mut self, value: &Value, message: impl Into<String>) {
        self.found.push(Diagnostic::warning(value.origin, message));
    }

    fn essential(&mut self) {
        let flags = self.containers.iter().map(|container| member(container, "essential"));
        let all_false: Option<Vec<_>> = flags.map(|flag| flag.filter(|flag| flag.as_bool() == Some(false))).collect();
        if let Some(first) = all_false.as_ref().and_then(|flags| flags.first()) {
            self.report(first, "a task needs at least one essential container");
        }
    }

    fn total_cpu(&mut self) {
        let Some(most) = number(self.arguments, "cpu") else { return };
        let mut total: i64 = 0;
        for cpu in self.containers.iter().filter_map(|container| member(container, "cpu")) {
            total = total.saturating_add(cpu.as_i64().unwrap_or(0));
            if total > most {
                return self.report(cpu, format!("the containers reserve more CPU than the task's {most} units"));
            }
        }
    }

    fn identity(&mut self, position: usize, container: &Value) {
        for needed in ["name", "image"].into_iter().filter(|name| member(container, name).is_none()) {
            self.report(container, format!("a container needs its `{needed}`"));
        }
        if let Some(name) = member(container, "name").filter(|name| name.is_known())
            && self.containers[..position].iter().any(|earlier| member(earlier, "name") == Some(name))
        {
            self.report(name, format!("two containers of this task are named {}", name.brief()));
        }
    }

    fn memory(&mut self, container: &Value) {
        let limit = member(container, "memory");
        let reservation = member(container, "memoryReservation");
        // For Fargate it is the task that lacks it, which the knowledge files report.
        if limit.or(reservation).or(member(self.arguments, "memory")).is_none() && !self.is_fargate {
            self.report(container, "a container needs `memory` or `memoryReservation`, unless its task has `memory`");
        }
        let exceeds = |value: &&Value, most: Option<i64>| {
            value.as_i64().zip(most).is_some_and(|(own, most)| 0 < most && most < own)
        };
        let of_task = number(self.arguments, "memory");
        if let Some(value) = limit.into_iter().chain(reservation).find(|value| exceeds(value, of_task)) {
            self.report(value, "this container asks for more memory than its task has");
        } else if let Some(value) = reservation.filter(|value| exceeds(value, number(container, "memory"))) {
            self.report(value, "`memoryReservation` cannot be more than `memory`");
        }
    }

    fn network(&mut self, container: &Value) {
        let Some(mode @ ("awsvpc" | "host")) = member(self.arguments, "network_mode").and_then(Value::as_str) else {
            return;
        };
        for mapping in elements(container, "portMappings") {
            let ports = number(mapping, "hostPort").zip(number(mapping, "containerPort"));
            if let Some(port) = member(mapping, "hostPort")
                && ports.is_some_and(|(host, own)| host != 0 && host != own)
            {
                self.report(port, format!("in the network mode `{mode}`, `hostPort` must equal `containerPort`"));
            }
        }
        for name in ["hostname", "links", "extraHosts"] {
            let is_set = |value: &&Value| value.is_known() && !is_empty(value);
            if mode == "awsvpc"
                && let Some(value) = member(container, name).filter(is_set)
            {
                self.report(value, format!("the network mode `awsvpc` takes no `{name}`"));
            }
        }
    }

    fn references(&mut self, container: &Value) {
        let volumes = member(self.arguments, "volume").and_then(Value::items);
        for name in elements(container, "mountPoints").filter_map(|mount| member(mount, "sourceVolume")) {
            if volumes.is_some_and(|volumes| is_unnamed(name, volumes.iter())) {
                self.report(name, format!("this task has no volume {}", name.brief()));
            }
        }
        let awaited = elements(container, "dependsOn").filter_map(|other| member(other, "containerName"));
        let shared = elements(container, "volumesFrom").filter_map(|other| member(other, "sourceContainer"));
        for name in awaited.chain(shared) {
            if is_unnamed(name, self.containers.iter()) {
                self.report(name, format!("this task has no container {}", name.brief()));
            }
        }
    }

    fn logging(&mut self, container: &Value) -> Option<()> {
        let logging = member(container, "logConfiguration")?;
        let driver = member(logging, "logDriver")?;
        if self.is_fargate && !FARGATE_LOG_DRIVERS.contains(&driver.as_str()?) {
            self.report(driver, format!("Fargate's log drivers are {}", listed(FARGATE_LOG_DRIVERS, "and")));
        }
        let options = member(logging, "options");
        if driver.as_str()? != "awslogs" || options.is_some_and(|options| !options.is_known()) {
            return None;
        }
        let needed =
            ["awslogs-group", "awslogs-region"].into_iter().chain(self.is_fargate.then_some("awslogs-stream-prefix"));
        let missing: Vec<&str> =
            needed.filter(|name| options.is_none_or(|options| options.get(name).is_none())).collect();
        if !missing.is_empty() {
            self.report(options.unwrap_or(driver), format!("`awslogs` needs {} here", listed(missing, "and")));
        }
        Some(())
    }

    fn privileges(&mut self, container: &Value) {
        if let Some(flag) =
            member(container, "privileged").filter(|flag| self.is_fargate && flag.as_bool() == Some(true))
        {
            self.report(flag, "Fargate runs no privileged container");
        }
        if member(self.arguments, "execution_role_arn").is_some() {
            return;
        }
        let driver = member(container, "logConfiguration").and_then(|logging| member(logging, "logDriver"));
        let image = member(container, "image");
        let (value, what) = match elements(container, "secrets").next() {
            Some(secret) => (Some(secret), "to read secrets"),
            None if !self.is_fargate => return,
            None if driver.and_then(Value::as_str) == Some("awslogs") => (driver, "to write logs from Fargate"),
            None if image.and_then(Value::as_str).is_some_and(|name| name.contains(".dkr.ecr.")) => {
                (image, "to pull from ECR on Fargate")
            }
            None => return,
        };
        self.report(value.unwrap_or(container), format!("the task needs an `execution_role_arn` {what}"));
    }
}
