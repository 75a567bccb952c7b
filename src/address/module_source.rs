//! The `source` of a module call, parsed so that two spellings of one address are equal.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::PUBLIC_REGISTRIES;

/// The parameters of a source that hold no credentials.
const HARMLESS_PARAMETERS: [&str; 6] = ["ref", "depth", "archive", "checksum", "version", "region"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ModuleSource {
    /// A path from the caller's folder, with `/` as its separator.
    Local(String),
    Registry {
        /// This is `None` for the public registry.
        host: Option<String>,
        /// `namespace/name/system`.
        package: String,
        subdirectory: String,
    },
    /// A repository or an archive.
    Remote {
        /// The URL, with any shorthand spelled out and without the query.
        url: String,
        /// Decoded and sorted.
        query: Vec<(String, String)>,
        subdirectory: String,
    },
}

impl ModuleSource {
    /// True if the text of a `source` is a path, and not the address of a remote module.
    pub fn is_local(source: &str) -> bool {
        ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start))
    }

    /// The text of a remote `source`, with `subdirectory` in place of its own.
    pub fn with_subdirectory(source: &str, subdirectory: &str) -> String {
        let (address, query) = source.split_at(source.find('?').unwrap_or(source.len()));
        format!("{}//{subdirectory}{query}", split_subdirectory(address).0.trim_end_matches('/'))
    }

    /// Gives `None` if Terraform would reject the text.
    pub fn parse(source: &str) -> Option<ModuleSource> {
        if ModuleSource::is_local(source) {
            return Some(ModuleSource::Local(source.replace('\\', "/")));
        }
        let (address, query) = source.split_once('?').unwrap_or((source, ""));
        let (package, subdirectory) = split_subdirectory(address);
        if query.is_empty()
            && let Some(found) = in_registry(package, subdirectory)
        {
            return Some(found);
        }
        let (forced, package) = match package.split_once("::") {
            Some((getter, rest)) if getter.chars().all(|c| c.is_ascii_alphanumeric()) => (Some(getter), rest),
            _ => (None, package),
        };
        let (implied, url) = expand_shorthand(package)?;
        let (url, outer) = split_subdirectory(&url);
        let url = percent_encoding::percent_decode_str(url).decode_utf8_lossy();
        let mut query: Vec<_> = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        query.sort();
        Some(ModuleSource::Remote {
            url: format!("{}::{url}", forced.unwrap_or(implied)),
            query,
            subdirectory: clean(&format!("{outer}/{subdirectory}"))?,
        })
    }
}

/// Where the text of a source has a user, a password, or a parameter that may be a token.
pub fn credentials_in(source: &str) -> impl Iterator<Item = Range<usize>> {
    static PLACES: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"://(?<user>[^?]*)@|[?&](?<key>[^=&]+)=(?<value>[^&"]+)"#).unwrap());
    PLACES.captures_iter(source).filter_map(|found| match found.name("user") {
        Some(user) => (user.as_str() != "git").then(|| user.range()),
        None if HARMLESS_PARAMETERS.contains(&&found["key"]) => None,
        None => Some(found.name("value")?.range()),
    })
}

/// Splits at the first `//` that is not that of a scheme.
fn split_subdirectory(address: &str) -> (&str, &str) {
    let start = address.find("://").map_or(0, |scheme| scheme + 3);
    match address[start..].find("//") {
        Some(offset) => (&address[..start + offset], &address[start + offset + 2..]),
        None => (address, ""),
    }
}

/// Resolves `.` and `..`. Absent if the path leads out of its package.
fn clean(subdirectory: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in subdirectory.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

fn in_registry(package: &str, subdirectory: &str) -> Option<ModuleSource> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        let word = "[0-9A-Za-z](?:[0-9A-Za-z_-]{0,62}[0-9A-Za-z])?";
        Regex::new(&format!(r"^(?:([^/:@]+\.[^/:@]+(?::[0-9]+)?)/)?({word}/{word}/[0-9a-z]{{1,64}})$")).unwrap()
    });
    let parts = ADDRESS.captures(package)?;
    let host = parts.get(1).map(|host| host.as_str().trim_end_matches(":443").to_lowercase());
    if matches!(host.as_deref(), Some("github.com" | "bitbucket.org")) {
        return None;
    }
    Some(ModuleSource::Registry {
        host: host.filter(|host| !PUBLIC_REGISTRIES.contains(&host.as_str())),
        package: parts[2].to_owned(),
        subdirectory: clean(subdirectory)?,
    })
}

/// The getter that an address implies, if any, and its URL, which may end in a subdirectory.
fn expand_shorthand(address: &str) -> Option<(&'static str, String)> {
    let parts: Vec<&str> = address.split('/').collect();
    let repository = |path: &str| format!("https://{}.git", path.strip_suffix(".git").unwrap_or(path));
    if let Some((host, path)) = address.strip_prefix("git@").and_then(|rest| rest.split_once(':')) {
        return Some(("git", format!("ssh://git@{host}/{}", path.trim_start_matches('/'))));
    }
    match parts[..] {
        [first, ..] if first.contains(':') => Some(("", address.to_owned())),
        ["github.com", _, _, ref inside @ ..] => {
            Some(("git", format!("{}//{}", repository(&parts[..3].join("/")), inside.join("/"))))
        }
        ["bitbucket.org", _, ..] => Some(("git", repository(address))),
        [host, _, ref rest @ ..] if host.ends_with("googleapis.com") && rest.len() >= 3 => {
            Some(("gcs", format!("https://www.googleapis.com/storage/{}", rest.join("/"))))
        }
        [host, ref key @ ..] if let Some(names) = host.strip_suffix(".amazonaws.com") => {
            let start = match names.split('.').collect::<Vec<_>>()[..] {
                [region] => format!("{region}.amazonaws.com"),
                [bucket, region] => format!("{region}.amazonaws.com/{bucket}"),
                [bucket, "s3", region] => format!("s3.{region}.amazonaws.com/{bucket}"),
                _ => return None,
            };
            Some(("s3", format!("https://{start}/{}", key.join("/"))))
        }
        _ if address.starts_with(['/', '\\']) => Some(("", format!("file://{address}"))),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::ModuleSource;

    #[test]
    fn a_source_equals_what_init_records_for_it() {
        for (written, recorded) in [
            ("acme/net/aws", "registry.terraform.io/acme/net/aws"),
            ("acme/net/aws//./modules/a/", "registry.opentofu.org/acme/net/aws//modules/a"),
            ("App.Example.com:443/acme/net/aws", "app.example.com/acme/net/aws"),
            (
                "git@example.com:acme/a.git?ref=feat/a&depth=1",
                "git::ssh://git@example.com/acme/a.git?depth=1&ref=feat%2Fa",
            ),
            ("git::git@example.com:acme/a.git//b?ref=v1", "git::ssh://git@example.com/acme/a.git//b?ref=v1"),
            ("github.com/acme/a?ref=feat/a", "git::https://github.com/acme/a.git?ref=feat/a"),
            ("github.com/acme/a/b//c", "git::https://github.com/acme/a.git//b/c"),
            ("bitbucket.org/acme/a//b", "git::https://bitbucket.org/acme/a.git//b"),
            ("b.s3.eu-west-1.amazonaws.com/a.zip", "s3::https://s3.eu-west-1.amazonaws.com/b/a.zip"),
            ("b.s3-eu-west-1.amazonaws.com/a.zip", "s3::https://s3-eu-west-1.amazonaws.com/b/a.zip"),
            ("www.googleapis.com/storage/v1/b/a.zip", "gcs::https://www.googleapis.com/storage/v1/b/a.zip"),
            ("/srv/modules/a", "file:///srv/modules/a"),
        ] {
            assert_eq!(ModuleSource::parse(written).unwrap(), ModuleSource::parse(recorded).unwrap());
        }
    }

    #[test]
    fn other_addresses_differ() {
        let sources = [
            "acme/net/aws",
            "other/net/aws",
            "acme/queue/aws",
            "acme/net/aws//a",
            "example.com/acme/net/aws",
            "github.com/acme/net/aws",
            "github.com/acme/net?ref=v1",
            "github.com/other/net?ref=v1",
            "github.com/acme/net?ref=V1",
            "git@github.com:acme/net.git?ref=v1",
        ];
        for (index, source) in sources.iter().enumerate() {
            let parsed = ModuleSource::parse(source).unwrap();
            assert!(sources[..index].iter().all(|other| ModuleSource::parse(other).unwrap() != parsed), "{source}");
        }
    }

    #[test]
    fn what_is_no_address() {
        for source in ["", "net", "modules/net", "a/b/c/d", "github.com/acme", "acme/net/aws//../../a"] {
            assert_eq!(ModuleSource::parse(source), None, "{source}");
        }
    }
}
