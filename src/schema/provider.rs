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

use super::bundle::Bundled;
use super::history::View;
use super::{Absence, BlockSchema, ResourceSchema, stored};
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
    /// The recorded release that this is, if it is bundled.
    view: Option<View>,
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
    InView,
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
        let frames = self.types.par_iter().map(|(_, schema)| stored::to_frame(schema, compression_level));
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
            view: None,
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
            view: None,
            facts_from: None,
        })
    }

    pub(super) fn of_view(view: View) -> ProviderSchema {
        let entry = |(mode, name): (Mode, &SmolStr)| Entry {
            mode,
            name: name.clone(),
            content: Content::InView,
            ready: OnceLock::new(),
        };
        ProviderSchema {
            source: view.newest.source.clone(),
            version: Some(view.release().version.clone()),
            provider_block: view.provider_block().map(Arc::new),
            functions: view.functions(),
            types: view.type_names().map(entry).collect(),
            packed: Cow::Borrowed(&[]),
            view: Some(view),
            facts_from: None,
        }
    }

    pub fn is_bundled(&self) -> bool {
        self.view.is_some() || self.source == ProviderAddress::BUILTIN
    }

    /// Lets a given or installed schema use the facts of the nearest bundled release of its provider.
    pub fn with_bundled_facts(mut self) -> ProviderSchema {
        self.facts_from = Bundled::of_family(&self.source).map(|bundled| bundled.near(self.version.as_ref()));
        self
    }

    /// The bundled release whose facts this schema has.
    pub fn facts_version(&self) -> Option<&Version> {
        self.facts_from.as_deref().unwrap_or(self).view?.facts_version()
    }

    /// The last part of the source: `aws`.
    pub fn name(&self) -> &str {
        self.source.name()
    }

    pub fn provider_block(&self) -> Option<Arc<BlockSchema>> {
        self.provider_block.clone()
    }

    fn entry(&self, mode: Mode, type_name: &str) -> Option<&Entry> {
        let found = self.types.binary_search_by(|entry| (entry.mode, entry.name.as_str()).cmp(&(mode, type_name)));
        Some(&self.types[found.ok()?])
    }

    pub fn resource(&self, mode: Mode, type_name: &str) -> Option<Arc<ResourceSchema>> {
        let entry = self.entry(mode, type_name)?;
        entry.ready.get_or_init(|| self.prepare(entry)).clone()
    }

    fn prepare(&self, entry: &Entry) -> Option<Arc<ResourceSchema>> {
        let mut schema = match &entry.content {
            Content::Plain(schema) => schema.clone(),
            Content::Frame(_) => Arc::new(self.decode(entry.mode, &entry.name)?),
            Content::InView => Arc::new(self.view?.resource(entry.mode, &entry.name)?),
        };
        let probed = self.facts_from.as_ref().and_then(|from| from.view?.resource(entry.mode, &entry.name));
        if let Some(probed) = probed {
            Arc::make_mut(&mut schema).adopt_facts(&probed);
        }
        Some(schema)
    }

    /// The packed form of one type, if the schema was unpacked.
    pub(super) fn frame(&self, mode: Mode, type_name: &str) -> Option<&[u8]> {
        match &self.entry(mode, type_name)?.content {
            Content::Frame(range) => Some(&self.packed[range.clone()]),
            _ => None,
        }
    }

    /// A type as it was packed. Unlike [`ProviderSchema::resource`], this keeps nothing in memory.
    pub(super) fn decode(&self, mode: Mode, type_name: &str) -> Option<ResourceSchema> {
        stored::from_frame(self.frame(mode, type_name)?)
    }

    /// Why this release lacks a type, if another one has it.
    pub fn absence(&self, mode: Mode, type_name: &str) -> Option<Absence> {
        match &self.facts_from {
            Some(bundled) => bundled.absence(mode, type_name).filter(|absence| !absence.may_exist),
            None => self.view?.absence(mode, type_name),
        }
    }

    pub fn all_types(&self) -> impl Iterator<Item = (Mode, &str)> {
        self.types.iter().map(|entry| (entry.mode, entry.name.as_str()))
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
