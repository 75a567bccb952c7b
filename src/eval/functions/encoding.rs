//! Base64, URL escapes and character encodings.

use std::fmt::Write;
use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, PAD};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::prelude::*;
use super::strings::text;
use crate::value::MAX_VALUE_BYTES;

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, PAD.with_decode_allow_trailing_bits(true));

pub(super) fn functions() -> Vec<Function> {
    let of_text = |name, summary, body| function(name, summary).takes([string("text")]).gives(Type::String, body);
    vec![
        of_text("base64encode", "Encodes a string's UTF-8 bytes as Base64.", |call| text(to_base64(call.text(0)))),
        of_text("base64decode", "Decodes Base64 that holds UTF-8 text.", |call| utf8(base64_argument(call)?)),
        // Only Go's own compressor gives Terraform's bytes.
        function("base64gzip", "Compresses a string with gzip and encodes that as Base64.")
            .takes([string("text")])
            .gives_unknown(Type::String),
        of_text("base64gunzip", "Decodes Base64 and decompresses it with gzip.", base64gunzip).in_opentofu(),
        of_text("urlencode", "Escapes a string for the query part of a URL.", urlencode),
        of_text("urldecode", "Undoes the escapes of a URL's query.", urldecode).in_opentofu(),
        function("textencodebase64", "Encodes a string in a character encoding, such as UTF-16LE, and then as Base64.")
            .takes([string("text"), string("encoding")])
            .gives(Type::String, textencodebase64),
        function("textdecodebase64", "Decodes Base64 that holds text in a character encoding.")
            .takes([string("base64"), string("encoding")])
            .gives(Type::String, textdecodebase64),
    ]
}

pub(super) fn to_base64(bytes: impl AsRef<[u8]>) -> String {
    BASE64.encode(bytes)
}

pub(super) fn from_base64(text: &str) -> Option<Vec<u8>> {
    BASE64.decode(text.replace(['\r', '\n'], "")).ok()
}

pub(super) fn base64_argument(call: &Call) -> Result<Vec<u8>, CallError> {
    from_base64(call.text(0)).ok_or_else(|| invalid(0, "it is not Base64"))
}

fn utf8(bytes: Vec<u8>) -> Outcome {
    text(String::from_utf8(bytes).map_err(|_| invalid(0, "what it holds is not UTF-8 text"))?)
}

/// OpenTofu lets bytes that are not text through, which no string here can hold.
fn utf8_or_unknown(call: &Call, bytes: Vec<u8>) -> Outcome {
    utf8(bytes).or_else(|_| Ok(call.unknown_result()))
}

fn base64gunzip(call: &Call) -> Outcome {
    let compressed = base64_argument(call)?;
    let mut bytes = Vec::new();
    let mut reader = flate2::read::MultiGzDecoder::new(&compressed[..]).take(MAX_VALUE_BYTES as u64 + 1);
    reader.read_to_end(&mut bytes).map_err(|_| invalid(0, "what it holds is not gzip data"))?;
    within_size_limit(bytes.len())?;
    utf8_or_unknown(call, bytes)
}

fn urlencode(call: &Call) -> Outcome {
    let mut encoded = String::new();
    for byte in call.text(0).bytes() {
        match byte {
            b' ' => encoded.push('+'),
            _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => encoded.push(byte.into()),
            _ => _ = write!(encoded, "%{byte:02X}"),
        }
    }
    text(encoded)
}

fn urldecode(call: &Call) -> Outcome {
    let spaced = call.text(0).replace('+', " ");
    let mut parts = spaced.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let escaped = part.get(..2).and_then(|digits| hex::decode(digits).ok());
        bytes.extend(escaped.ok_or_else(|| invalid(0, "each `%` must be followed by two hex digits"))?);
        bytes.extend(part[2..].bytes());
    }
    utf8_or_unknown(call, bytes)
}

enum Charset {
    /// Each byte is the character of that number, up to this one.
    Direct(char),
    /// Big-endian, after a byte order mark.
    MarkedUtf16,
    Table(&'static Encoding),
    /// Terraform may know it, but tfsight has no table that is sure to agree.
    Unsupported,
}

/// Terraform goes by IANA's names, where `encoding_rs` goes by the web's, which merges some.
fn charset(call: &Call) -> Result<Charset, CallError> {
    let name = call.text(1).trim().to_ascii_lowercase();
    let unknown_name = || invalid(1, format!("{} is not the IANA name of a character encoding", call.shown(1)));
    let may_be_registered = name.contains(|c: char| c.is_ascii_digit() || c == '-') || name.starts_with("cs");
    Ok(match (name.as_str(), Encoding::for_label_no_replacement(name.as_bytes())) {
        ("utf8" | "ascii" | "sjis" | "cp1252", _) => return Err(unknown_name()),
        ("us-ascii" | "us" | "ansi_x3.4-1968", _) => Charset::Direct('\x7f'),
        ("utf-16", _) => Charset::MarkedUtf16,
        (name, Some(table)) if table.name().eq_ignore_ascii_case(name) => Charset::Table(table),
        (name, Some(table)) if table == WINDOWS_1252 && !name.contains("1252") => Charset::Direct('\u{ff}'),
        (_, None) if !may_be_registered => return Err(unknown_name()),
        _ => Charset::Unsupported,
    })
}

fn textencodebase64(call: &Call) -> Outcome {
    let source = call.text(0);
    let big_endian = || source.encode_utf16().flat_map(u16::to_be_bytes);
    let bytes: Option<Vec<u8>> = match charset(call)? {
        Charset::Unsupported => return Ok(call.unknown_result()),
        Charset::Direct(last) => source.chars().map(|c| (c <= last).then_some(c as u8)).collect(),
        Charset::MarkedUtf16 if source.is_empty() => Some(Vec::new()),
        Charset::MarkedUtf16 => Some([0xfe, 0xff].into_iter().chain(big_endian()).collect()),
        // Terraform's EUC-JP also writes the supplementary characters.
        Charset::Table(table) if table == encoding_rs::EUC_JP && table.encode(source).2 => {
            return Ok(call.unknown_result());
        }
        Charset::Table(table) if table == UTF_16BE => Some(big_endian().collect()),
        Charset::Table(table) if table == UTF_16LE => Some(source.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        Charset::Table(table) => {
            Some(table.encode(source)).filter(|(_, _, lossy)| !lossy).map(|(bytes, ..)| bytes.into())
        }
    };
    text(to_base64(bytes.ok_or_else(|| invalid(0, format!("it has a character that {} lacks", call.shown(1))))?))
}

fn textdecodebase64(call: &Call) -> Outcome {
    let bytes = base64_argument(call)?;
    let decoded: String = match charset(call)? {
        Charset::Unsupported => return Ok(call.unknown_result()),
        Charset::Direct(last) => {
            bytes.iter().map(|&byte| if char::from(byte) <= last { byte.into() } else { '\u{fffd}' }).collect()
        }
        Charset::MarkedUtf16 => {
            let table = if bytes.starts_with(&[0xff, 0xfe]) { UTF_16LE } else { UTF_16BE };
            table.decode_with_bom_removal(&bytes).0.into()
        }
        Charset::Table(table) => table.decode_without_bom_handling(&bytes).0.into(),
    };
    if decoded.contains('\u{fffd}') {
        return Err(invalid(0, format!("what it holds is not text in {}", call.shown(1))));
    }
    text(decoded)
}
