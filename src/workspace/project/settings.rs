//! `tfsight.hcl`. Those above a module apply to it too, the nearest last.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use smol_str::SmolStr;

use super::{given_data, is_automatic};
use crate::analysis::GivenData;
use crate::config::{Dialect, SourceFile};
use crate::diagnostic::Severity;
use crate::rules::{self, SettingsMistake, Style, StyleOptions};
use crate::schema::{Knowledge, ProviderSchema, parse_json};
use crate::syntax::{Span, SyntaxError};
use crate::workspace::estate::DeclaredEnvironment;
use crate::workspace::queries::{Dependency, Reader};
use crate::workspace::{Snapshot, file_id, normalize};

pub const SETTINGS_FILE: &str = "tfsight.hcl";

#[derive(Clone, Default)]
pub struct Settings {
    /// This is `None` for a rule that is turned off.
    pub severities: BTreeMap<String, Option<Severity>>,
    excluded: Vec<Pattern>,
    /// True if the modules that match are roots; the last match decides.
    roles: Vec<(Pattern, bool)>,
    pub var_files: Vec<PathBuf>,
    pub state: Option<PathBuf>,
    pub schemas: Vec<Arc<ProviderSchema>>,
    pub knowledge: Knowledge,
    pub style: Style,
    pub dialect: Option<Dialect>,
    pub workspace: Option<SmolStr>,
    pub environments: Vec<DeclaredEnvironment>,
    pub given_data: Vec<Arc<GivenData>>,
    /// The mistakes, here or above, that keep a root's variables, workspace or state from being known.
    pub unread_inputs: Vec<SyntaxError>,
    /// What is wrong with the nearest file itself.
    pub mistakes: Vec<SettingsMistake>,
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
    Style(StyleOptions),
    Dialect(Dialect),
    Workspace(SmolStr),
    Environment(BTreeMap<String, serde_json::Value>),
}

#[derive(Debug, thiserror::Error)]
#[error("`{}` is not read: it {}", .0.display(), SourceFile::OUTSIDE)]
struct Outside(PathBuf);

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
pub struct Pattern {
    base: PathBuf,
    glob: GlobMatcher,
}

impl Pattern {
    pub fn new(base: &Path, text: &str) -> anyhow::Result<Pattern> {
        let text = if text == "." { "" } else { text.trim_start_matches("./").trim_end_matches('/') };
        Ok(Pattern {
            base: base.to_owned(),
            glob: GlobBuilder::new(text).literal_separator(true).build()?.compile_matcher(),
        })
    }

    pub fn matches(&self, path: &Path) -> bool {
        path.strip_prefix(&self.base).is_ok_and(|relative| self.glob.is_match(relative))
    }
}

impl Settings {
    pub fn excludes(&self, path: &Path) -> bool {
        self.excluded.iter().any(|pattern| path.ancestors().any(|ancestor| pattern.matches(ancestor)))
    }

    /// True for a tfvars file that the root in `dir` reads in every environment.
    pub fn always_applies(&self, dir: &Path, var_file: &Path) -> bool {
        self.var_files.iter().any(|named| named == var_file) || var_file.parent() == Some(dir) && is_automatic(var_file)
    }

    /// Gives `None` if the settings leave it to be inferred.
    pub fn says_root(&self, dir: &Path) -> Option<bool> {
        self.roles.iter().rfind(|(pattern, _)| pattern.matches(dir)).map(|(_, is_root)| *is_root)
    }

    fn apply(&mut self, text: &str, dir: &Path, reader: &Reader) -> anyhow::Result<()> {
        let disk = &reader.snapshot.shared.disk;
        let locate = |path: &Path| {
            let path = normalize(&dir.join(path));
            disk.allow_named_by(&dir.join(SETTINGS_FILE), &path);
            path
        };
        let within_reach = |path: &Path| match locate(path) {
            located if disk.allows(&located) => Ok(located),
            _ => Err(Outside(path.to_owned())),
        };
        let read = |path: &Path| {
            reader.text(&within_reach(path)?).map_err(|_| anyhow::anyhow!("`{}` cannot be read", path.display()))
        };
        let patterns =
            |texts: Vec<String>| texts.iter().map(|text| Pattern::new(dir, text)).collect::<anyhow::Result<Vec<_>>>();
        let item = serde_json::from_value(hcl::from_str(text)?)
            .map_err(|error| anyhow::anyhow!("{}", error.to_string().replace("variant", "word")))?;
        match item {
            Item::Rules(levels) => {
                let is_known = |code: &str| rules::find(code).is_some() || self.knowledge.team_rule(code).is_some();
                let unknown = levels.keys().find(|code| !is_known(code)).cloned();
                self.style.chosen.extend(levels.iter().map(|(code, it)| (code.clone(), !matches!(it, Level::Off))));
                self.severities.extend(levels.into_iter().map(|(code, level)| (code, level.severity())));
                if let Some(code) = unknown {
                    anyhow::bail!("there is no rule `{code}`; `tfsight rules` lists them");
                }
            }
            Item::Exclude(texts) => self.excluded.extend(patterns(texts)?),
            Item::Roots(texts) => self.roles.extend(patterns(texts)?.into_iter().map(|pattern| (pattern, true))),
            Item::Libraries(texts) => self.roles.extend(patterns(texts)?.into_iter().map(|pattern| (pattern, false))),
            Item::VarFiles(paths) => {
                self.var_files.extend(paths.iter().map(|path| locate(path)));
                paths.iter().filter(|path| within_reach(path).is_ok()).try_for_each(|path| read(path).map(drop))?
            }
            Item::State(path) => self.state = Some(locate(&path)),
            Item::Schemas(paths) => {
                for path in paths {
                    self.schemas.extend(
                        reader
                            .schemas_in(&within_reach(&path)?)
                            .map_err(|error| anyhow::anyhow!("`{}`: {error:#}", path.display()))?,
                    );
                }
            }
            Item::Knowledge(paths) => {
                for path in paths {
                    self.knowledge
                        .add(file_id(&locate(&path)), &read(&path)?)
                        .map_err(|error| anyhow::anyhow!("`{}`: {error:#}", path.display()))?;
                }
            }
            Item::Style(options) => self.style.apply(options)?,
            Item::Dialect(dialect) => self.dialect = Some(dialect),
            Item::Workspace(name) => self.workspace = Some(name),
            Item::Environment(blocks) => {
                for (name, body) in blocks {
                    let declared = DeclaredEnvironment::new(&name, body, dir)?;
                    declared
                        .fixed_files()
                        .filter(|path| within_reach(path).is_ok())
                        .try_for_each(|path| read(path).map(drop))?;
                    self.environments.push(declared);
                }
            }
        }
        Ok(())
    }
}

fn names_inputs(item: &str) -> bool {
    ["var_files", "workspace", "state", "data", "environment"].iter().any(|name| item.trim_start().starts_with(name))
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
        self.depend_on(Dependency::File(file_id(path)));
        let disk = &self.snapshot.shared.disk;
        // A pipe that a stranger's folder names must not hold the server up.
        anyhow::ensure!(disk.metadata(path).is_file, "there is no such file");
        parse_json(&disk.read_printout(path)?)
    }

    pub fn settings(&self, dir: &Path) -> Arc<Settings> {
        self.memoized(&self.snapshot.shared.settings, file_id(dir), |reader| {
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
                let applied = match file.body.blocks_named("data").find(|block| block.span == item) {
                    Some(block) => given_data::parse(block).map(|given| settings.given_data.push(Arc::new(given))),
                    None => settings.apply(file.slice(item), dir, reader),
                };
                let Err(error) = applied else { continue };
                let message = format!("{error:#}");
                if names_inputs(file.slice(item)) {
                    settings.unread_inputs.push(SyntaxError { span: item, message: message.clone() });
                }
                settings.mistakes.push(SettingsMistake { span: item, message, is_outside: error.is::<Outside>() });
            }
            if file.text.lines().any(names_inputs) {
                settings.unread_inputs.extend(file.errors.first().cloned());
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
