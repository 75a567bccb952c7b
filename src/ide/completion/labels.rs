//! A block's labels: resource types, providers, backends and the blocks that `dynamic` makes.

use std::collections::BTreeSet;

use super::{BLANK, Completions, Item, ItemKind};
use crate::address::{Mode, Name, ResourceName, Target};
use crate::config::backend_types;
use crate::diagnostic::{Edit, indentation};
use crate::ide::Cursor;
use crate::ide::outline::has_in_order;
use crate::ide::snippets::{braced, empty_value, filled_value, required_by_schema};
use crate::schema::BlockSchema;
use crate::syntax::{Block, Span};

/// Each type's snippet takes its schema, so only the closest are listed at a time.
const MAX_TYPES: usize = 60;
const PROVISIONERS: [&str; 3] = ["file", "local-exec", "remote-exec"];

pub(super) fn label(cursor: &Cursor) -> Option<Completions> {
    let block = cursor.header().filter(|block| cursor.offset() > block.kind.span.end)?;
    let Some(typed) = block.labels.first().and_then(|first| cursor.typed_in_quotes(first.span)) else {
        return cursor.offer([]);
    };
    let words = |words: Vec<String>, kind| cursor.offer_for(typed, words.into_iter().map(|word| Item::new(word, kind)));
    match block.kind.text.as_str() {
        "resource" | "list" | "mock_resource" => resource_types(cursor, block, typed, Mode::Managed),
        "data" | "mock_data" => resource_types(cursor, block, typed, Mode::Data),
        "ephemeral" => resource_types(cursor, block, typed, Mode::Ephemeral),
        "action" => resource_types(cursor, block, typed, Mode::Action),
        "provider" | "mock_provider" | "provider_meta" => words(
            providers_in_use(cursor).into_iter().chain(bundled_names()).collect::<BTreeSet<_>>().into_iter().collect(),
            ItemKind::Module,
        ),
        "backend" => {
            let types = backend_types(cursor.snapshot.dialect_of(&cursor.module));
            words(types.into_iter().map(String::from).collect(), ItemKind::Keyword)
        }
        "provisioner" => words(PROVISIONERS.map(String::from).into(), ItemKind::Keyword),
        "dynamic" => words(
            cursor.shape().schema()?.blocks.iter().map(|nested| nested.name.to_string()).collect(),
            ItemKind::Block,
        ),
        "variable" => words(undeclared_variables(cursor), ItemKind::Variable),
        _ => cursor.offer([]),
    }
}

fn bundled_names() -> impl Iterator<Item = String> {
    crate::schema::bundled_sources().map(|source| source.name().to_owned())
}

fn providers_in_use(cursor: &Cursor) -> BTreeSet<String> {
    let module = &cursor.module;
    let configured = module.providers.iter().map(|provider| &provider.name.name);
    let implied = module
        .resources
        .values()
        .filter(|resource| !cursor.is_on(resource.block.span))
        .map(|resource| &resource.provider.name);
    module.requirements.keys().chain(configured).chain(implied).map(ToString::to_string).collect()
}

fn undeclared_variables(cursor: &Cursor) -> Vec<String> {
    let mut names = BTreeSet::new();
    cursor.module.visit_references(&mut |_, reference| {
        if let Ok((Target::Declared(Name::Variable(name)), _)) = Target::of(reference) {
            names.extend((!name.is_empty() && !cursor.module.variables.contains_key(&name)).then(|| name.to_string()));
        }
    });
    names.into_iter().collect()
}

fn resource_types(cursor: &Cursor, block: &Block, typed: Span, mode: Mode) -> Option<Completions> {
    let query = cursor.slice(typed);
    let mut providers = providers_in_use(cursor);
    let prefix = query.split('_').next().unwrap_or_default();
    let has_none = providers.is_empty();
    providers.extend(
        bundled_names()
            .chain(["terraform".to_owned()])
            .filter(|name| name.starts_with(prefix) && (has_none || !prefix.is_empty())),
    );
    let selected: Vec<_> =
        providers.iter().filter_map(|name| cursor.snapshot.provider_in(&cursor.module, name)).collect();
    // The types of a provider that has no schema are not known, and those of others would only mislead.
    let lacks_schema = || cursor.snapshot.provider_in(&cursor.module, prefix).is_none();
    if providers.contains(prefix) && query.contains('_') && lacks_schema() {
        return cursor.offer_for(typed, []);
    }
    // A whole first word that is no provider's name may be a service's, as in `s3_bucket`.
    let has_first_word = |ty: &str| !query.contains('_') || ty.split('_').any(|word| word.starts_with(prefix));
    let mut types: Vec<_> = selected
        .iter()
        .flat_map(|provider| provider.schema.type_names(mode).map(move |ty| (ty, provider)))
        .filter(|(ty, _)| has_in_order(ty, query) && has_first_word(ty))
        .collect();
    types.sort_by_key(|(ty, _)| (!ty.starts_with(query), !ty.contains(query), ty.len(), *ty));
    types.dedup_by_key(|(ty, _)| *ty);
    let is_blank =
        cursor.slice(block.body.span).trim_matches(|c: char| c.is_whitespace() || "{}".contains(c)).is_empty();
    let is_on_one_line = !cursor.slice(block.span).contains('\n');
    let name = ResourceName::of(block).map_or_else(String::new, |name| name.name.to_string());
    let items = types.iter().take(MAX_TYPES).filter_map(|&(ty, provider)| {
        let schema = provider.schema.resource(mode, ty)?;
        let item = Item {
            detail: provider.schema.source.to_string(),
            is_deprecated: schema.block.deprecated,
            ..Item::new(ty, ItemKind::Resource)
        };
        // A mock or a `list` takes none of the type's arguments.
        if cursor.file.kind != crate::config::FileKind::Configuration
            || !is_blank
            || !crate::syntax::is_identifier(&format!("a{name}"))
        {
            return Some(item);
        }
        let required = required_by_schema(&schema.block, None, empty_value);
        if !is_on_one_line {
            return Some(Item { further_edit: filled_body(cursor, block, mode, &schema.block), ..item });
        }
        // A block with no body yet, or an empty one, is written out whole.
        let body = braced(&required);
        let name = if name.is_empty() { BLANK.to_string() } else { name.clone() };
        Some(Item { replaces: Some(typed.to(block.span)), ..item.inserting(format!("{ty}\" \"{name}\" {body}")) })
    });
    Some(Completions { replaces: typed, items: items.collect(), is_partial: true })
}

/// An item can replace only text on the cursor's line, so the empty body that a snippet has made gets its own edit.
fn filled_body(cursor: &Cursor, block: &Block, mode: Mode, schema: &BlockSchema) -> Option<Edit> {
    let required = required_by_schema(schema, None, filled_value);
    let is_closed = cursor.slice(block.body.span).ends_with('}');
    if required.is_empty() || !is_closed || mode == Mode::Action {
        return None;
    }
    let line_start = format!("\n{}", indentation(cursor.text(), block.span.start));
    Some(Edit::replace(block.body.span, braced(&required).replace(BLANK, "").replace('\n', &line_start)))
}
