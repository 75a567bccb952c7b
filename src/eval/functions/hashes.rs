//! Digests, identifiers and cryptography.

use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::encoding::{base64_argument, to_base64};
use super::files::with_content;
use super::prelude::*;
use super::strings::text;

pub(super) fn functions() -> Vec<Function> {
    let of_text = |name, summary, body| function(name, summary).takes([string("text")]).gives(Type::String, body);
    let of_file = |name, summary, body| function(name, summary).takes([string("path")]).gives(Type::String, body);
    vec![
        of_text("md5", "Gives the MD5 digest of a string in hex.", |call| in_hex::<Md5>(call.text(0).as_bytes())),
        of_text("sha1", "Gives the SHA-1 digest of a string in hex.", |call| in_hex::<Sha1>(call.text(0).as_bytes())),
        of_text("sha256", "Gives the SHA-256 digest of a string in hex.", |call| {
            in_hex::<Sha256>(call.text(0).as_bytes())
        }),
        of_text("sha512", "Gives the SHA-512 digest of a string in hex.", |call| {
            in_hex::<Sha512>(call.text(0).as_bytes())
        }),
        of_text("base64sha256", "Gives the SHA-256 digest of a string in Base64.", |call| {
            in_base64::<Sha256>(call.text(0).as_bytes())
        }),
        of_text("base64sha512", "Gives the SHA-512 digest of a string in Base64.", |call| {
            in_base64::<Sha512>(call.text(0).as_bytes())
        }),
        of_file("filemd5", "Gives the MD5 digest of a file in hex.", |call| with_content(call, in_hex::<Md5>)),
        of_file("filesha1", "Gives the SHA-1 digest of a file in hex.", |call| with_content(call, in_hex::<Sha1>)),
        of_file("filesha256", "Gives the SHA-256 digest of a file in hex.", |call| {
            with_content(call, in_hex::<Sha256>)
        }),
        of_file("filesha512", "Gives the SHA-512 digest of a file in hex.", |call| {
            with_content(call, in_hex::<Sha512>)
        }),
        of_file("filebase64sha256", "Gives the SHA-256 digest of a file in Base64.", |call| {
            with_content(call, in_base64::<Sha256>)
        }),
        of_file("filebase64sha512", "Gives the SHA-512 digest of a file in Base64.", |call| {
            with_content(call, in_base64::<Sha512>)
        }),
        function("uuid", "Makes a random UUID, a new one in each run.").gives(Type::String, |call| call.impure()),
        function("uuidv5", "Makes the UUID of a name in a namespace: \"dns\", \"url\", \"oid\", \"x500\" or a UUID.")
            .takes([string("namespace"), string("name")])
            .gives(Type::String, uuidv5),
        function("bcrypt", "Hashes a password with a random salt, so differently in each run.")
            .takes([string("text").unknown()])
            .takes_many(number("cost").unknown())
            .gives(Type::String, |call| call.impure()),
        function("rsadecrypt", "Decrypts Base64 RSA ciphertext with a private key in PEM.")
            .takes([string("ciphertext"), string("private_key")])
            .gives(Type::String, rsadecrypt),
    ]
}

fn in_hex<D: Digest>(bytes: &[u8]) -> Outcome {
    text(hex::encode(D::digest(bytes)))
}

fn in_base64<D: Digest>(bytes: &[u8]) -> Outcome {
    text(to_base64(D::digest(bytes)))
}

fn uuidv5(call: &Call) -> Outcome {
    let namespace = match call.text(0) {
        "dns" => "6ba7b810-9dad-11d1-80b4-00c04fd430c8",
        "url" => "6ba7b811-9dad-11d1-80b4-00c04fd430c8",
        "oid" => "6ba7b812-9dad-11d1-80b4-00c04fd430c8",
        "x500" => "6ba7b814-9dad-11d1-80b4-00c04fd430c8",
        other => other,
    };
    let namespace = uuid_bytes(namespace);
    let namespace = namespace.ok_or_else(|| invalid(0, "it must be \"dns\", \"url\", \"oid\", \"x500\" or a UUID"))?;
    let mut digest = Sha1::new().chain_update(namespace).chain_update(call.text(1)).finalize();
    digest[6] = digest[6] & 0x0f | 0x50;
    digest[8] = digest[8] & 0x3f | 0x80;
    text([0..4, 4..6, 6..8, 8..10, 10..16].map(|group| hex::encode(&digest[group])).join("-"))
}

fn uuid_bytes(text: &str) -> Option<Vec<u8>> {
    let bare = match text.len() {
        32 | 36 => text,
        38 => text.get(1..37)?,
        45 if text.get(..9)?.eq_ignore_ascii_case("urn:uuid:") => &text[9..],
        _ => return None,
    };
    let is_grouped = bare.len() == 32 || bare.split('-').map(str::len).eq([8, 4, 4, 4, 12]);
    hex::decode(bare.replace('-', "")).ok().filter(|bytes| is_grouped && bytes.len() == 16)
}

/// An editor has no business decrypting secrets, so only the arguments are checked.
fn rsadecrypt(call: &Call) -> Outcome {
    base64_argument(call)?;
    if !call.text(1).contains("PRIVATE KEY-----") {
        return Err(invalid(1, "it is not a private key in PEM"));
    }
    Ok(call.unknown_result())
}
