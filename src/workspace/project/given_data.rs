//! The `data` blocks of `tfsight.hcl`, which say what data sources return.

use std::sync::Arc;

use anyhow::{Context as _, bail, ensure};

use super::{Environment, Options, stem_of};
use crate::address::{Address, Mode};
use crate::analysis::GivenData;
use crate::eval::constant;
use crate::syntax::{Attribute, Block};
use crate::value::Value;
use crate::workspace::queries::Reader;

pub fn parse(block: &Block) -> anyhow::Result<GivenData> {
    let (type_name, name) = match &block.labels[..] {
        [ty] => (ty.text.clone(), None),
        [ty, name] => (ty.text.clone(), Some(name.text.clone())),
        _ => bail!("a `data` block is labelled with a type, or with a type and a name"),
    };
    ensure!(block.body.blocks.is_empty(), "a `data` block has no nested blocks: write them as objects in `values`");
    let mut given = GivenData { type_name, name, target: None, environment: None, values: Vec::new() };
    for attribute in &block.body.attributes {
        match attribute.name.text.as_str() {
            "environment" => {
                given.environment =
                    Some(value_of(attribute)?.as_text().context("`environment` must be a string")?.clone())
            }
            "target" => given.target = Some(target(attribute, &given)?),
            "values" => {
                let values = value_of(attribute)?;
                let entries = values.entries().context("`values` must be an object")?.iter();
                given.values =
                    entries.map(|entry| entry.with_value(entry.value.clone().marked(values.marks))).collect();
            }
            other => {
                bail!("a `data` block has `values`, `environment` and `target`: write `values = {{ {other} = … }}`")
            }
        }
    }
    ensure!(block.body.attribute("values").is_some(), "a `data` block needs `values`");
    Ok(given)
}

fn value_of(attribute: &Attribute) -> anyhow::Result<Value> {
    let (value, errors) = constant(&attribute.value);
    ensure!(errors.is_empty() && value.is_wholly_known(), "`{}` must be a constant", attribute.name.text);
    Ok(value)
}

fn target(attribute: &Attribute, given: &GivenData) -> anyhow::Result<Address> {
    let target = Address::constant(&attribute.value).filter(|target| {
        target.resource.is_none() || target.mode() == Mode::Data && target.type_name() == given.type_name
    });
    target.with_context(|| format!("`target` must be the address of a module or of a `data.{}`", given.type_name))
}

impl Reader<'_> {
    /// The blocks that apply to a root. Those for its environment come last, and so win.
    pub fn given_data(&self, dir: &std::path::Path, environment: &Environment, given: &Options) -> Vec<Arc<GivenData>> {
        // A tfvars file that is chosen on the command line or in an editor stands for its environment.
        let chosen = given.var_files().map(|path| stem_of(path).into());
        let names: Vec<_> = environment.name.clone().map_or_else(|| chosen.collect(), |name| vec![name]);
        let mut blocks = self.settings(dir).given_data.clone();
        blocks.retain(|given| given.environment.as_ref().is_none_or(|wanted| names.contains(wanted)));
        blocks.sort_by_key(|given| given.environment.is_some());
        blocks
    }
}
