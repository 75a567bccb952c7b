//! The tables in `data/limits`. Each has a line that names its source, and then a line of JSON for each type.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{Identifier, Limit};
use crate::address::ProviderAddress;
use crate::schema::{CONVENTIONS, SelectedSchema};

/// Who refuses what breaks a limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Authority {
    /// The validators of a release of the provider.
    Provider { major: u64 },
    /// The service's API, whatever the provider's version.
    Service,
    /// The table of identifiers: the service refuses another kind, or reads it back otherwise.
    Identifiers,
}

impl Authority {
    pub fn major(self) -> Option<u64> {
        if let Authority::Provider { major } = self { Some(major) } else { None }
    }
}

/// What one table says of one type.
#[derive(Clone, Copy)]
pub struct TypeLimits {
    pub authority: Authority,
    /// Where the table's facts come from, such as `aws 6.46.0`.
    pub source: &'static str,
    pub body: &'static Limit,
}

struct Table {
    provider: &'static str,
    authority: Authority,
    text: &'static str,
    lines: OnceLock<FxHashMap<&'static str, Line>>,
}

/// It is parsed when a module first uses its type.
struct Line {
    json: &'static str,
    parsed: OnceLock<Option<Box<Limit>>>,
}

macro_rules! table {
    ($provider:literal, $authority:expr, $($file:expr),+) => {
        Table {
            provider: $provider,
            authority: $authority,
            text: include_str!(concat!("../../../data/limits/", $($file),+, ".jsonl")),
            lines: OnceLock::new(),
        }
    };
    ($provider:literal $major:literal) => {
        table!($provider, Authority::Provider { major: $major }, "validators/", $provider, "-", $major)
    };
}

static TABLES: [Table; 15] = [
    table!("aws", Authority::Identifiers, "identifiers/aws"),
    table!("azurerm", Authority::Identifiers, "identifiers/azurerm"),
    table!("google", Authority::Identifiers, "identifiers/google"),
    table!("aws" 5),
    table!("aws" 6),
    table!("azurerm" 3),
    table!("azurerm" 4),
    table!("google" 6),
    table!("google" 7),
    table!("kubernetes" 2),
    table!("kubernetes" 3),
    table!("aws", Authority::Service, "apis/aws"),
    table!("azurerm", Authority::Service, "apis/azurerm"),
    table!("google", Authority::Service, "apis/google"),
    table!("kubernetes", Authority::Service, "apis/kubernetes"),
];

impl Table {
    fn lines(&self) -> &FxHashMap<&'static str, Line> {
        self.lines.get_or_init(|| {
            let rows = self.text.lines().skip(1).filter_map(|line| line.split_once('\t'));
            rows.map(|(key, json)| (key, Line { json, parsed: OnceLock::new() })).collect()
        })
    }

    fn get(&'static self, qualified_type: &str) -> Option<TypeLimits> {
        let line = self.lines().get(qualified_type)?;
        let body = line.parsed.get_or_init(|| serde_json::from_str(line.json).ok()).as_deref()?;
        Some(TypeLimits { authority: self.authority, source: self.text.lines().next()?, body })
    }
}

/// A variant such as google-beta has the tables of its sibling.
fn tables_of(provider: &ProviderAddress) -> impl Iterator<Item = &'static Table> {
    let source = CONVENTIONS.variants.get(provider.as_str()).map_or(provider.as_str(), String::as_str);
    TABLES.iter().filter(move |table| source.strip_prefix("hashicorp/") == Some(table.provider))
}

/// Gives the table of identifiers first, then the validators of the nearest major version that was probed, and then
/// the service's limits.
pub fn limits_of(selected: &SelectedSchema, qualified_type: &str) -> Vec<TypeLimits> {
    let tables = || tables_of(&selected.schema.source);
    let in_use = selected.major().unwrap_or(u64::MAX);
    let probed = tables().filter_map(|table| table.authority.major());
    let nearest = probed.min_by_key(|major| major.abs_diff(in_use));
    let fitting = tables().filter(|table| table.authority.major().is_none_or(|major| Some(major) == nearest));
    fitting.filter_map(|table| table.get(qualified_type)).collect()
}

/// True if the provider's validators were probed, so that a type without limits is known to have none.
pub fn has_probed_validators(provider: &ProviderAddress) -> bool {
    tables_of(provider).any(|table| table.authority.major().is_some())
}

/// The attributes of a type that identify its object, each with its kind.
pub fn identifiers_of(
    provider: &ProviderAddress,
    qualified_type: &str,
) -> impl Iterator<Item = (&'static SmolStr, &'static Identifier)> + use<> {
    let table = tables_of(provider).find(|table| table.authority == Authority::Identifiers);
    let members = table.and_then(|table| table.get(qualified_type)).into_iter().flat_map(|found| &found.body.members);
    members.filter_map(|(name, limit)| Some((name, limit.is.as_ref()?)))
}

impl SelectedSchema {
    /// The kind of identifier that an attribute is in the version in use.
    pub fn identifier(&self, qualified_type: &str, attribute: &str) -> Option<&'static Identifier> {
        let (_, found) = identifiers_of(&self.schema.source, qualified_type).find(|(name, _)| *name == attribute)?;
        (found.since <= self.major()).then_some(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_every_table_is_valid() {
        for table in &TABLES {
            assert_eq!(table.lines().len() + 1, table.text.lines().count(), "{}", table.provider);
            for (name, line) in table.lines() {
                serde_json::from_str::<Limit>(line.json).expect(name);
            }
        }
    }
}
