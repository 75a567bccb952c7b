//! Keeps the credentials that a module's source may hold out of the cache and out of messages.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::address::credentials_in;

/// The parameters with which Terraform's git and S3 sources take credentials.
const PARAMETERS: [&str; 5] =
    ["sshkey", "aws_access_key_id", "aws_access_key_secret", "aws_access_token", "aws_profile"];
/// A shorter value is no secret, and hiding it would garble a message.
const SHORTEST_SECRET: usize = 6;

pub fn is_parameter(key: &str) -> bool {
    PARAMETERS.contains(&key)
}

/// Takes `user:password@` out of every URL in `text`.
pub fn without_user(text: &str) -> Cow<'_, str> {
    static USER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"://[^/?\s]*@").unwrap());
    USER.replace_all(text, "://")
}

/// Makes what a program said about `source` safe to show. URLs keep only their `ref`, as a registry may have
/// answered with a signed one.
pub fn redact(message: &str, source: &str) -> String {
    static USER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"://\S*@").unwrap());
    static QUERY: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"\?([^\s'"]+)"#).unwrap());
    let only_ref = |found: &Captures| {
        found[1].split('&').find(|pair| pair.starts_with("ref=")).map(|pair| format!("?{pair}")).unwrap_or_default()
    };
    let mut message = QUERY.replace_all(&USER.replace_all(message, "://"), only_ref).into_owned();
    // Go's parser of URLs quotes the piece of a password that it stumbles over.
    let pieces = credentials_in(source).flat_map(|range| source[range].split([':', '/']));
    for secret in pieces.filter(|secret| secret.len() >= SHORTEST_SECRET) {
        let decoded = percent_encoding::percent_decode_str(secret).decode_utf8_lossy();
        message = message.replace(secret, "(hidden)").replace(&*decoded, "(hidden)");
    }
    message
}

#[cfg(test)]
mod tests {
    use super::redact;

    #[test]
    fn urls_lose_their_user_and_all_but_their_ref() {
        let message =
            r#"from "git::https://a:b@example.com/a.git?sshkey=k&ref=v1": 'https://c.example/x?sig=1' failed"#;
        assert_eq!(
            redact(message, ""),
            r#"from "git::https://example.com/a.git?ref=v1": 'https://c.example/x' failed"#
        );
    }

    #[test]
    fn a_secret_is_hidden_outside_a_url_too() {
        let source = "git::https://robot:hunter%402@example.com/a.git?aws_access_key_id=AKIA1234&ref=release-1";
        assert_eq!(redact("hunter@2 AKIA1234 release-1", source), "(hidden) (hidden) release-1");
    }
}
