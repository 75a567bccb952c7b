//! What a rule consists of, and the list of all rules.

use std::sync::LazyLock;

use super::Check;
use crate::diagnostic::{Code, Diagnostic};

pub struct Rule {
    pub code: Code,
    /// One line, which names what the rule finds.
    pub summary: &'static str,
    /// Markdown that says why it matters and what the fixes do.
    pub page: &'static str,
    /// Only a rule that is not about the configuration may go without one.
    pub example: Option<Example>,
    pub checks: &'static [Check],
}

/// A test runs both texts. In each, a line `#- PATH` starts a file, and the first is `main.tf` otherwise.
pub struct Example {
    /// The rule reports this.
    pub wrong: &'static str,
    /// What to write instead. It has only the files that change.
    pub right: &'static str,
}

/// All rules, in the order of their codes.
pub static RULES: LazyLock<Vec<&Rule>> = LazyLock::new(|| {
    let mut rules: Vec<&Rule> = super::FAMILIES.concat();
    rules.sort_by_key(|rule| rule.code);
    rules
});

pub fn find(code: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.code.name == code)
}

impl Rule {
    /// The page with its example, in Markdown.
    pub fn full_page(&self) -> String {
        let severity = self.code.highest_severity.name();
        let mut text = format!("{}\n\n", self.page);
        if let [Check::Style(preset, _)] = self.checks {
            let preset = format!("{preset:?}").to_lowercase();
            text += &format!("It is a rule of [style](checking.md#style), which the preset `{preset}` turns on. ");
        }
        text += &format!("Its highest severity is `{severity}`.");
        if let Some(example) = &self.example {
            let wrong = unindent(example.wrong);
            let right = unindent(example.right);
            text += &format!(" It reports this:\n\n```hcl\n{wrong}```\n\nWrite this instead:\n\n```hcl\n{right}```");
        }
        text
    }

    pub(super) fn with_code(&self, diagnostic: Diagnostic) -> Diagnostic {
        // A check of a knowledge file may have given it a team's own code.
        if diagnostic.code != Code::UNSET {
            return diagnostic;
        }
        debug_assert!(diagnostic.severity >= self.code.highest_severity, "{} is graver than it says", self.code);
        Diagnostic { code: self.code, ..diagnostic }
    }
}

/// The lines of a string literal without the indentation that they share, each with its line end.
pub(super) fn unindent(text: &str) -> String {
    let lines = || text.trim_end().lines().skip_while(|line| line.is_empty());
    let indents = lines().filter(|line| !line.trim().is_empty()).map(|line| line.len() - line.trim_start().len());
    let margin = indents.min().unwrap_or(0);
    lines().flat_map(|line| [line.get(margin..).unwrap_or(""), "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn manual() -> String {
        let rows: String =
            RULES.iter().map(|rule| format!("| [`{0}`](#{0}) | {1} |\n", rule.code, rule.summary)).collect();
        let pages: String = RULES
            .iter()
            .map(|rule| format!("\n## {}\n\n{}.\n\n{}\n", rule.code, rule.summary, rule.full_page()))
            .collect();
        format!(
            "# Rules\n\n<!-- Generated from src/rules by `UPDATE=1 cargo test --lib manual`. -->\n\n\
             `tfsight rules CODE` prints one of these pages. [Checking](checking.md) explains severities, \
             fixes and ignore comments.\n\n| Code | Finds |\n|---|---|\n{rows}{pages}"
        )
    }

    #[test]
    fn the_manual_has_every_rules_page() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
        if std::env::var_os("UPDATE").is_some() {
            std::fs::write(path, manual()).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap().replace("\r\n", "\n") == manual(),
            "run `UPDATE=1 cargo test --lib manual`"
        );
    }
}
