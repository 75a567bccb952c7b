//! One provider's schemas, and the packed form that the bundle and the disk cache share.
//!
//! The packed form is an index followed by one zstd frame for each type, so that opening it reads
//! the index alone.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use anyhow::Context;
use rayon::prelude::*;
use semver::Version;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{BlockSchema, ResourceSchema, bundled_facts, stored};
use crate::address::{Mode, ProviderAddress};
use crate::value::Type;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FunctionSchema {
    pub parameters: Vec<Parameter>,
    pub variadic: Option<Parameter>,
    #[serde(with = "stored::ty")]
    pub return_type: Type,
    pub description: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parameter {
    pub name: SmolStr,
    #[serde(with = "stored::ty")]
    pub ty: Type,
    pub nullable: bool,
}

/// A provider's schemas while they are being put together.
#[derive(Clone, Debug, Default)]
pub struct ProviderParts {
    pub source: ProviderAddress,
    pub version: Option<Version>,
    pub provider_block: Option<BlockSchema>,
    pub types: BTreeMap<(Mode, SmolStr), ResourceSchema>,
    pub functions: BTreeMap<SmolStr, Arc<FunctionSchema>>,
}

pub struct ProviderSchema {
    pub source: ProviderAddress,
    pub version: Option<Version>,
    provider_block: Option<Arc<BlockSchema>>,
    functions: BTreeMap<SmolStr, Arc<FunctionSchema>>,
    /// These are sorted by mode and name.
    types: Vec<Entry>,
    packed: Cow<'static, [u8]>,
    /// The bundled schema that lends its facts, if this one was not probed itself.
    facts_from: Option<Arc<ProviderSchema>>,
}

struct Entry {
    mode: Mode,
    name: SmolStr,
    content: Content,
    ready: OnceLock<Option<Arc<ResourceSchema>>>,
}

enum Content {
    Frame(std::ops::Range<usize>),
    Plain(Arc<ResourceSchema>),
}

#[derive(Serialize, Deserialize)]
struct Index {
    source: String,
    version: Option<String>,
    provider_block: Option<BlockSchema>,
    functions: BTreeMap<SmolStr, Arc<FunctionSchema>>,
    frame_lengths: Vec<(Mode, SmolStr, u32)>,
}

impl ProviderParts {
    pub fn pack(&self, compression_level: i32) -> anyhow::Result<Vec<u8>> {
        let frames = self
            .types
            .par_iter()
            .map(|(_, schema)| Ok(zstd::bulk::compress(&postcard::to_stdvec(schema)?, compression_level)?));
        let frames: Vec<Vec<u8>> = frames.collect::<anyhow::Result<_>>()?;
        let lengths = self.types.keys().zip(&frames);
        let mut packed = postcard::to_stdvec(&Index {
            source: self.source.to_string(),
            version: self.version.as_ref().map(Version::to_string),
            provider_block: self.provider_block.clone(),
            functions: self.functions.clone(),
            frame_lengths: lengths.map(|((mode, name), frame)| (*mode, name.clone(), frame.len() as u32)).collect(),
        })?;
        packed.extend(frames.concat());
        Ok(packed)
    }

    pub fn drop_descriptions(&mut self) {
        let blocks = self.types.values_mut().map(|schema| &mut schema.block);
        blocks.chain(&mut self.provider_block).for_each(BlockSchema::drop_descriptions);
        for function in self.functions.values_mut() {
            Arc::make_mut(function).description = None;
        }
    }

    pub fn finish(self) -> ProviderSchema {
        let entry = |((mode, name), schema)| Entry {
            mode,
            name,
            content: Content::Plain(Arc::new(schema)),
            ready: OnceLock::new(),
        };
        ProviderSchema {
            source: self.source,
            version: self.version,
            provider_block: self.provider_block.map(Arc::new),
            functions: self.functions,
            types: self.types.into_iter().map(entry).collect(),
            packed: Cow::Borrowed(&[]),
            facts_from: None,
        }
    }
}

impl ProviderSchema {
    pub fn unpack(packed: Cow<'static, [u8]>) -> anyhow::Result<ProviderSchema> {
        let (index, frames) = postcard::take_from_bytes::<Index>(&packed)?;
        let mut end = packed.len() - frames.len();
        let types = index.frame_lengths.into_iter().map(|(mode, name, length)| {
            let start = end;
            end += length as usize;
            Entry { mode, name, content: Content::Frame(start..end), ready: OnceLock::new() }
        });
        let types = types.collect();
        anyhow::ensure!(end == packed.len(), "the packed schema has the wrong length");
        let version = index.version.as_deref().map(Version::parse).transpose();
        Ok(ProviderSchema {
            source: ProviderAddress::parse(&index.source),
            version: version.context("the packed schema has no valid version")?,
            provider_block: index.provider_block.map(Arc::new),
            functions: index.functions,
            types,
            packed,
            facts_from: None,
        })
    }

    /// Lets a given or installed schema use the facts of the bundled provider of the same source.
    pub fn with_bundled_facts(mut self) -> ProviderSchema {
        self.facts_from = bundled_facts(&self.source);
        self
    }

    /// The version on which this schema's facts were observed.
    pub fn facts_version(&self) -> Option<&Version> {
        self.facts_from.as_deref().unwrap_or(self).version.as_ref()
    }

    /// The last part of the source: `aws`.
    pub fn name(&self) -> &str {
        self.source.name()
    }

    pub fn provider_block(&self) -> Option<Arc<BlockSchema>> {
        self.provider_block.clone()
    }

    pub fn resource(&self, mode: Mode, type_name: &str) -> Option<Arc<ResourceSchema>> {
        let found = self.types.binary_search_by(|entry| (entry.mode, entry.name.as_str()).cmp(&(mode, type_name)));
        let entry = &self.types[found.ok()?];
        entry.ready.get_or_init(|| self.prepare(entry)).clone()
    }

    fn prepare(&self, entry: &Entry) -> Option<Arc<ResourceSchema>> {
        let mut schema = match &entry.content {
            Content::Plain(schema) => schema.clone(),
            Content::Frame(range) => {
                let bytes = zstd::decode_all(&self.packed[range.clone()]).ok()?;
                Arc::new(postcard::from_bytes(&bytes).ok()?)
            }
        };
        let probed = self.facts_from.as_ref();
        if let Some(probed) = probed.and_then(|from| from.resource(entry.mode, &entry.name)) {
            let schema = Arc::make_mut(&mut schema);
            schema.block.adopt_facts(&probed.block);
            schema.legacy = probed.legacy;
        }
        Some(schema)
    }

    /// The types of one mode, in alphabetical order.
    pub fn type_names(&self, mode: Mode) -> impl Iterator<Item = &str> {
        let of_mode = self.types.iter().filter(move |entry| entry.mode == mode);
        of_mode.map(|entry| entry.name.as_str())
    }

    pub fn function(&self, name: &str) -> Option<Arc<FunctionSchema>> {
        self.functions.get(name).cloned()
    }

    pub fn function_names(&self) -> impl Iterator<Item = &str> {
        self.functions.keys().map(SmolStr::as_str)
    }
}

impl std::fmt::Debug for ProviderSchema {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {:?}", self.source, self.version)
    }
}
