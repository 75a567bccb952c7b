//! Texts that differ, but that providers often take for the same.
//!
//! Each provider decides that in code of its own, argument by argument, so a match here only raises a doubt.

use std::net::IpAddr;

use jiff::{SignedDuration, Timestamp};

pub fn may_be_equivalent((a, b): (&str, &str)) -> bool {
    let [a, b] = [a, b].map(|text| text.trim().trim_end_matches(['.', '/']));
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    if short.is_empty() {
        return false;
    }
    short.lines().eq(long.lines())
        || is_short_name(short, long)
        || is_partial_version(short, long)
        || parse_alike::<SignedDuration>(a, b)
        || parse_alike::<Timestamp>(a, b)
        || parse_alike::<IpAddr>(a, b)
        || parse_alike::<f64>(a, b)
}

/// A name or a relative path against its self link, its ARN or its Azure ID.
fn is_short_name(short: &str, long: &str) -> bool {
    let is_link = ["https://", "arn:", "projects/", "organizations/", "folders/", "/subscriptions/"]
        .iter()
        .any(|start| long.starts_with(start));
    // An image is also named as `PROJECT/NAME`, which leaves out the middle of its link.
    let mut segments = long.split(['/', ':']);
    is_link
        && short.rsplit(['/', ':']).next() == long.rsplit(['/', ':']).next()
        && short.split(['/', ':']).all(|wanted| segments.any(|segment| segment == wanted))
}

/// `15` against `15.4`, or `1.30` against `1.30.2-gke.100`.
fn is_partial_version(short: &str, long: &str) -> bool {
    let short = short.trim_end_matches(".x");
    short.chars().all(|c| c.is_ascii_digit() || c == '.')
        && long.strip_prefix(short).is_some_and(|rest| rest.starts_with(['.', '-']))
}

fn parse_alike<T: std::str::FromStr + PartialEq>(a: &str, b: &str) -> bool {
    matches!((a.parse::<T>(), b.parse::<T>()), (Ok(a), Ok(b)) if a == b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_spellings_raise_a_doubt() {
        for pair in [
            ("default", "https://www.googleapis.com/compute/v1/projects/p/global/networks/default"),
            ("debian-cloud/debian-12", "projects/debian-cloud/global/images/debian-12"),
            ("app", "arn:aws:lambda:eu-west-1:123456789012:function:app"),
            ("example.com.", "example.com"),
            ("ssh-ed25519 AAAA\n", "ssh-ed25519 AAAA"),
            ("15", "15.4"),
            ("1h", "3600s"),
            ("2030-01-01T00:00:00Z", "2030-01-01T01:00:00+01:00"),
        ] {
            assert!(may_be_equivalent(pair), "{pair:?}");
        }
    }

    #[test]
    fn other_values_do_not() {
        for pair in [
            ("web", "prod/web"),
            ("arn:aws:iam::1:role/a", "arn:aws:iam::2:role/a"),
            ("projects/a/topics/t", "projects/bb/topics/t"),
            ("15.4", "15.41"),
            ("t3", "t3.micro"),
            ("", "."),
        ] {
            assert!(!may_be_equivalent(pair), "{pair:?}");
        }
    }
}
