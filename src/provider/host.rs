//! Runs a workspace's providers, which are asked for their schemas and to validate, and nothing else.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, LazyLock, Once};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::client::{Plugin, PluginError};
use super::{Program, cache, wire};
use crate::address::Mode;
use crate::schema::ProviderSchema;
use crate::value::{PathStep, Type, Value};

const START_PATIENCE: Duration = Duration::from_secs(10);
const SCHEMA_PATIENCE: Duration = Duration::from_secs(15);
const VALIDATION_PATIENCE: Duration = Duration::from_secs(10);
const IDLE_TIME: Duration = Duration::from_secs(30);
/// Each keystroke in a resource adds one.
const MAX_REMEMBERED_ANSWERS: usize = 50_000;

static HOSTS: LazyLock<Mutex<HashMap<Program, Arc<Host>>>> = LazyLock::new(Mutex::default);

/// An error that a provider's validation found.
#[derive(Clone, Debug)]
pub struct ProviderDiagnostic {
    pub summary: String,
    pub detail: String,
    pub path: Vec<PathStep>,
}

/// One program, started when it is needed.
pub struct Host {
    pub program: Program,
    running: Mutex<Option<(Plugin, Instant)>>,
    /// It is not started again once it has failed.
    failure: Mutex<Option<PluginError>>,
    schema: std::sync::OnceLock<Option<Arc<ProviderSchema>>>,
    answers: Mutex<HashMap<u64, Arc<[ProviderDiagnostic]>>>,
    hasher: RandomState,
}

/// Stops every provider that is not in the middle of a call.
pub fn stop_all() {
    stop_idle(Duration::ZERO);
}

fn stop_idle(idle_time: Duration) {
    let hosts: Vec<Arc<Host>> = HOSTS.lock().values().cloned().collect();
    for mut running in hosts.iter().filter_map(|host| host.running.try_lock()) {
        running.take_if(|(_, last_used)| last_used.elapsed() >= idle_time);
    }
}

impl Host {
    /// The caller has made sure that the program may be run.
    pub fn of(program: Program) -> Arc<Host> {
        let new = |program: &Program| {
            Arc::new(Host {
                program: program.clone(),
                running: Mutex::default(),
                failure: Mutex::default(),
                schema: Default::default(),
                answers: Mutex::default(),
                hasher: RandomState::new(),
            })
        };
        HOSTS.lock().entry(program).or_insert_with_key(new).clone()
    }

    pub fn failure(&self) -> Option<PluginError> {
        self.failure.lock().clone()
    }

    fn ask<T>(&self, patience: Duration, question: impl FnOnce(&Plugin) -> Result<T, PluginError>) -> Option<T> {
        static WATCH: Once = Once::new();
        WATCH.call_once(|| {
            std::thread::spawn(|| {
                loop {
                    std::thread::sleep(IDLE_TIME / 6);
                    stop_idle(IDLE_TIME);
                }
            });
        });
        let mut running = self.running.lock();
        if self.failure().is_some() {
            return None;
        }
        let plugin = running
            .take()
            .map_or_else(|| Plugin::start(&self.program.path, &[], START_PATIENCE), |(plugin, _)| Ok(plugin));
        let answer = plugin.and_then(|mut plugin| {
            plugin.patience = patience;
            let answer = question(&plugin)?;
            *running = Some((plugin, Instant::now()));
            Ok(answer)
        });
        answer.map_err(|failure| *self.failure.lock() = Some(failure)).ok()
    }

    pub fn cached_schema(&self) -> Option<Arc<ProviderSchema>> {
        if let Some(known) = self.schema.get() {
            return known.clone();
        }
        let loaded = self.load_schema()?;
        self.schema.get_or_init(|| Some(loaded)).clone()
    }

    fn load_schema(&self) -> Option<Arc<ProviderSchema>> {
        Some(Arc::new(cache::load(&self.program)?.with_bundled_facts()))
    }

    /// Gives the schema from the disk cache if it is there, and otherwise asks the provider.
    pub fn schema(&self) -> Option<Arc<ProviderSchema>> {
        let fetch = || {
            let mut parts = self.ask(SCHEMA_PATIENCE, Plugin::schemas)?;
            parts.source = self.program.source.clone();
            parts.version = Some(self.program.version.clone());
            Some(Arc::new(cache::store(&self.program, parts).with_bundled_facts()))
        };
        self.schema.get_or_init(|| self.load_schema().or_else(fetch)).clone()
    }

    /// The provider is asked only about a configuration that it has not seen, and sees nothing sensitive.
    pub fn validate(&self, mode: Mode, type_name: &str, config: &Value, ty: &Type) -> Arc<[ProviderDiagnostic]> {
        let config = wire::from_value(&config.without_secrets(), ty);
        let key = self.hasher.hash_one((mode, type_name, wire::encode(&config).msgpack));
        if let Some(known) = self.answers.lock().get(&key) {
            return known.clone();
        }
        let diagnostics = self.ask(VALIDATION_PATIENCE, |plugin| plugin.validate(mode, type_name, &config));
        let errors = diagnostics.into_iter().flatten().filter(|diagnostic| diagnostic.is_error()).map(|error| {
            let step = |step: super::messages::Step| match step.name.or(step.key) {
                Some(name) => Some(PathStep::Key(name.into())),
                None => Some(PathStep::Index(step.index?.try_into().ok()?)),
            };
            let given: Vec<_> = error.path.into_iter().flat_map(|path| path.steps).map_while(step).collect();
            let path = path_named_in(&error.summary, &given).unwrap_or(given);
            ProviderDiagnostic { summary: error.summary, detail: error.detail, path }
        });
        let diagnostics: Arc<[ProviderDiagnostic]> = errors.collect();
        let mut answers = self.answers.lock();
        if answers.len() >= MAX_REMEMBERED_ANSWERS {
            answers.clear();
        }
        answers.insert(key, diagnostics.clone());
        diagnostics
    }
}

/// Deep in a resource, the old SDK's paths share memory and so may lead to a neighbour. Its
/// messages have the right one, as in `spec.0.port.1.protocol`.
fn path_named_in(summary: &str, given: &[PathStep]) -> Option<Vec<PathStep>> {
    let mut words = summary.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
    let step = |part: &str| part.parse().map_or_else(|_| PathStep::Key(part.into()), PathStep::Index);
    words.find_map(|word| {
        let path: Vec<PathStep> = word.trim_end_matches('.').split('.').map(step).collect();
        (path.first() == given.first() && matches!(path.get(1), Some(PathStep::Index(_)))).then_some(path)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::path_text;

    #[test]
    fn a_path_in_the_message_wins() {
        let given = [PathStep::Key("spec".into()), PathStep::Index(0), PathStep::Key("zone".into())];
        let named = path_named_in("expected spec.0.port.1.protocol to be one of [TCP], got 1.2", &given);
        assert_eq!(path_text(&named.unwrap()), "spec[0].port[1].protocol");
        assert_eq!(path_named_in("10.0.0.1 is no name", &given), None);
    }
}
