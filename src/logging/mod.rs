//! The log, which goes to standard error. Write to it with the macros of `tracing`.
//!
//! It may name files, addresses, counts and times. It never holds a value or any text of a user's file.
//!
//! Start with [`start`].

use std::panic::PanicHookInfo;
use std::sync::OnceLock;

use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Registry, reload};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    Off,
    Error,
    #[default]
    Warn,
    Info,
    Debug,
    Trace,
}

struct Log {
    filter: reload::Handle<Targets, Registry>,
    /// The level that the command line asked for.
    initial: LogLevel,
}

static LOG: OnceLock<Log> = OnceLock::new();

/// Lets only tfsight's own events through, as libraries log whole messages, with the user's text in them.
fn filter(level: LogLevel) -> Targets {
    let level = match level {
        LogLevel::Off => LevelFilter::OFF,
        LogLevel::Error => LevelFilter::ERROR,
        LogLevel::Warn => LevelFilter::WARN,
        LogLevel::Info => LevelFilter::INFO,
        LogLevel::Debug => LevelFilter::DEBUG,
        LogLevel::Trace => LevelFilter::TRACE,
    };
    Targets::new().with_target(env!("CARGO_CRATE_NAME"), level)
}

pub fn start(level: LogLevel) {
    let (layer, handle) = reload::Layer::new(filter(level));
    let output = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_target(false);
    if tracing_subscriber::registry().with(layer).with(output).try_init().is_ok() {
        LOG.get_or_init(|| Log { filter: handle, initial: level });
        std::panic::set_hook(Box::new(log_panic));
    }
}

/// With `None`, goes back to the level that the log was started with.
pub fn set_level(level: Option<LogLevel>) {
    if let Some(log) = LOG.get() {
        _ = log.filter.reload(filter(level.unwrap_or(log.initial)));
    }
}

fn log_panic(panic: &PanicHookInfo) {
    // A message that was put together at run time may quote a value, so only a fixed one is shown.
    let message = panic.payload().downcast_ref::<&'static str>().unwrap_or(&"its message may hold a value");
    let place = panic.location().map(ToString::to_string).unwrap_or_default();
    tracing::error!("tfsight {} panicked at {place}: {message}", env!("CARGO_PKG_VERSION"));
}
