//! The data sources that aws answers without asking AWS. The source is its `internal/service/meta`.

use super::regions::{Partition, long_name};
use super::with_default_tags;
use crate::model::providers::{DataSourceHost, texts};
use crate::model::{Existence, ResourceConfig};
use crate::policy::Arn;
use crate::value::{Entry, Marks};

/// The region that the first of `arguments` names, or else the provider's.
fn region_of<'a>(resource: ResourceConfig<'a>, arguments: &[&str]) -> Option<(&'a str, Marks)> {
    let region = arguments.iter().find_map(|name| resource.body.get(name)).or_else(|| resource.setting("region"))?;
    Some((region.as_str()?, region.marks))
}

pub fn region(resource: ResourceConfig, _: &mut dyn DataSourceHost) -> Option<Vec<Entry>> {
    if resource.body.get("endpoint").is_some() {
        return None;
    }
    let (name, marks) = region_of(resource, &["name", "region"])?;
    let endpoint = format!("ec2.{name}.{}", Partition::of(name)?.dns_suffix);
    let mut entries = texts([("id", name), ("name", name), ("region", name), ("endpoint", &endpoint)], marks);
    entries.extend(long_name(name).into_iter().flat_map(|long_name| texts([("description", long_name)], marks)));
    Some(entries)
}

pub fn partition(resource: ResourceConfig, _: &mut dyn DataSourceHost) -> Option<Vec<Entry>> {
    let (region, marks) = region_of(resource, &[])?;
    let &Partition { id, dns_suffix, .. } = Partition::of(region)?;
    let reversed = dns_suffix.rsplit('.').collect::<Vec<_>>().join(".");
    Some(texts([("id", id), ("partition", id), ("dns_suffix", dns_suffix), ("reverse_dns_prefix", &reversed)], marks))
}

pub fn service_principal(resource: ResourceConfig, _: &mut dyn DataSourceHost) -> Option<Vec<Entry>> {
    let (region, marks) = region_of(resource, &["region"])?;
    let written = resource.body.get("service_name")?;
    let service = written.as_str()?;
    let suffix = Partition::of(region)?.principal_suffix(service);
    let id = format!("{service}.{region}.{suffix}");
    let name = format!("{service}.{suffix}");
    Some(texts([("id", &id), ("name", &name), ("region", region), ("suffix", suffix)], marks | written.marks))
}

pub fn default_tags(resource: ResourceConfig, _: &mut dyn DataSourceHost) -> Option<Vec<Entry>> {
    let settings = resource.settings?;
    let is_open = settings.blocks.iter().any(|block| block.existence == Existence::Possible)
        || settings.blocks_named("ignore_tags").any(|block| !block.body.written().is_wholly_known());
    if is_open {
        return None;
    }
    let mut entries = vec![Entry::new("tags", with_default_tags(resource, None))];
    if let Some((region, marks)) = region_of(resource, &[]) {
        entries.extend(texts([("id", Partition::of(region)?.id)], marks));
    }
    Some(entries)
}

pub fn arn(resource: ResourceConfig, _: &mut dyn DataSourceHost) -> Option<Vec<Entry>> {
    let written = resource.body.get("arn")?;
    let arn = written.as_str()?;
    let Arn { partition, service, region, account, resource: name } = Arn::parse(arn)?;
    let fields = [
        ("id", arn),
        ("partition", partition),
        ("service", service),
        ("region", region),
        ("account", account),
        ("resource", name),
    ];
    Some(texts(fields, written.marks))
}
