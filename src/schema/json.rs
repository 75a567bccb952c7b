//! Reads the output of `terraform providers schema -json`.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Context;
use serde::Deserialize;
use smol_str::SmolStr;

use super::*;
use crate::address::Mode;
use crate::value::Type;

type Named<T> = BTreeMap<SmolStr, T>;

#[derive(Deserialize)]
struct Document {
    format_version: Option<String>,
    provider_schemas: Option<BTreeMap<String, Provider>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Provider {
    provider: Option<Schema>,
    resource_schemas: Named<Schema>,
    data_source_schemas: Named<Schema>,
    ephemeral_resource_schemas: Named<Schema>,
    action_schemas: Named<Schema>,
    resource_identity_schemas: Named<Block>,
    functions: Named<Function>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Schema {
    block: Block,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Block {
    attributes: Named<Attribute>,
    block_types: Named<BlockType>,
    description: Option<String>,
    deprecated: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Attribute {
    #[serde(rename = "type")]
    ty: JsonType,
    nested_type: Option<NestedType>,
    description: Option<String>,
    required: bool,
    required_for_import: bool,
    optional: bool,
    computed: bool,
    sensitive: bool,
    write_only: bool,
    deprecated: bool,
}

#[derive(Deserialize)]
struct NestedType {
    #[serde(default)]
    attributes: Named<Attribute>,
    nesting_mode: Nesting,
}

#[derive(Deserialize)]
struct BlockType {
    nesting_mode: Nesting,
    #[serde(default)]
    block: Block,
    #[serde(default)]
    min_items: u32,
    max_items: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Function {
    parameters: Vec<FunctionParameter>,
    variadic_parameter: Option<FunctionParameter>,
    return_type: JsonType,
    description: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FunctionParameter {
    name: SmolStr,
    #[serde(rename = "type")]
    ty: JsonType,
    is_nullable: bool,
}

#[derive(Deserialize)]
#[serde(try_from = "serde_json::Value")]
struct JsonType(Type);

impl Default for JsonType {
    fn default() -> JsonType {
        JsonType(Type::Dynamic)
    }
}

impl TryFrom<serde_json::Value> for JsonType {
    type Error = String;

    fn try_from(json: serde_json::Value) -> Result<JsonType, String> {
        Type::from_json(&json).map(JsonType).ok_or_else(|| format!("{json} is not a type"))
    }
}

pub fn parse_json(text: &str) -> anyhow::Result<Vec<Arc<ProviderSchema>>> {
    const EXPECTED: &str = "this is not the output of `terraform providers schema -json`";
    let document: Document = serde_json::from_str(text.trim_start_matches('\u{feff}')).context(EXPECTED)?;
    anyhow::ensure!(
        document.format_version.is_some() || document.provider_schemas.is_some(),
        "{EXPECTED}: it has no `provider_schemas`"
    );
    let providers = document.provider_schemas.into_iter().flatten();
    let finish = |(source, json): (String, Provider)| Arc::new(provider(&source, json).finish().with_bundled_facts());
    Ok(providers.map(finish).collect())
}

fn provider(source: &str, mut json: Provider) -> ProviderParts {
    let mut types = BTreeMap::new();
    for (mode, schemas) in [
        (Mode::Managed, json.resource_schemas),
        (Mode::Data, json.data_source_schemas),
        (Mode::Ephemeral, json.ephemeral_resource_schemas),
        (Mode::Action, json.action_schemas),
    ] {
        for (name, schema) in schemas {
            let resource = ResourceSchema {
                block: block(schema.block),
                identity: json.resource_identity_schemas.remove(&name).map(identity),
                legacy: None,
            };
            types.insert((mode, name), resource);
        }
    }
    let functions = json.functions.into_iter();
    ProviderParts {
        source: provider_address(source),
        version: None,
        provider_block: json.provider.map(|schema| block(schema.block)),
        types,
        functions: functions.map(|(name, json)| (name, Arc::new(function(json)))).collect(),
    }
}

fn identity(json: Block) -> Vec<IdentityAttribute> {
    let attribute = |(name, json): (SmolStr, Attribute)| IdentityAttribute {
        name,
        ty: json.ty.0,
        required: json.required_for_import,
    };
    json.attributes.into_iter().map(attribute).collect()
}

fn block(json: Block) -> BlockSchema {
    let blocks = json.block_types.into_iter().map(|(name, nested)| NestedBlock {
        name,
        nesting: nested.nesting_mode,
        min_items: nested.min_items,
        max_items: nested.max_items.filter(|&max| max > 0),
        block: block(nested.block),
        facts: Facts::default(),
    });
    let mut schema = BlockSchema::new(attributes(json.attributes), blocks.collect());
    schema.deprecated = json.deprecated;
    schema.description = json.description;
    schema
}

fn attributes(json: Named<Attribute>) -> Vec<AttributeSchema> {
    let attribute = |(name, json): (SmolStr, Attribute)| AttributeSchema {
        required: json.required,
        optional: json.optional,
        computed: json.computed,
        sensitive: json.sensitive,
        write_only: json.write_only,
        deprecated: json.deprecated,
        description: json.description,
        ..match json.nested_type {
            Some(nested) => AttributeSchema::with_members(name, nested.nesting_mode, attributes(nested.attributes)),
            None => AttributeSchema::new(name, json.ty.0),
        }
    };
    json.into_iter().map(attribute).collect()
}

fn function(json: Function) -> FunctionSchema {
    let parameter = |json: FunctionParameter| Parameter { name: json.name, ty: json.ty.0, nullable: json.is_nullable };
    FunctionSchema {
        parameters: json.parameters.into_iter().map(parameter).collect(),
        variadic: json.variadic_parameter.map(parameter),
        return_type: json.return_type.0,
        description: json.description,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_nested_attributes_and_blocks() {
        let providers = parse_json(
            r#"{"provider_schemas": {"example.com/Acme/media": {"resource_schemas": {"media_preset": {"block": {
                "attributes": {"audio": {"optional": true, "nested_type": {"nesting_mode": "list",
                    "attributes": {"codec": {"type": "string", "required": true}}}}},
                "block_types": {"video": {"nesting_mode": "set", "max_items": 1, "block": {}}}}}}}}}"#,
        )
        .unwrap();
        assert_eq!(providers[0].source.as_str(), "example.com/acme/media");
        let preset = providers[0].resource(Mode::Managed, "media_preset").unwrap();
        let (nesting, audio) = preset.block.inner("audio").unwrap();
        assert_eq!(nesting, Nesting::List);
        assert!(audio.attribute("codec").unwrap().required);
        assert_eq!(preset.block.block("video").unwrap().max_items, Some(1));
    }

    #[test]
    fn other_json_is_refused() {
        let error = parse_json(r#"{"resources": []}"#).unwrap_err();
        assert!(error.to_string().contains("providers schema -json"));
    }
}
