//! The `style` block of `tfsight.hcl`.

use std::collections::BTreeMap;

use anyhow::{Context as _, ensure};
use regex::Regex;
use serde::Deserialize;

use crate::diagnostic::Code;

const SNAKE_CASE: &str = "^[a-z][a-z0-9]*(_[a-z0-9]+)*$";
const MIXED_SNAKE_CASE: &str = "^[a-zA-Z][a-zA-Z0-9]*(_[a-zA-Z0-9]+)*$";
const NAMED_KINDS: [&str; 8] = ["default", "check", "data", "locals", "module", "output", "resource", "variable"];

/// Each has the rules of those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    #[default]
    None,
    Recommended,
    All,
}

/// The block as it is written. What it leaves out stays as a farther file has it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StyleOptions {
    preset: Option<Preset>,
    #[serde(default)]
    naming: BTreeMap<String, String>,
    branches: Option<Vec<String>>,
    semver_refs: Option<bool>,
    exact_module_versions: Option<bool>,
    provider_sources: Option<bool>,
    provider_versions: Option<bool>,
}

#[derive(Clone, Default)]
pub struct Style {
    preset: Preset,
    /// The rules that `rules` turns on or off by name.
    pub chosen: BTreeMap<String, bool>,
    naming: BTreeMap<String, NameFormat>,
    pub(super) branches: Vec<String>,
    pub(super) needs_semver_refs: bool,
    pub(super) needs_exact_module_versions: bool,
    pub(super) may_omit_provider_sources: bool,
    pub(super) may_omit_provider_versions: bool,
}

#[derive(Clone)]
pub(super) struct NameFormat {
    /// The format's name, or else the regular expression.
    pub text: String,
    pub pattern: Regex,
}

impl NameFormat {
    fn new(text: &str) -> Result<NameFormat, regex::Error> {
        let pattern = match text {
            "snake_case" => SNAKE_CASE,
            "mixed_snake_case" => MIXED_SNAKE_CASE,
            "none" => "",
            custom => custom,
        };
        Ok(NameFormat { text: text.to_owned(), pattern: Regex::new(pattern)? })
    }
}

impl Style {
    pub fn apply(&mut self, options: StyleOptions) -> anyhow::Result<()> {
        self.preset = match (options.preset, self.preset) {
            (None, Preset::None) => Preset::Recommended,
            (given, inherited) => given.unwrap_or(inherited),
        };
        self.branches.extend(options.branches.into_iter().flatten());
        self.needs_semver_refs = options.semver_refs.unwrap_or(self.needs_semver_refs);
        self.needs_exact_module_versions = options.exact_module_versions.unwrap_or(self.needs_exact_module_versions);
        self.may_omit_provider_sources = options.provider_sources.map_or(self.may_omit_provider_sources, |it| !it);
        self.may_omit_provider_versions = options.provider_versions.map_or(self.may_omit_provider_versions, |it| !it);
        for (kind, text) in options.naming {
            ensure!(
                NAMED_KINDS.contains(&kind.as_str()),
                "`naming` has no `{kind}`, only `{}`",
                NAMED_KINDS.join("`, `")
            );
            let format = NameFormat::new(&text).ok().with_context(|| format!("`{text}` is no regular expression"))?;
            self.naming.insert(kind, format);
        }
        Ok(())
    }

    /// `preset` is the first that has the rule.
    pub fn is_on(&self, code: Code, preset: Preset) -> bool {
        self.chosen.get(code.name).copied().unwrap_or(self.preset >= preset)
    }

    pub(super) fn name_format(&self, kind: &str) -> &NameFormat {
        static USUAL: std::sync::LazyLock<NameFormat> =
            std::sync::LazyLock::new(|| NameFormat::new("snake_case").expect("the pattern is valid"));
        self.naming.get(kind).or(self.naming.get("default")).unwrap_or(&USUAL)
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::fixture::Fixture;

    fn codes(settings: &str) -> Vec<&'static str> {
        let text =
            format!("// A comment.\nvariable \"a\" {{}}\noutput \"a\" {{ value = var.a }}\n#- tfsight.hcl\n{settings}");
        let mut codes: Vec<_> = Fixture::new(&text).diagnostics().iter().map(|found| found.code.name).collect();
        codes.sort();
        codes.dedup();
        codes
    }

    #[test]
    fn the_rules_are_off_until_a_preset_or_a_name_turns_them_on() {
        assert_eq!(codes("rules {}"), [""; 0]);
        assert_eq!(codes("style {}"), ["missing-required-version", "untyped-variable"]);
        assert_eq!(codes("style {}\nrules { untyped-variable = \"off\" }"), ["missing-required-version"]);
        assert_eq!(codes("rules { comment-syntax = \"hint\" }"), ["comment-syntax"]);
        assert!(codes("style { preset = \"all\" }").contains(&"undocumented"));
        assert_eq!(codes("style { preste = \"all\" }"), ["invalid-settings"]);
    }
}
