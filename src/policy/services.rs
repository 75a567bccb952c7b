//! The services, each decoded when it is first asked for.

use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;
use smol_str::SmolStr;

/// Sorted by prefix. A line has a prefix, the service's other names and its JSON, with tabs between.
static TEXT: LazyLock<String> = LazyLock::new(|| {
    let bytes = zstd::decode_all(&include_bytes!("../../data/aws/iam.zst")[..]).expect("the bundled file is valid");
    String::from_utf8(bytes).expect("the bundled file is text")
});

static LINES: LazyLock<Vec<Line>> = LazyLock::new(|| TEXT.lines().filter_map(Line::parse).collect());

struct Line {
    prefix: &'static str,
    other_names: &'static str,
    json: &'static str,
    service: OnceLock<Service>,
}

impl Line {
    fn parse(text: &'static str) -> Option<Line> {
        let (prefix, rest) = text.split_once('\t')?;
        let (other_names, json) = rest.split_once('\t')?;
        Some(Line { prefix, other_names, json, service: OnceLock::new() })
    }

    fn service(&self) -> &Service {
        let decode = || serde_json::from_str(self.json).expect("the bundled file is valid");
        self.service.get_or_init(|| Service { prefix: self.prefix, ..decode() })
    }
}

#[derive(Deserialize)]
pub struct Service {
    #[serde(skip)]
    pub prefix: &'static str,
    /// Sorted without regard to case.
    pub actions: Vec<Action>,
    resource_types: Vec<ResourceType>,
    pub keys: Vec<ConditionKey>,
    /// The operations of its API that are no actions. Only a few services have these listed.
    operations: Vec<SmolStr>,
}

#[derive(Deserialize)]
pub struct Action {
    pub name: SmolStr,
    /// `List`, `Read`, `Write`, `Tagging` or `Permissions management`.
    pub access_level: SmolStr,
    resource_types: Vec<usize>,
    keys: Vec<usize>,
}

#[derive(Deserialize)]
pub struct ResourceType {
    pub name: SmolStr,
    /// Such as `arn:aws:s3:::${BucketName}`.
    pub forms: Vec<String>,
}

#[derive(Deserialize)]
pub struct ConditionKey {
    pub name: SmolStr,
    pub ty: SmolStr,
}

pub fn prefixes() -> impl Iterator<Item = &'static str> + Clone {
    LINES.iter().map(|line| line.prefix)
}

impl Service {
    pub fn named(prefix: &str) -> Option<&'static Service> {
        let prefix = prefix.to_ascii_lowercase();
        let index = LINES.binary_search_by(|line| line.prefix.cmp(&prefix)).ok()?;
        Some(LINES[index].service())
    }

    /// The service that the SDKs call `name`, as they call `elasticfilesystem` `efs`.
    pub(super) fn also_called(name: &str) -> Option<&'static Service> {
        let is_called = |line: &&Line| line.other_names.split_whitespace().any(|own| own.eq_ignore_ascii_case(name));
        LINES.iter().find(is_called).map(Line::service)
    }

    /// Looks up a text such as `s3:GetObject`.
    pub fn with_action(text: &str) -> Option<(&'static Service, &'static Action)> {
        let (prefix, name) = text.split_once(':')?;
        let service = Service::named(prefix)?;
        Some((service, service.action(name)?))
    }

    pub fn action(&self, name: &str) -> Option<&Action> {
        fn lowered(text: &str) -> impl Iterator<Item = u8> {
            text.bytes().map(|byte| byte.to_ascii_lowercase())
        }
        let index = self.actions.binary_search_by(|action| lowered(&action.name).cmp(lowered(name))).ok()?;
        Some(&self.actions[index])
    }

    pub fn is_only_an_operation(&self, name: &str) -> bool {
        self.operations.iter().any(|operation| operation.eq_ignore_ascii_case(name))
    }

    pub fn resource_type(&self, name: &str) -> Option<&ResourceType> {
        self.resource_types.iter().find(|ty| ty.name.eq_ignore_ascii_case(name))
    }

    /// An action that has none applies to `*` only.
    pub fn resource_types_of<'a>(&'a self, action: &'a Action) -> impl Iterator<Item = &'a ResourceType> {
        action.resource_types.iter().map(|&index| &self.resource_types[index])
    }

    /// The keys of the action and of its resource types.
    pub fn keys_of<'a>(&'a self, action: &'a Action) -> impl Iterator<Item = &'a ConditionKey> {
        action.keys.iter().map(|&index| &self.keys[index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_service_decodes_and_finds_its_own_actions() {
        assert!(prefixes().count() > 400);
        for service in prefixes().map(|prefix| Service::named(prefix).unwrap()) {
            for action in &service.actions {
                assert!(service.action(&action.name.to_uppercase()).is_some(), "{}", action.name);
                assert!(service.resource_types_of(action).all(|ty| !ty.forms.is_empty()));
                assert!(service.keys_of(action).all(|key| !key.name.is_empty()));
            }
        }
    }
}
