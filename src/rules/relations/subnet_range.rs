mod tables;

use super::networks::{Ranges, all_networks, ranges_of};
use crate::analysis::ResourceInstance;
use crate::config::header;
use crate::diagnostic::{Code, Diagnostic, Severity, listed};
use crate::eval::functions::Prefix;
use crate::rules::support::instances::Instances;
use crate::rules::{Check, Context, Example, Rule};
use crate::value::{Term, Value};
use indexmap::IndexMap;

pub static RULE: Rule = Rule {
    code: Code::new("subnet-range", Severity::Warning),
    summary: "A subnet that lies outside its network, or overlaps another",
    page:
        "The cloud refuses it at apply, when the network and some of its subnets have been made. Subnets of AWS, Azure
and Google are compared across modules, on evaluated ranges, and the finding stands where the range was written.

A subnet is outside only if its network is in the same configuration and all of that network's ranges are known.
A written table of subnets that gives two zones one range is reported wherever it goes.",
    example: Some(Example {
        wrong: r#"
            resource "aws_vpc" "main" {
              cidr_block = "10.0.0.0/16"
            }
            resource "aws_subnet" "app" {
              vpc_id     = aws_vpc.main.id
              cidr_block = "10.1.0.0/24"
            }
        "#,
        right: r#"
            resource "aws_vpc" "main" {
              cidr_block = "10.0.0.0/16"
            }
            resource "aws_subnet" "app" {
              vpc_id     = aws_vpc.main.id
              cidr_block = "10.0.1.0/24"
            }
        "#,
    }),
    checks: &[Check::Run(check), Check::Site(tables::check)],
};

struct Subnet<'a> {
    resource: &'a ResourceInstance,
    value: Value,
    prefix: Prefix,
}

fn check(context: &Context, found: &mut Vec<Diagnostic>) {
    let instances = Instances::of(context.run);
    let mut by_network: IndexMap<Term, Vec<Subnet>> = IndexMap::new();
    for resource in context.instances_to_compare() {
        for Ranges { network, values, .. } in ranges_of(context, &instances, resource, "subnet") {
            let Some(network) = network else { continue };
            let subnet = |value: Value| Some(Subnet { resource, prefix: Prefix::parse(value.as_str()?)?, value });
            by_network.entry(network).or_default().extend(values.into_iter().filter_map(subnet));
        }
    }
    if by_network.is_empty() {
        return;
    }
    let networks = all_networks(context, &instances);
    for (network, subnets) in &by_network {
        if let Some((owner, ranges)) = known_ranges(&networks, *network) {
            found.extend(subnets.iter().filter_map(|subnet| outside(context, subnet, owner, &ranges)));
        }
        overlaps(context, subnets, found);
    }
}

/// The instance that makes a network, and all its ranges.
fn known_ranges<'n>(networks: &'n [Ranges], network: Term) -> Option<(&'n ResourceInstance, Vec<&'n str>)> {
    let made = |network: Option<Term>| networks.iter().find(|ranges| ranges.network == network && !ranges.extends());
    let owner = made(Some(network))?;
    // A range that is added to a network which cannot be told may be this one's.
    let may_be_its = |ranges: &&Ranges| {
        let is_untold = || ranges.network.is_none() || made(ranges.network).is_none();
        ranges.network == Some(network)
            || ranges.extends() && ranges.entry.label() == owner.entry.label() && is_untold()
    };
    let mut texts = Vec::new();
    for ranges in networks.iter().filter(may_be_its) {
        // Without a range of its own it gets one from a pool.
        if ranges.values.is_empty() {
            return None;
        }
        texts.extend(ranges.values.iter().map(Value::as_str).collect::<Option<Vec<_>>>()?);
    }
    Some((owner.resource, texts))
}

fn outside(context: &Context, subnet: &Subnet, network: &ResourceInstance, ranges: &[&str]) -> Option<Diagnostic> {
    let prefixes: Vec<Prefix> = ranges.iter().map(|text| Prefix::parse(text)).collect::<Option<_>>()?;
    if prefixes.iter().any(|prefix| prefix.contains(subnet.prefix)) {
        return None;
    }
    let message = format!(
        "the subnet `{}` is outside `{}`, which has {}",
        subnet.value.as_str()?,
        network.label,
        listed(ranges, "and")
    );
    let diagnostic =
        context.finding_at_origin(subnet.resource, header(&subnet.resource.body.block), subnet.value.origin, message);
    // Instances that share a place would each have their own message.
    let diagnostic = Diagnostic { is_distinct: false, ..diagnostic };
    Some(
        diagnostic
            .note("this assumes that nothing else adds a range to it")
            .related(header(&network.body.block), "the network"),
    )
}

fn overlaps(context: &Context, subnets: &[Subnet], found: &mut Vec<Diagnostic>) {
    // Prefixes nest or are apart, so in this order each lies in the widest before it, or in none.
    let mut sorted: Vec<(usize, &Subnet)> = subnets.iter().enumerate().collect();
    sorted.sort_by_key(|(_, subnet)| subnet.prefix);
    let mut widest: Option<(usize, &Subnet)> = None;
    for (position, subnet) in sorted {
        match widest {
            Some((first, outer)) if outer.prefix.contains(subnet.prefix) => {
                found.push(if first < position {
                    overlap(context, outer, subnet)
                } else {
                    overlap(context, subnet, outer)
                });
            }
            _ => widest = Some((position, subnet)),
        }
    }
}

fn overlap(context: &Context, earlier: &Subnet, later: &Subnet) -> Diagnostic {
    let [first, second] = [earlier, later].map(|own| format!("{} of `{}`", own.value.brief(), own.resource.label));
    let place = context.place_of_clash((earlier.resource, earlier.value.origin), (later.resource, later.value.origin));
    Diagnostic::warning(place, format!("the subnet {second} overlaps {first}, in the same network"))
        .related(earlier.value.origin, "the other range")
        .caused_at(place)
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::rules::fixture::check;

    #[test]
    fn in_aws_with_a_second_range_and_through_a_module() {
        check(
            &RULE,
            r#"
            resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }
            resource "aws_vpc_ipv4_cidr_block_association" "a" {
              vpc_id     = aws_vpc.a.id
              cidr_block = "10.1.0.0/16"
            }
            module "a" {
              source = "./subnets"
              vpc    = aws_vpc.a.id
              ranges = ["10.0.0.0/23", "10.1.0.0/24", "10.2.0.0/24", "10.0.1.0/24"]
            #                                         ^ warning: outside `aws_vpc.a`
            #                                                        ^ warning: overlaps "10.0.0.0/23"
            }
            module "b" {
              source = "./subnets"
              vpc    = "vpc-1"
              ranges = ["10.0.0.0/23", "10.2.0.0/24"]
            }
            #- subnets/main.tf
            variable "vpc" { type = string }
            variable "ranges" { type = list(string) }
            resource "aws_subnet" "this" {
              count      = length(var.ranges)
              vpc_id     = var.vpc
              cidr_block = var.ranges[count.index]
            }
            "#,
        );
    }

    #[test]
    fn not_outside_if_a_range_is_unknown() {
        check(
            &RULE,
            r#"
            variable "more" { type = set(string) }
            resource "aws_vpc" "a" { cidr_block = "10.0.0.0/16" }
            resource "aws_vpc_ipv4_cidr_block_association" "a" {
              for_each   = var.more
              vpc_id     = aws_vpc.a.id
              cidr_block = each.key
            }
            resource "aws_subnet" "a" {
              vpc_id     = aws_vpc.a.id
              cidr_block = "10.1.0.0/24"
            }
            "#,
        );
    }

    #[test]
    fn in_azure_and_google() {
        check(
            &RULE,
            r#"
            resource "azurerm_virtual_network" "a" {
              name                = "a"
              resource_group_name = "a"
              address_space       = ["10.0.0.0/16"]
            }
            resource "azurerm_subnet" "a" {
              virtual_network_name = azurerm_virtual_network.a.name
              resource_group_name  = "a"
              address_prefixes     = ["10.0.0.0/15"]
            #                         ^ warning: outside
            }
            resource "google_compute_subnetwork" "a" {
              network       = "a"
              ip_cidr_range = "10.0.0.0/20"
              secondary_ip_range { ip_cidr_range = "10.0.8.0/24" }
            #                                      ^ warning: overlaps
            }
            "#,
        );
    }

    #[test]
    fn a_table_that_gives_two_zones_one_range() {
        check(
            &RULE,
            r#"
            locals {
              subnets = {
                a = { az = "eu-west-1a", cidr = "10.0.0.0/24" }
                b = { az = "eu-west-1b", cidr = "10.0.0.0/24" }
            #                                   ^ warning: another zone
              }
              subnet_by_stage = {
                test = { az = "eu-west-1a", cidr = "10.0.0.0/24" }
                live = { az = "eu-west-1b", cidr = "10.0.0.0/24" }
              }
              more_subnets = [
                { az = "eu-west-1a", cidr = "10.0.0.0/24", vpc = "x" },
                { az = "eu-west-1b", cidr = "10.0.0.0/24", vpc = "y" },
              ]
            }
            "#,
        );
    }
}
