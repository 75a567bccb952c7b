//! The units that a `terragrunt.stack.hcl` generates.

use std::path::Path;

use super::evaluation::{Configuration, Reading};
use super::{Host, STACK_FILE, STACK_FOLDER, UNIT_FILE, UnitPlace, UnitSource};
use crate::value::Value;

/// A stack may have itself as its source.
const MAX_NESTING: usize = 4;
/// Stacks in stacks multiply. This counts both units and stacks.
const MAX_MEMBERS: usize = 1000;

#[derive(Default)]
pub struct Stack {
    /// Those of the stacks in it are among them. Those with a remote source are left out.
    pub units: Vec<UnitPlace>,
    /// The limit that has kept the rest from being read.
    pub limit: Option<String>,
    members: usize,
}

pub fn read_stack(host: &dyn Host, dir: &Path) -> Stack {
    let mut found = Stack::default();
    collect(host, &UnitPlace { dir: dir.to_owned(), file: dir.join(STACK_FILE), values: None }, 0, &mut found);
    found
}

fn collect(host: &dyn Host, stack: &UnitPlace, nesting: usize, found: &mut Stack) {
    let reading = Reading::new(host, stack, None);
    let Some(configuration) = Configuration::read(&reading, &stack.dir.join(STACK_FILE)) else { return };
    let file = configuration.own();
    for block in file.body().blocks.iter().filter(|block| matches!(block.kind.text.as_str(), "unit" | "stack")) {
        found.members += 1;
        if found.members > MAX_MEMBERS {
            found.limit = Some(format!("a stack may have {MAX_MEMBERS} units and stacks at most"));
            return;
        }
        let setting = |name: &str| file.argument(&block.body, name);
        let place = |file_name: &str| {
            let UnitSource::Local(source) = UnitSource::parse(setting("source")?.as_str()?, stack.files_dir()) else {
                return None;
            };
            let is_direct = setting("no_dot_terragrunt_stack").is_some_and(|flag| flag.as_bool() == Some(true));
            let top = if is_direct { stack.dir.clone() } else { stack.dir.join(STACK_FOLDER) };
            Some(UnitPlace {
                dir: host.normalize(&top.join(setting("path")?.as_str()?)),
                file: host.normalize(&source.join(file_name)),
                values: Some(setting("values").unwrap_or_else(|| Value::object(Vec::new()))),
            })
        };
        if block.kind.text == "unit" {
            found.units.extend(place(UNIT_FILE));
        } else if nesting == MAX_NESTING {
            found.limit = Some(format!("stacks may nest {MAX_NESTING} deep at most"));
        } else if let Some(inner) = place(STACK_FILE) {
            collect(host, &inner, nesting + 1, found);
        }
    }
}
