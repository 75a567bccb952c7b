//! Installed providers' schemas on disk. It is only a cache: whatever goes wrong, they are asked again.

use std::io::Write;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use super::Program;
use crate::schema::{ProviderParts, ProviderSchema};

const FASTEST_COMPRESSION: i32 = 1;
/// Raise it when a packed type changes, as the packed form has no field names to go by.
const LAYOUT: u32 = 2;

fn file_for(program: &Program) -> Option<PathBuf> {
    let identity = Sha256::digest(format!("{} {LAYOUT} {program:?}", env!("CARGO_PKG_VERSION")));
    Some(dirs::cache_dir()?.join("tfsight").join("schemas").join(hex::encode(&identity[..16])))
}

/// A file is its content's digest, then the packed schema.
pub fn load(program: &Program) -> Option<ProviderSchema> {
    let bytes = std::fs::read(file_for(program)?).ok()?;
    let (digest, packed) = bytes.split_at_checked(Sha256::output_size())?;
    (digest == &Sha256::digest(packed)[..]).then(|| ProviderSchema::unpack(packed.to_vec().into()).ok())?
}

/// Gives the schema back in its packed form, which takes a fraction of the memory.
pub fn store(program: &Program, parts: ProviderParts) -> ProviderSchema {
    let Ok(packed) = parts.pack(FASTEST_COMPRESSION) else {
        return parts.finish();
    };
    let write = || {
        let file = file_for(program)?;
        std::fs::create_dir_all(file.parent()?).ok()?;
        // Another process sees the whole file or none of it.
        let mut next = tempfile::NamedTempFile::new_in(file.parent()?).ok()?;
        next.write_all(&[&Sha256::digest(&packed)[..], &packed].concat()).ok()?;
        next.persist(file).ok()
    };
    write();
    ProviderSchema::unpack(packed.into()).unwrap_or_else(|_| parts.finish())
}
