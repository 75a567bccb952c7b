//! The large files that a user names: states, plans and schemas.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use anyhow::ensure;

use crate::schema::{ProviderSchema, parse_json};

const MAX_PRINTOUT_BYTES: u64 = 512 << 20;

fn within_limit(bytes: u64) -> anyhow::Result<()> {
    ensure!(
        bytes <= MAX_PRINTOUT_BYTES,
        "a state, a plan or a schema may have {} MiB at most",
        MAX_PRINTOUT_BYTES >> 20
    );
    Ok(())
}

/// What Terraform printed, in whichever encoding a shell redirected it.
pub fn read_printout(source: impl Read) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    source.take(MAX_PRINTOUT_BYTES + 1).read_to_end(&mut bytes)?;
    within_limit(bytes.len() as u64)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

pub fn read_printout_file(path: &Path) -> anyhow::Result<String> {
    let file = File::open(path)?;
    within_limit(file.metadata()?.len())?;
    read_printout(file)
}

/// The output of `terraform providers schema -json`.
pub fn read_schemas(path: &Path) -> anyhow::Result<Vec<Arc<ProviderSchema>>> {
    parse_json(&read_printout_file(path)?)
}
