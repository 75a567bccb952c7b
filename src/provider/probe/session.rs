//! A configured provider that is started again whenever a question crashes it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Mutex, RwLock};

use super::stage::ProbeSettings;
use crate::provider::client::{Plugin, PluginError};
use crate::provider::messages::{self, Diagnostic};
use crate::provider::wire::{self, Wire};

const START_PATIENCE: Duration = Duration::from_secs(120);
const CALL_PATIENCE: Duration = Duration::from_secs(8);

pub struct Session {
    program: PathBuf,
    stage: ProbeSettings,
    settings: Wire,
    running: Mutex<Option<Arc<Plugin>>>,
    /// Held for writing by a question that is asked alone, to see whether it is what crashes.
    floor: RwLock<()>,
}

pub fn start(program: &Path, stage: &ProbeSettings) -> Result<Plugin, PluginError> {
    Plugin::start(program, &stage.environment(), START_PATIENCE)
}

impl Session {
    pub fn open(program: &Path, stage: &ProbeSettings, settings: Wire) -> Result<Session, PluginError> {
        let session = Session {
            program: program.to_owned(),
            stage: stage.clone(),
            settings,
            running: Mutex::new(None),
            floor: RwLock::new(()),
        };
        session.plugin()?;
        Ok(session)
    }

    fn plugin(&self) -> Result<Arc<Plugin>, PluginError> {
        let mut running = self.running.lock();
        if let Some(plugin) = &*running {
            return Ok(plugin.clone());
        }
        let mut plugin = start(&self.program, &self.stage)?;
        let request =
            messages::Configure { terraform_version: "1.15.0".to_owned(), config: Some(wire::encode(&self.settings)) };
        let answer: messages::Diagnostics = plugin.call(["Configure", "ConfigureProvider"], request)?;
        if let Some(error) = answer.diagnostics.iter().find(|d| Diagnostic::is_error(d)) {
            return Err(PluginError::Start(error.text()));
        }
        plugin.patience = CALL_PATIENCE;
        Ok(running.insert(Arc::new(plugin)).clone())
    }

    pub fn ask<T>(&self, question: impl Fn(&Plugin) -> Result<T, PluginError>) -> Result<T, PluginError> {
        let shared = self.floor.read();
        let answer = self.ask_once(&question);
        drop(shared);
        if !matches!(answer, Err(PluginError::Crashed)) {
            return answer;
        }
        let _alone = self.floor.write();
        self.ask_once(&question)
    }

    fn ask_once<T>(&self, question: &impl Fn(&Plugin) -> Result<T, PluginError>) -> Result<T, PluginError> {
        let plugin = self.plugin()?;
        let answer = question(&plugin);
        if matches!(answer, Err(PluginError::Crashed)) {
            self.running.lock().take_if(|running| Arc::ptr_eq(running, &plugin));
        }
        answer
    }
}
