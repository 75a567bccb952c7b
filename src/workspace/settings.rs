//! `tfsight.hcl`. Those above a module apply to it too, the nearest last.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use smol_str::SmolStr;

use super::changes::{Memo, Reader};
use super::{Snapshot, file_id, normalize};
use crate::config::Dialect;
use crate::rules::{self, Diagnostic, Severity};
use crate::schema::{Knowledge, ProviderSchema};
use crate::syntax::{FileId, Span};

pub const SETTINGS_FILE: &str = "tfsight.hcl";

#[derive(Default)]
pub(super) struct Cache(Memo<FileId, Arc<Settings>>);

#[derive(Clone, Default)]
pub struct Settings {
    /// Absent for a rule that is turned off.
    pub severities: BTreeMap<String, Option<Severity>>,
    excluded: Vec<Pattern>,
    /// Whether the modules that match are roots; the last match decides.
    roles: Vec<(Pattern, bool)>,
    pub var_files: Vec<PathBuf>,
    pub state: Option<PathBuf>,
    pub schemas: Vec<Arc<ProviderSchema>>,
    pub knowledge: Knowledge,
    pub dialect: Option<Dialect>,
    pub workspace: Option<SmolStr>,
    /// What is wrong with the nearest file itself.
    pub(super) mistakes: Vec<Diagnostic>,
}

/// One argument or block of the file.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Item {
    Rules(BTreeMap<String, Level>),
    Exclude(Vec<String>),
    Roots(Vec<String>),
    Libraries(Vec<String>),
    VarFiles(Vec<PathBuf>),
    State(PathBuf),
    Schemas(Vec<PathBuf>),
    Knowledge(Vec<PathBuf>),
    Dialect(Dialect),
    Workspace(SmolStr),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Error,
    Warning,
    Info,
    Hint,
    Off,
}

/// A glob, relative to the folder of the file that has it.
#[derive(Clone)]
struct Pattern {
    base: PathBuf,
    glob: GlobMatcher,
}

impl Pattern {
    fn new(base: &Path, text: &str) -> anyhow::Result<Pattern> {
        let text = if text == "." { "" } else { text.trim_start_matches("./").trim_end_matches('/') };
        Ok(Pattern {
            base: base.to_owned(),
            glob: GlobBuilder::new(text).literal_separator(true).build()?.compile_matcher(),
        })
    }

    fn matches(&self, path: &Path) -> bool {
        path.strip_prefix(&self.base).is_ok_and(|relative| self.glob.is_match(relative))
    }
}

impl Settings {
    pub fn excludes(&self, path: &Path) -> bool {
        self.excluded.iter().any(|pattern| path.ancestors().any(|ancestor| pattern.matches(ancestor)))
    }

    /// Absent where the settings leave it to be inferred.
    pub fn says_root(&self, dir: &Path) -> Option<bool> {
        self.roles.iter().rfind(|(pattern, _)| pattern.matches(dir)).map(|(_, is_root)| *is_root)
    }

    fn apply(&mut self, text: &str, dir: &Path, reader: &Reader) -> anyhow::Result<()> {
        let locate = |path: &Path| normalize(&dir.join(path));
        let read = |path: &Path| {
            reader.text(&locate(path)).map_err(|_| anyhow::anyhow!("`{}` cannot be read", path.display()))
        };
        let patterns =
            |texts: Vec<String>| texts.iter().map(|text| Pattern::new(dir, text)).collect::<anyhow::Result<Vec<_>>>();
        let item = serde_json::from_value(hcl::from_str(text)?)
            .map_err(|error| anyhow::anyhow!("{}", error.to_string().replace("variant", "word")))?;
        match item {
            Item::Rules(levels) => {
                let unknown = levels.keys().find(|code| rules::find(code).is_none()).cloned();
                self.severities.extend(levels.into_iter().map(|(code, level)| (code, level.severity())));
                unknown.map_or(Ok(()), |code| {
                    Err(anyhow::anyhow!("there is no rule `{code}`; `tfsight rules` lists them"))
                })?;
            }
            Item::Exclude(texts) => self.excluded.extend(patterns(texts)?),
            Item::Roots(texts) => self.roles.extend(patterns(texts)?.into_iter().map(|pattern| (pattern, true))),
            Item::Libraries(texts) => self.roles.extend(patterns(texts)?.into_iter().map(|pattern| (pattern, false))),
            Item::VarFiles(paths) => {
                paths.iter().try_for_each(|path| read(path).map(|_| self.var_files.push(locate(path))))?
            }
            Item::State(path) => self.state = Some(locate(&path)),
            Item::Schemas(paths) => {
                for path in paths {
                    self.schemas.extend(
                        reader
                            .schemas_in(&locate(&path))
                            .map_err(|error| anyhow::anyhow!("`{}`: {error:#}", path.display()))?,
                    );
                }
            }
            Item::Knowledge(paths) => {
                for path in paths {
                    self.knowledge
                        .add(&read(&path)?)
                        .map_err(|error| anyhow::anyhow!("`{}`: {error:#}", path.display()))?;
                }
            }
            Item::Dialect(dialect) => self.dialect = Some(dialect),
            Item::Workspace(name) => self.workspace = Some(name),
        }
        Ok(())
    }
}

impl Level {
    fn severity(self) -> Option<Severity> {
        match self {
            Level::Error => Some(Severity::Error),
            Level::Warning => Some(Severity::Warning),
            Level::Info => Some(Severity::Info),
            Level::Hint => Some(Severity::Hint),
            Level::Off => None,
        }
    }
}

impl Reader<'_> {
    fn schemas_in(&self, path: &Path) -> anyhow::Result<Vec<Arc<ProviderSchema>>> {
        self.depend_on(super::changes::Dependency::File(file_id(path)));
        // A pipe that a stranger's folder names must not hold the server up.
        anyhow::ensure!(path.is_file(), "there is no such file");
        super::read_schemas(path)
    }

    pub fn settings(&self, dir: &Path) -> Arc<Settings> {
        self.memoized(&self.snapshot.shared.settings.0, file_id(dir), |reader| {
            let inherited = dir.parent().map(|parent| reader.settings(parent)).unwrap_or_default();
            let path = dir.join(SETTINGS_FILE);
            if reader.bytes(&path).is_err() {
                return inherited;
            }
            let mut settings = Settings { mistakes: Vec::new(), ..Settings::clone(&inherited) };
            let file = &reader.source(&path).syntax;
            // Each item is read apart, so that a mistake costs only itself and has a place.
            let attributes = file.body.attributes.iter().map(|attribute| attribute.span);
            let is_intact = |item: &Span| file.errors.iter().all(|error| !error.span.overlaps(*item));
            for item in attributes.chain(file.body.blocks.iter().map(|block| block.span)).filter(is_intact) {
                if let Err(error) = settings.apply(file.slice(item), dir, reader) {
                    settings.mistakes.push(rules::settings_mistake(item, format!("{error:#}")));
                }
            }
            Arc::new(settings)
        })
    }
}

impl Snapshot {
    pub fn settings(&self, dir: &Path) -> Arc<Settings> {
        self.reader().settings(dir)
    }
}
