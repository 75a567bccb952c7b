//! Diagnostics for programs to read.

use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};
use tower_lsp::lsp_types::Url;

use super::Places;
use super::baseline::Identity;
use crate::diagnostic::{Diagnostic, Fix, FixKind, Related, Severity};
use crate::rules::{RulePage, pages};
use crate::syntax::Span;
use crate::workspace::Snapshot;

pub fn json(diagnostics: &[Diagnostic], places: &Places) -> Json {
    let range = |span: Span| {
        let [start, end] = places.ends(span).map(|(line, column)| json!({ "line": line, "column": column }));
        json!({ "start": start, "end": end })
    };
    let file = |span: Span| places.file(span.file).name.clone();
    let related =
        |other: &Related| json!({ "file": file(other.span), "range": range(other.span), "message": other.message });
    let fix = |fix: &Fix| json!({ "title": fix.title, "safe": fix.kind == FixKind::Safe });
    let describe = |found: &Diagnostic| {
        json!({
            "code": found.code.name,
            "severity": found.severity.name(),
            "message": found.full_message(),
            "file": file(found.span),
            "range": range(found.span),
            "related": found.related.iter().map(related).collect::<Json>(),
            "environments": found.environments,
            "fixes": found.fixes.iter().map(fix).collect::<Json>(),
        })
    };
    json!({ "diagnostics": diagnostics.iter().map(describe).collect::<Json>() })
}

fn relative_uri(name: &str) -> String {
    let escaped = |segment: &str| match Url::parse("file:///") {
        Ok(mut url) if segment != ".." => {
            _ = url.path_segments_mut().map(|mut segments| _ = segments.push(segment));
            url.path().trim_start_matches('/').replace(':', "%3A")
        }
        _ => segment.to_owned(),
    };
    name.split('/').map(escaped).collect::<Vec<_>>().join("/")
}

/// The summary and the first paragraph, as GitHub takes 1,024 characters at most.
fn full_description(rule: &RulePage) -> String {
    let first = rule.text.split("\n\n").next().unwrap_or_default();
    format!("{}. {}", rule.summary, first.replace('\n', " ")).trim_end().to_owned()
}

fn sarif_level(severity: Severity) -> &'static str {
    if severity <= Severity::Warning { severity.name() } else { "note" }
}

pub fn sarif(diagnostics: &[Diagnostic], places: &Places, snapshot: &Snapshot) -> Json {
    let location = |span: Span| {
        let [(start_line, start_column), (end_line, end_column)] = places.ends(span);
        json!({
            "artifactLocation": { "uri": relative_uri(&places.file(span.file).name) },
            "region": {
                "startLine": start_line, "startColumn": start_column,
                "endLine": end_line, "endColumn": end_column,
            },
        })
    };
    let related = |(id, other): (usize, &Related)| {
        let message = json!({ "text": other.message });
        json!({ "id": id, "physicalLocation": location(other.span), "message": message })
    };
    let result = |found: &Diagnostic| {
        let related = found.related.iter().enumerate().map(related);
        json!({
            "ruleId": found.code.name,
            "level": sarif_level(found.severity),
            "message": { "text": found.full_message() },
            "locations": [{ "physicalLocation": location(found.span) }],
            "relatedLocations": related.collect::<Json>(),
        })
    };
    let describe = |rule: &RulePage| {
        let help = json!({ "text": rule.text, "markdown": rule.text });
        json!({
            "id": rule.code.name,
                "defaultConfiguration": { "level": sarif_level(rule.code.highest_severity) },
            "shortDescription": { "text": rule.summary },
            "fullDescription": { "text": full_description(rule) },
            "help": help,
        })
    };
    let settings: Vec<_> = snapshot.graph().modules().map(|dir| snapshot.settings(dir)).collect();
    let rules: Json = pages(settings.iter().map(|settings| &settings.knowledge)).iter().map(describe).collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "tfsight", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "results": diagnostics.iter().map(result).collect::<Json>(),
        }],
    })
}

/// Workflow commands, which GitHub Actions shows on the lines of a pull request.
pub fn github(diagnostics: &[Diagnostic], places: &Places) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let command = |found: &Diagnostic| {
        let level = if found.severity <= Severity::Warning { found.severity.name() } else { "notice" };
        let file = data(&places.file(found.span.file).name).replace(':', "%3A").replace(',', "%2C");
        let [(line, column), (end_line, end_column)] = places.ends(found.span);
        let columns = if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
        format!(
            "::{level} file={file},line={line},endLine={end_line}{columns},title={}::{}\n",
            found.code,
            data(&found.full_message())
        )
    };
    diagnostics.iter().map(command).collect()
}

/// GitLab's code quality report. It tells new findings from old ones by their fingerprints, so those hold no line
/// number, and it drops a finding whose fingerprint another has.
pub fn gitlab(diagnostics: &[Diagnostic], places: &Places, snapshot: &Snapshot) -> Json {
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    let describe = |found: &Diagnostic| {
        let path = places.file(found.span.file).name.clone();
        let Identity { code, message, context, .. } = Identity::of(found, snapshot);
        let name = format!("{path}\n{code}\n{context}\n{message}");
        let count = seen.entry(name.clone()).or_default();
        *count += 1;
        let severity = match found.severity {
            Severity::Error => "critical",
            Severity::Warning => "major",
            Severity::Info => "minor",
            Severity::Hint => "info",
        };
        let [(begin, _), (end, _)] = places.ends(found.span);
        json!({
            "description": found.full_message(),
            "check_name": code,
            "fingerprint": hex::encode(Sha256::digest(format!("{name}\n{count}"))),
            "severity": severity,
            "location": { "path": path, "lines": { "begin": begin, "end": end } },
        })
    };
    diagnostics.iter().map(describe).collect()
}
