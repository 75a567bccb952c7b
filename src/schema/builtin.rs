//! The provider that is part of Terraform itself, and so has no program to ask.

use std::sync::Arc;

use super::*;
use crate::address::Mode;
use crate::value::Type;

pub(super) fn schema() -> ProviderSchema {
    let mut parts = ProviderParts {
        source: ProviderAddress::BUILTIN,
        provider_block: Some(BlockSchema::default()),
        ..ProviderParts::default()
    };
    parts.types.insert((Mode::Managed, "terraform_data".into()), terraform_data());
    parts.types.insert((Mode::Data, "terraform_remote_state".into()), remote_state());
    for (name, parameter, ty, return_type) in [
        ("decode_tfvars", "src", Type::String, Type::Dynamic),
        ("encode_expr", "value", Type::Dynamic, Type::String),
        ("encode_tfvars", "value", Type::Dynamic, Type::String),
    ] {
        let function = FunctionSchema {
            parameters: vec![Parameter { name: parameter.into(), nullable: ty == Type::Dynamic, ty }],
            variadic: None,
            return_type,
            description: None,
        };
        parts.functions.insert(name.into(), Arc::new(function));
    }
    parts.finish()
}

fn optional(name: &str, ty: Type, forces_replacement: Option<bool>) -> AttributeSchema {
    let mut attribute = AttributeSchema::new(name, ty);
    attribute.optional = true;
    attribute.facts.when_unset = Some(Unset::Null);
    attribute.facts.forces_replacement = forces_replacement;
    attribute
}

fn computed(name: &str, ty: Type, when_unset: Option<Unset>) -> AttributeSchema {
    let mut attribute = AttributeSchema::new(name, ty);
    attribute.computed = true;
    attribute.facts.when_unset = when_unset;
    attribute
}

fn terraform_data() -> ResourceSchema {
    let mut id = computed("id", Type::String, Some(Unset::KnownAfterApply));
    id.facts.after_update = AfterUpdate::Kept;
    let mut output = computed("output", Type::Dynamic, Some(Unset::KnownAfterApply));
    output.facts.after_update = AfterUpdate::UnknownWith(vec!["input".into()]);
    let input = optional("input", Type::Dynamic, Some(false));
    let triggers = optional("triggers_replace", Type::Dynamic, Some(true));
    ResourceSchema {
        block: BlockSchema::new(vec![id, input, output, triggers], vec![store()]),
        identity: Some(vec![IdentityAttribute { name: "id".into(), ty: Type::String, required: true }]),
        legacy: Some(false),
    }
}

/// Terraform has it from 1.16 on. What a change to it does depends on `replace` and `version`, so no fact says.
fn store() -> NestedBlock {
    let attributes = vec![
        AttributeSchema { write_only: true, ..optional("input", Type::Dynamic, None) },
        computed("output", Type::Dynamic, None),
        AttributeSchema { sensitive: true, ..computed("sensitive_output", Type::Dynamic, None) },
        optional("version", Type::Dynamic, None),
        optional("sensitive", Type::Bool, None),
        optional("replace", Type::Bool, None),
    ];
    NestedBlock {
        name: "store".into(),
        nesting: Nesting::Single,
        min_items: 0,
        max_items: None,
        block: BlockSchema::new(attributes, Vec::new()),
        facts: Facts::default(),
    }
}

fn remote_state() -> ResourceSchema {
    let attributes = vec![
        AttributeSchema { required: true, ..AttributeSchema::new("backend", Type::String) },
        optional("config", Type::Dynamic, None),
        optional("defaults", Type::Dynamic, None),
        optional("workspace", Type::String, None),
        computed("outputs", Type::Dynamic, None),
    ];
    ResourceSchema { block: BlockSchema::new(attributes, Vec::new()), ..ResourceSchema::default() }
}

/// The minor release of Terraform that added a nested block to a built-in type. OpenTofu has none of them.
pub fn builtin_block_since(type_name: &str, block: &str) -> Option<u64> {
    (type_name == "terraform_data" && block == "store").then_some(16)
}
