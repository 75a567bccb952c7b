//! The actions, operators and condition keys of an AWS policy.

use super::{Completions, Item, ItemKind, Rank};
use crate::ide::Cursor;
use crate::ide::policies::{PolicyName, QuotedString, about_action};
use crate::policy::{GLOBAL_KEYS, OPERATORS, Operator, Service, fixed_part, prefixes};

pub(super) fn policy_name(cursor: &Cursor) -> Option<Completions> {
    let string = QuotedString::at(cursor)?;
    let expected = string.expects()?;
    let replaces = string.inside.before().to(cursor.selection);
    let typed = cursor.slice(replaces);
    if typed.contains("${") {
        return None;
    }
    let prefix = typed.split_once(':').map(|(prefix, _)| prefix);
    let service = prefix.and_then(Service::named);
    let mut items = match expected {
        PolicyName::Action => service.map(actions).unwrap_or_default(),
        PolicyName::Operator => operators(prefix),
        PolicyName::ConditionKey => keys(service),
    };
    // There are some 22,000 actions, so the service comes first.
    if prefix.is_none() && expected != PolicyName::Operator {
        items.extend(prefixes().map(|prefix| Item::new(format!("{prefix}:"), ItemKind::Module).ranked(Rank::Unlikely)));
    }
    Some(Completions { replaces, items, is_partial: prefix.is_none() })
}

fn actions(service: &Service) -> Vec<Item> {
    let items = service.actions.iter().map(|action| Item {
        detail: action.access_level.to_string(),
        ..Item::new(format!("{}:{}", service.prefix, action.name), ItemKind::Value)
            .documented(about_action(service, action))
    });
    items.collect()
}

fn operators(qualifier: Option<&str>) -> Vec<Item> {
    let start = qualifier.map(|qualifier| format!("{qualifier}:")).unwrap_or_default();
    let item = |label: String, rank: Rank| Item::new(label, ItemKind::Value).ranked(rank);
    let mut items: Vec<Item> = OPERATORS.iter().map(|name| item(format!("{start}{name}"), Rank::Usual)).collect();
    let optional = OPERATORS.iter().filter(|name| **name != "Null");
    items.extend(optional.map(|name| item(format!("{start}{name}IfExists"), Rank::Unlikely)));
    if qualifier.is_none() {
        items.extend(Operator::QUALIFIERS.map(|qualifier| item(format!("{qualifier}:"), Rank::Unlikely)));
    }
    items
}

fn keys(service: Option<&Service>) -> Vec<Item> {
    let own = service.into_iter().flat_map(|service| &service.keys).map(|key| (key.name.as_str(), key.ty.as_str()));
    let own = own.filter(|(name, _)| GLOBAL_KEYS.iter().all(|(global, _)| global != name));
    let all = own.chain(GLOBAL_KEYS.iter().copied());
    all.map(|(name, ty)| Item { detail: ty.to_owned(), ..Item::new(fixed_part(name), ItemKind::Value) }).collect()
}
