//! Equal arguments are no change, for every bundled resource type.

use std::fmt::Write;
use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::{Baseline, forecast};
use crate::address::Mode;
use crate::plan::{Action, Plan};
use crate::schema::{BlockSchema, Nesting, bundled, bundled_sources};
use crate::value::Type;
use crate::workspace::{Options, Workspace};

const SEED: u64 = 13;
const TYPES_IN_A_ROOT: usize = 100;
const DEEPEST_BLOCK: usize = 2;

fn plan_between(before: &str, after: &str) -> Plan {
    let dir = std::env::temp_dir().join("no such folder");
    let [before, after] = [before, after].map(|text| {
        let workspace = Workspace::new(Vec::new(), Options::default());
        workspace.set_text(&dir.join("main.tf"), Some(text.into()));
        workspace.snapshot()
    });
    let (baseline, _) =
        before.with_loader(&before.setup_at_once(&dir), |loader| Baseline::applying(before.plan_request(&dir), loader));
    after.with_loader(&after.setup_at_once(&dir), |loader| forecast(after.plan_request(&dir), loader, &baseline).0)
}

fn empty(ty: &Type) -> &'static str {
    match ty {
        Type::String => "\"\"",
        Type::Number => "0",
        Type::Bool => "false",
        Type::List(_) | Type::Set(_) => "[]",
        Type::Map(_) | Type::Dynamic => "{}",
        Type::Object(_) | Type::Tuple(_) => "null",
    }
}

/// Arguments that are empty, null or unknown, picked by their `path`.
fn write_body(out: &mut String, block: &BlockSchema, path: &[&str]) {
    let pick = |name: &str| (FxBuildHasher.hash_one((SEED, path, name)) >> 32) % 6;
    for attribute in block.attributes.iter().filter(|attribute| attribute.is_configurable()) {
        let value = match (pick(&attribute.name), &attribute.ty) {
            (0, _) => continue,
            (1, _) => "null",
            (2, _) => "var.unset",
            (3, Type::String) => "terraform_data.source.id",
            (3, Type::List(element) | Type::Set(element)) if **element == Type::String => "[terraform_data.source.id]",
            (_, ty) => empty(ty),
        };
        writeln!(out, "{} = {value}", attribute.name).unwrap();
    }
    for nested in block.blocks.iter().filter(|nested| nested.nesting != Nesting::Map && path.len() <= DEEPEST_BLOCK) {
        let (opening, closing) = match pick(&nested.name) {
            0 => (format!("dynamic \"{}\" {{\nfor_each = var.unset\ncontent {{\n", nested.name), "}\n}\n"),
            1 | 2 => (format!("{} {{\n", nested.name), "}\n"),
            _ => continue,
        };
        out.push_str(&opening);
        write_body(out, &nested.block, &[path, &[nested.name.as_str()]].concat());
        out.push_str(closing);
    }
}

#[test]
fn equal_arguments_are_no_change() {
    for source in bundled_sources() {
        let provider = bundled(&source).unwrap();
        let names: Vec<&str> = provider.type_names(Mode::Managed).collect();
        names.par_chunks(TYPES_IN_A_ROOT).for_each(|names| {
            let mut text = "variable \"unset\" {}\nresource \"terraform_data\" \"source\" {}\n".to_owned();
            for name in names {
                writeln!(text, "resource \"{name}\" \"a\" {{").unwrap();
                write_body(&mut text, &provider.resource(Mode::Managed, name).unwrap().block, &[name]);
                text.push_str("}\n");
            }
            // With a new provider block, each instance is compared argument by argument.
            let reconfigured = format!("{text}provider \"{}\" {{}}", provider.name());
            for after in [&text, &reconfigured] {
                let plan = plan_between(&text, after);
                let changed = plan.changes.iter().filter(|change| change.action != Action::NoOp);
                assert_eq!(Vec::from_iter(changed.map(|change| change.address.to_string())), [""; 0]);
                assert_eq!(plan.changes.len(), names.len() + 1, "{:?}", plan.undecided);
            }
        });
    }
}
