//! The forms of text that validators of many providers ask for.

use std::net::IpAddr;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Pattern, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Arn,
    Cidr,
    /// A CIDR block whose address is the first of its range.
    Network,
    IpAddress,
    Json,
    Time,
    Url,
    Uuid,
}

/// Each form in words, and a pattern that all its texts match.
static FORMS: LazyLock<[(Form, &str, Pattern); 8]> = LazyLock::new(|| {
    let cidr = r"^[0-9a-fA-F:.]+/\d+$";
    [
        (Form::Arn, "an ARN", r"^arn:[^:]*:[^:]*:[^:]*:[^:]*:"),
        (Form::Cidr, "a CIDR block", cidr),
        (Form::Network, "a CIDR block that starts at its network's address", cidr),
        (Form::IpAddress, "an IP address", r"^[0-9a-fA-F:.]+$"),
        (Form::Json, "valid JSON", r#"^\s*[-\[{"0-9tfn]"#),
        (Form::Time, "a time such as 2030-01-31T12:00:00Z", r"^\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d"),
        (Form::Url, "a URL", r"^[a-zA-Z][a-zA-Z0-9+.-]*://"),
        (Form::Uuid, "a UUID", r"^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$"),
    ]
    .map(|(form, words, pattern)| (form, words, Pattern::new(pattern)))
});

impl Form {
    fn entry(self) -> &'static (Form, &'static str, Pattern) {
        FORMS.iter().find(|(form, ..)| *form == self).expect("every form has an entry")
    }

    pub fn in_words(self) -> &'static str {
        self.entry().1
    }

    pub(super) fn may_fit(self, text: &Text) -> bool {
        match (self, text.whole()) {
            (Form::Json, Some(whole)) => serde_json::from_str::<serde::de::IgnoredAny>(&whole).is_ok(),
            (Form::Cidr, Some(whole)) => host_bits(&whole).is_some(),
            (Form::Network, Some(whole)) => host_bits(&whole) == Some(0),
            (Form::IpAddress, Some(whole)) => whole.parse::<IpAddr>().is_ok(),
            _ => self.entry().2.may_match(text),
        }
    }
}

/// The part of a CIDR block's address that lies after its prefix. Terraform's functions take an address with leading
/// zeros, and so does their `Prefix`, but the validators of aws 6.46 and google 7.33 refuse it.
fn host_bits(cidr: &str) -> Option<u128> {
    let (address, prefix) = cidr.split_once('/')?;
    let (address, width) = match address.parse().ok()? {
        IpAddr::V4(address) => (u128::from(address.to_bits()), 32_u32),
        IpAddr::V6(address) => (address.to_bits(), 128),
    };
    let host_width = width.checked_sub(prefix.parse().ok()?)?;
    Some(address & u128::MAX.checked_shr(128 - host_width).unwrap_or(0))
}
