//! Reads what kind of text a validator asks for from the sentence with which it refuses another.

use std::sync::LazyLock;

use regex::Regex;

use super::error_texts::pattern as regex;
use crate::schema::limits::{Form, Identifier, Pattern};

/// The validator is the one that lets an argument be empty, beside others that let it be something.
pub fn wants_nothing(message: &str) -> bool {
    message.contains("to be an empty string")
}

pub fn may_be_of_length(message: &str) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| regex(r"(?i)length|long|character|exceed|between|match|comply"));
    WORDS.is_match(message)
}

pub fn is_of_characters(message: &str) -> bool {
    static WORDS: LazyLock<Regex> = LazyLock::new(|| {
        let kinds = "character|letter|alpha|lower.?case|hyphen|dash|underscore|digit";
        regex(&format!("(?i){kinds}|must match|contain|not allowed|RFC 1123|(start|begin|end)s? (with|in)"))
    });
    WORDS.is_match(message) && !message.contains("base64")
}

/// Keywords have a capital letter, which sets them apart from the names of arguments and from the refused text.
pub fn quoted_words(message: &str) -> impl Iterator<Item = String> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r#"["'`]([A-Z]\w+)["'`]"#));
    WORD.captures_iter(message).map(|found| found[1].to_owned())
}

/// The forms that the message names. It is taken to accept any of them.
pub fn forms(message: &str) -> Option<Vec<Form>> {
    static SIGNS: LazyLock<[(Regex, Form); 7]> = LazyLock::new(|| {
        [
            (r"invalid ARN|cannot be parsed as an ARN|Invalid ARN Value|automation ARN", Form::Arn),
            (r"CIDR|address and/or slash", Form::Cidr),
            (r"valid IP(v[46])?( address|,)|IPv[46] Address|address and/or slash", Form::IpAddress),
            (r"invalid JSON|not valid JSON|Invalid JSON String|looking for beginning of value", Form::Json),
            (r"to be a valid RFC3339|Invalid RFC3339|valid RFC3339 t", Form::Time),
            (r"to have a host", Form::Url),
            (r"valid UUID", Form::Uuid),
        ]
        .map(|(sign, form)| (regex(sign), form))
    });
    let named: Vec<Form> = SIGNS.iter().filter(|(sign, _)| sign.is_match(message)).map(|(_, form)| *form).collect();
    (!named.is_empty() && !message.contains("YAML")).then_some(named)
}

pub fn pattern(message: &str) -> Option<Pattern> {
    static STATED: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            r#"(?:match reg(?:exp?|ular expression)|comply with restrictions) \(?(?:("(?:[^"\\]|\\.)*")|'(.*)', got)"#,
        )
    });
    let Some(found) = STATED.captures(message) else { return described(message) };
    match found.get(1) {
        Some(quoted) => serde_json::from_str::<String>(quoted.as_str()).ok().map(Pattern::new),
        None => Some(Pattern::new(&found[2])),
    }
}

/// A pattern for what the message says in words.
fn described(message: &str) -> Option<Pattern> {
    static START: LazyLock<Regex> = LazyLock::new(|| regex(r"must (?:begin|start) with '([\w/:-]+)'(?:\)| and |\s*$)"));
    if let Some(start) = START.captures(message) {
        return Some(Pattern::new(format!("^{}", &start[1])));
    }
    let formats = [
        ("(exactly 12 digits)", r"^\d{12}$"),
        ("must be a 12-digit", r"^\d{12}$"),
        ("must begin and end with a slash", "^/(.*/)?$"),
        (r#""hh24:mi-hh24:mi""#, r"^\d\d:\d\d-\d\d:\d\d$"),
        (r#""ddd:hh24:mi-ddd:hh24:mi""#, r"^\w{3}:\d\d:\d\d-\w{3}:\d\d:\d\d$"),
    ];
    formats.iter().find(|(words, _)| message.contains(words)).map(|(_, pattern)| Pattern::new(*pattern))
}

/// The least and the greatest length.
pub fn lengths(message: &str) -> Option<(usize, usize)> {
    static BOUNDS: LazyLock<Regex> = LazyLock::new(|| {
        regex(r"(?:length of \S+ to be in the range \(|string length must be between )(\d+) (?:-|and) (\d+)")
    });
    let found = BOUNDS.captures(message)?;
    found[1].parse().ok().zip(found[2].parse().ok())
}

/// An Azure resource ID. The newer parsers show an example, in which names and their types alternate.
pub fn identifier(message: &str) -> Option<Identifier> {
    static EXAMPLE: LazyLock<Regex> = LazyLock::new(|| regex(r"Expected an? (.+?) ID that matched.*\s+> (/\S+)"));
    if message.contains("cannot parse Azure ID") || message.contains("parsing Azure ID") {
        return Some(Identifier::new("Azure resource", "ID", "/{any}"));
    }
    let found = EXAMPLE.captures(message)?;
    let segments: Vec<&str> = found[2].split('/').skip(1).collect();
    // A scope stands for several segments, and a constant for one of several types.
    let is_loose = found[2].contains("some-resource-group") || message.contains("one of the following values");
    if is_loose || !segments.len().is_multiple_of(2) {
        return Some(Identifier::new(&found[1], "ID", "{any}/{any}"));
    }
    let pair = |pair: &[&str]| format!("/{}/{}", pair[0], if pair[0] == "providers" { pair[1] } else { "{segment}" });
    Some(Identifier::new(&found[1], "ID", &segments.chunks(2).map(pair).collect::<String>()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_patterns_as_go_quotes_them() {
        let google = r#""name" ("X") doesn't match regexp "^[a-z]\\d$""#;
        assert_eq!(pattern(google).unwrap().source, r"^[a-z]\d$");
        let framework = "Attribute a value must match regular expression '^a+$', got: b";
        assert_eq!(pattern(framework).unwrap().source, "^a+$");
    }

    #[test]
    fn reads_the_shape_of_an_azure_id() {
        let message = "Expected a Vault ID that matched (containing 8 segments):\n\n\
            > /subscriptions/1234/resourceGroups/example/providers/Microsoft.KeyVault/vaults/vaultName\n";
        let shape = "/subscriptions/{segment}/resourceGroups/{segment}/providers/Microsoft.KeyVault/vaults/{segment}";
        assert_eq!(identifier(message).unwrap().shape, shape);
    }
}
