//! A team's own rules: the `rule` blocks of its knowledge files, which give checks a code, a severity and a page.

use std::sync::LazyLock;

use anyhow::{Context as _, ensure};
use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use crate::eval::constant;
use crate::syntax::Block;

const SEVERITIES: [&str; 4] = ["error", "warning", "info", "hint"];

#[derive(Clone, Debug, PartialEq)]
pub struct TeamRule {
    pub code: &'static str,
    /// One of `error`, `warning`, `info` and `hint`.
    pub severity: &'static str,
    pub summary: String,
    /// Markdown.
    pub page: String,
}

impl TeamRule {
    pub(super) fn parse(block: &Block) -> anyhow::Result<TeamRule> {
        let [code] = &block.labels[..] else { anyhow::bail!("expected `rule \"CODE\"`") };
        let is_in_code = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_');
        ensure!(
            code.text.starts_with(char::is_alphabetic) && code.text.chars().all(is_in_code),
            "a code starts with a letter, and has only letters, digits, `-` and `_`"
        );
        let text = |name: &str| {
            let Some(attribute) = block.body.attribute(name) else { return Ok(None) };
            let value = constant(&attribute.value).0;
            value
                .as_str()
                .map(|text| Some(text.trim().to_owned()))
                .with_context(|| format!("`{name}` must be a string"))
        };
        let severity = text("severity")?.unwrap_or("warning".into());
        let severity = SEVERITIES.into_iter().find(|known| *known == severity);
        Ok(TeamRule {
            code: interned(&code.text),
            severity: severity.with_context(|| format!("`severity` is one of `{}`", SEVERITIES.join("`, `")))?,
            summary: text("summary")?.unwrap_or_default(),
            page: text("page")?.unwrap_or_default(),
        })
    }
}

/// A diagnostic's code lives as long as the program, so each distinct one is kept once.
fn interned(code: &str) -> &'static str {
    static CODES: LazyLock<Mutex<FxHashSet<&'static str>>> = LazyLock::new(Mutex::default);
    let mut codes = CODES.lock();
    let kept = codes.get(code).copied().unwrap_or_else(|| String::leak(code.to_owned()));
    codes.insert(kept);
    kept
}
