//! Functions of IP prefixes, with Terraform's results for odd input too.

use std::net::{Ipv4Addr, Ipv6Addr};

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

use super::prelude::*;
use super::strings::text;

pub(super) fn functions() -> Vec<Function> {
    vec![
        function("cidrhost", "Gives the address with this number in a prefix; a negative one counts from the end.")
            .takes([string("prefix"), number("host")])
            .gives(Type::String, cidrhost),
        function("cidrnetmask", "Writes the length of an IPv4 prefix as a mask, such as 255.255.0.0.")
            .takes([string("prefix")])
            .gives(Type::String, cidrnetmask),
        function("cidrsubnet", "Lengthens a prefix by some bits and gives the subnet with this number.")
            .takes([string("prefix"), number("new_bits"), number("subnet")])
            .gives(Type::String, cidrsubnet),
        function("cidrsubnets", "Allots consecutive subnets of a prefix, each longer by its number of bits.")
            .takes([string("prefix")])
            .takes_many(number("new_bits"))
            .gives(Type::list(Type::String), cidrsubnets),
        function("cidrcontains", "Tells whether a prefix holds an address or another prefix.")
            .takes([string("prefix"), string("address_or_prefix")])
            .gives(Type::Bool, cidrcontains)
            .in_opentofu(),
    ]
}

/// In their order, a prefix comes right before those that it contains.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Prefix {
    /// 32 or 128.
    bits: u32,
    first: u128,
    length: u32,
}

impl Prefix {
    /// Unlike the standard library, Terraform allows leading zeros.
    pub fn parse(text: &str) -> Option<Prefix> {
        let decimal = |text: &str| if text.starts_with('+') { None } else { text.parse::<u8>().ok() };
        let (address, length) = text.split_once('/')?;
        let (address, bits) = if address.contains(':') {
            (address.parse::<Ipv6Addr>().ok()?.to_bits(), 128)
        } else {
            let octets: [u8; 4] = address.split('.').map(decimal).collect::<Option<Vec<_>>>()?.try_into().ok()?;
            (u32::from_be_bytes(octets).into(), 32)
        };
        let prefix =
            Prefix { first: address, length: decimal(length).map(u32::from).filter(|&length| length <= bits)?, bits };
        Some(Prefix { first: address & !prefix.host_mask(), ..prefix })
    }

    pub fn contains(self, inner: Prefix) -> bool {
        self.bits == inner.bits && self.first <= inner.first && inner.last() <= self.last()
    }

    fn host_mask(self) -> u128 {
        u128::MAX.checked_shr(128 - (self.bits - self.length)).unwrap_or(0)
    }

    fn last(self) -> u128 {
        self.first | self.host_mask()
    }

    fn as_ipv4(self) -> Option<Ipv4Addr> {
        if self.bits == 32 {
            Some(Ipv4Addr::from_bits(self.first as u32))
        } else {
            Ipv6Addr::from_bits(self.first).to_ipv4_mapped()
        }
    }

    /// Sets `number` in the bits that end at `length`.
    fn with_number(self, number: IBig, length: u32) -> Option<Prefix> {
        let address = (IBig::from(self.first) | (number << (self.bits - length) as usize)).unsigned_abs();
        let first = u128::try_from(address).ok().filter(|&first| self.bits == 128 || first <= u32::MAX.into())?;
        Some(Prefix { first, length, ..self })
    }

    fn address(self) -> String {
        self.as_ipv4().map_or_else(|| Ipv6Addr::from_bits(self.first).to_string(), |address| address.to_string())
    }

    fn text(self) -> String {
        let length = if self.as_ipv4().is_some() { self.length.saturating_sub(self.bits - 32) } else { self.length };
        format!("{}/{length}", self.address())
    }
}

fn prefix(call: &Call) -> Result<Prefix, CallError> {
    Prefix::parse(call.text(0))
        .ok_or_else(|| invalid(0, format!("{} is not a prefix such as \"10.0.0.0/16\"", call.shown(0))))
}

fn whole(call: &Call, index: usize) -> Result<IBig, CallError> {
    let number = call.number(index);
    match number.truncated() {
        Some(whole) if number.is_integer() => Ok(whole),
        _ => Err(invalid(index, "a whole number is needed")),
    }
}

/// Terraform checks only this much of a number against its range.
fn low_64_bits(number: &IBig) -> u64 {
    number.unsigned_abs() & u64::MAX
}

fn cidrhost(call: &Call) -> Outcome {
    let prefix = prefix(call)?;
    let mut host = whole(call, 1)?;
    let last = IBig::from(prefix.host_mask());
    let mut checked = IBig::from(low_64_bits(&host) as i64);
    if host < IBig::ZERO {
        checked = -host - 1;
        host = &last - &checked;
    }
    let bits = if prefix.as_ipv4().is_some() { 32 } else { 128 };
    let address = if checked <= last { prefix.with_number(host, bits) } else { None };
    text(address.ok_or_else(|| invalid(1, format!("{} has no host {}", call.shown(0), call.shown(1))))?.address())
}

fn cidrnetmask(call: &Call) -> Outcome {
    let prefix = prefix(call)?;
    prefix.as_ipv4().ok_or_else(|| invalid(0, "an IPv6 prefix has no mask"))?;
    text(Prefix { first: !prefix.host_mask(), ..prefix }.address())
}

fn lengthened(call: &Call, prefix: Prefix, index: usize) -> Result<u32, CallError> {
    let length = u32::try_from(call.integer(index)?.saturating_add(prefix.length.into())).ok();
    let room = call.unless_secret(prefix.bits - prefix.length);
    let too_long =
        || invalid(index, format!("{} has room for {room} more bits, not {}", call.shown(0), call.shown(index)));
    length.filter(|&length| length <= prefix.bits).ok_or_else(too_long)
}

fn cidrsubnet(call: &Call) -> Outcome {
    let prefix = prefix(call)?;
    let number = whole(call, 2)?;
    // This is how Go prints a prefix of a negative length.
    if number.is_zero() && call.integer(1)? < -i64::from(prefix.length) {
        return text("<nil>");
    }
    let length = lengthened(call, prefix, 1)?;
    let fits =
        length < prefix.length || UBig::from(low_64_bits(&number)) < UBig::ONE << (length - prefix.length) as usize;
    let too_high = || invalid(2, format!("{} new bits cannot number a subnet {}", call.shown(1), call.shown(2)));
    if !fits {
        return Err(too_high());
    }
    text(prefix.with_number(number, length).ok_or_else(too_high)?.text())
}

fn cidrsubnets(call: &Call) -> Outcome {
    let parent = prefix(call)?;
    let mut last_taken = parent.first.checked_sub(1);
    let mut subnets = Vec::new();
    let most = if call.site.features.contains(Features::LONG_SUBNETS) { parent.bits } else { 32 };
    for index in 1..call.arguments.len() {
        if !(1..=most.into()).contains(&call.integer(index)?) {
            return Err(invalid(index, format!("it must add from 1 to {most} bits")));
        }
        let sized = Prefix { length: lengthened(call, parent, index)?, ..parent };
        let first = last_taken
            .and_then(|last| (last | sized.host_mask()).checked_add(1))
            .filter(|&first| first <= parent.last());
        let first =
            first.ok_or_else(|| invalid(index, format!("{} has no room left for this subnet", call.shown(0))))?;
        let subnet = Prefix { first, ..sized };
        last_taken = Some(subnet.last());
        subnets.push(Value::string(subnet.text()));
    }
    Ok(Value::list(Type::String, subnets))
}

fn cidrcontains(call: &Call) -> Outcome {
    let outer = prefix(call)?;
    let text = call.text(1);
    let inner =
        Prefix::parse(text).or_else(|| Prefix::parse(&format!("{text}/{}", if text.contains(':') { 128 } else { 32 })));
    let inner = inner.ok_or_else(|| invalid(1, format!("{} is neither an address nor a prefix", call.shown(1))))?;
    if inner.bits != outer.bits {
        return Err(failed("one is IPv4 and the other IPv6"));
    }
    Ok(Value::bool(outer.contains(inner)))
}

#[cfg(test)]
mod tests {
    use crate::eval::constant;
    use crate::syntax::{FileId, parse_expression};

    #[test]
    fn a_subnet_shorter_than_nothing_is_what_terraform_prints() {
        let evaluate = |text: &str| constant(&parse_expression(FileId::NONE, text).0);
        assert_eq!(evaluate(r#"cidrsubnet("0.0.0.0/0", -1, 0)"#).0.as_str(), Some("<nil>"));
        assert_eq!(evaluate(r#"cidrsubnet("10.0.0.0/8", -9, 1)"#).1.len(), 1);
    }
}
