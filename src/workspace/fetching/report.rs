//! What a fetch tells the user, while it runs and at its end.

use crate::fetch::{Need, PackageKind};
use crate::plan::render::printable;

pub enum FetchEvent<'a> {
    /// This many more downloads are to come.
    Planned(usize),
    /// The download of the package with this name has begun.
    Started(&'a str),
    /// Each download ends in one of the following.
    Fetched(String),
    AlreadyThere,
    Failed(String),
    /// Documentation could not be had. Nothing that is checked or previewed rests on it.
    Undocumented(String),
}

#[derive(Default)]
pub struct FetchReport {
    fetched: usize,
    pub failed: Vec<String>,
    pub undocumented: Vec<String>,
    /// A provider is in the cache, but only a trusted folder may run it to get its schema.
    pub(super) needs_trust: bool,
}

impl FetchEvent<'_> {
    pub(super) fn of(need: &Need, users: &[String], outcome: anyhow::Result<Option<String>>) -> FetchEvent<'static> {
        let kind = need.package.kind;
        let named = |release: &str| printable(format!("{kind} {} {release}", need.package.name).trim_end());
        match outcome {
            Ok(Some(label)) => FetchEvent::Fetched(named(&label)),
            Ok(None) => FetchEvent::AlreadyThere,
            Err(cause) => {
                let others = if users.len() > 1 { format!(" and {} more", users.len() - 1) } else { String::new() };
                let text = format!("cannot fetch {} for {}{others}: {cause}", named(need.selector.as_str()), users[0]);
                match kind {
                    PackageKind::Documentation => FetchEvent::Undocumented(printable(&text)),
                    _ => FetchEvent::Failed(printable(&text)),
                }
            }
        }
    }
}

impl FetchReport {
    pub(super) fn count(&mut self, event: &FetchEvent) {
        match event {
            FetchEvent::Fetched(_) => self.fetched += 1,
            FetchEvent::Failed(text) => self.failed.push(text.clone()),
            FetchEvent::Undocumented(text) => self.undocumented.push(text.clone()),
            FetchEvent::Planned(_) | FetchEvent::Started(_) | FetchEvent::AlreadyThere => {}
        }
    }

    pub fn summary(&self) -> String {
        let mut text = match (self.fetched, self.failed.len()) {
            (0, 0) => "Nothing new to fetch.".to_owned(),
            (fetched, 0) => format!("Fetched {fetched}."),
            (fetched, failed) => format!("Fetched {fetched}; {failed} failed."),
        };
        if self.needs_trust {
            text += " A provider gives its schema only in a trusted folder; `tfsight trust` makes this one so.";
        }
        text
    }
}
