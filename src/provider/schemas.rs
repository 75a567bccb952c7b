//! Turns a provider's answer into tfsight's schemas. `None` means that the answer is malformed.

use std::sync::Arc;

use prost::Message;

use super::client::Protocol;
use super::messages;
use crate::address::Mode;
use crate::schema::{
    AttributeSchema, BlockSchema, Facts, FunctionSchema, IdentityAttribute, NestedBlock, Nesting, Parameter,
    ProviderParts, ResourceSchema,
};
use crate::value::Type;

const DEEPEST_MEMBERS: usize = 64;

pub fn convert(
    schemas: messages::Schemas,
    mut identities: messages::Identities,
    protocol: Protocol,
) -> Option<ProviderParts> {
    let mut parts = ProviderParts::default();
    if let Some(provider) = schemas.provider {
        parts.provider_block = Some(block(provider.block, protocol)?);
    }
    let actions = schemas.actions.into_iter();
    let actions = actions.map(|(name, action)| (name, action.schema.unwrap_or_default()));
    for (mode, of_mode) in [
        (Mode::Managed, schemas.resources),
        (Mode::Data, schemas.data_sources),
        (Mode::Ephemeral, schemas.ephemeral_resources),
        (Mode::Action, actions.collect()),
    ] {
        for (name, schema) in of_mode {
            let resource = ResourceSchema {
                block: block(schema.block, protocol)?,
                identity: identities.by_type.remove(&name).and_then(identity),
                legacy: None,
            };
            parts.types.insert((mode, name.into()), resource);
        }
    }
    for (name, message) in schemas.functions {
        parts.functions.insert(name.into(), Arc::new(function(message)?));
    }
    Some(parts)
}

fn parse_type(json: &[u8]) -> Option<Type> {
    Type::from_json(&serde_json::from_slice(json).ok()?)
}

fn described(text: String) -> Option<String> {
    (!text.is_empty()).then_some(text)
}

fn nesting(number: i32) -> Option<Nesting> {
    Some(match number {
        1 => Nesting::Single,
        2 => Nesting::List,
        3 => Nesting::Set,
        4 => Nesting::Map,
        5 => Nesting::Group,
        _ => return None,
    })
}

fn block(message: Option<messages::Block>, protocol: Protocol) -> Option<BlockSchema> {
    let message = message.unwrap_or_default();
    let blocks = message.blocks.into_iter().map(|nested| {
        Some(NestedBlock {
            name: nested.name.into(),
            nesting: nesting(nested.nesting)?,
            min_items: nested.min_items.try_into().ok()?,
            max_items: nested.max_items.try_into().ok().filter(|&max| max > 0),
            block: block(nested.block, protocol)?,
            facts: Facts::default(),
        })
    });
    let attributes = attributes(&message.attributes, protocol, 0)?;
    let mut schema = BlockSchema::new(attributes, blocks.collect::<Option<_>>()?);
    schema.deprecated = message.deprecated;
    schema.description = described(message.description);
    Some(schema)
}

fn attributes(encoded: &[Vec<u8>], protocol: Protocol, depth: usize) -> Option<Vec<AttributeSchema>> {
    if depth > DEEPEST_MEMBERS {
        return None;
    }
    encoded.iter().map(|bytes| attribute(bytes, protocol, depth)).collect()
}

fn attribute(bytes: &[u8], protocol: Protocol, depth: usize) -> Option<AttributeSchema> {
    let message = messages::Attribute::decode(bytes).ok()?;
    let (members, write_only) = match protocol {
        Protocol::Five => (None, messages::AttributeRest5::decode(bytes).ok()?.write_only),
        Protocol::Six => {
            let rest = messages::AttributeRest6::decode(bytes).ok()?;
            (rest.members, rest.write_only)
        }
    };
    let shape = match members {
        Some(members) => AttributeSchema::with_members(
            message.name,
            nesting(members.nesting)?,
            attributes(&members.attributes, protocol, depth + 1)?,
        ),
        None => AttributeSchema::new(message.name, parse_type(&message.type_json)?),
    };
    Some(AttributeSchema {
        required: message.required,
        optional: message.optional,
        computed: message.computed,
        sensitive: message.sensitive,
        write_only,
        deprecated: message.deprecated,
        description: described(message.description),
        ..shape
    })
}

fn identity(message: messages::Identity) -> Option<Vec<IdentityAttribute>> {
    let attribute = |attribute: messages::IdentityAttribute| {
        Some(IdentityAttribute {
            name: attribute.name.into(),
            ty: parse_type(&attribute.type_json)?,
            required: attribute.required,
        })
    };
    message.attributes.into_iter().map(attribute).collect()
}

fn function(message: messages::Function) -> Option<FunctionSchema> {
    let parameter = |parameter: messages::Parameter| {
        Some(Parameter {
            name: parameter.name.into(),
            ty: parse_type(&parameter.type_json)?,
            nullable: parameter.nullable,
        })
    };
    Some(FunctionSchema {
        parameters: message.parameters.into_iter().map(parameter).collect::<Option<_>>()?,
        variadic: message.variadic.and_then(parameter),
        return_type: parse_type(&message.result?.type_json)?,
        description: described(message.description),
    })
}
