//! A module's status as JSON, and as text. The text is made from the JSON, so the two say the same.
//!
//! The `source` of a call is left out, as it may hold credentials.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::Environment;
use super::status::{CallOutcome, CallStatus, ProviderStatus, SchemaOrigin, Status, Trust};
use crate::analysis::Unresolved;
use crate::config::{Dialect, ModuleOrigin};
use crate::paths::{slashed, way_to};
use crate::plan::render::printable;
use crate::schema::VersionFit;

impl Status {
    /// Paths are relative to the module's folder.
    pub fn to_json(&self) -> Json {
        let setup = &self.setup;
        let paths = |paths: &[PathBuf]| -> Json { paths.iter().map(|path| self.relative(path)).collect() };
        let named = &setup.environments.named;
        let mut files: Vec<PathBuf> = named.iter().flat_map(|environment| environment.var_files.clone()).collect();
        files.sort();
        files.dedup();
        let describe = |environment: &Environment| json!({ "name": environment.name, "var_files": paths(&environment.var_files), "workspace": environment.workspace });
        json!({
            "dir": setup.dir.to_string_lossy(),
            "role": if setup.is_root() { "root" } else { "library" },
            "reason": setup.role.reason(),
            "dialect": setup.dialect.map(|dialect| if dialect == Dialect::OpenTofu { "opentofu" } else { "terraform" }),
            "broken_files": paths(&self.broken_files),
            "callers": paths(&self.callers),
            "settings_files": paths(&self.settings_files),
            "var_files": paths(&self.var_files),
            "environments": paths(&files),
            "named_environments": named.iter().map(describe).collect::<Json>(),
            "generated_files": self.generated_files,
            "providers": self.providers.iter().map(provider_json).collect::<Json>(),
            "modules": self.calls.iter().map(|call| self.call_json(call)).collect::<Json>(),
            "trusted": !matches!(self.trust, Trust::Untrusted),
        })
    }

    pub fn to_text(&self) -> String {
        let json = self.to_json();
        let word = |json: &Json| json.as_str().unwrap_or_default().to_owned();
        let items = |key: &str| json[key].as_array().into_iter().flatten();
        let words = |key: &str| items(key).map(word).collect::<Vec<_>>();
        let described = |key: &str| {
            items(key).map(|item| format!("{}: {}", word(&item["address"]), word(&item["reason"]))).collect::<Vec<_>>()
        };
        let environment = |item: &Json| {
            let files = item["var_files"].as_array().into_iter().flatten().map(word);
            let workspace = item["workspace"].as_str().map(|name| format!("workspace {name}"));
            format!("{}: {}", word(&item["name"]), files.chain(workspace).collect::<Vec<_>>().join(", "))
        };
        let dialect = json["dialect"].as_str().unwrap_or("not known, so what either of the two takes is accepted");
        let sections = [
            ("Files with syntax errors, which may hide some of what follows", words("broken_files")),
            ("Dialect", vec![dialect.to_owned()]),
            ("Called by", words("callers")),
            ("Settings", words("settings_files")),
            ("Inputs that always apply", words("var_files")),
            ("Environments, besides the default", items("named_environments").map(environment).collect()),
            (
                "Files that Terragrunt generates",
                items("generated_files").map(|path| path.as_str().unwrap_or("(not known)").to_owned()).collect(),
            ),
            ("Providers", described("providers")),
            ("Modules", described("modules")),
            ("Trust", vec![self.trust_in_words()]),
        ];
        let mut text =
            format!("{} is a {}, because {}.\n", word(&json["dir"]), word(&json["role"]), word(&json["reason"]));
        for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
            text += &format!("\n{title}\n");
            text.extend(lines.iter().map(|line| format!("  {}\n", printable(line))));
        }
        text
    }

    fn relative(&self, path: &Path) -> String {
        slashed(&way_to(path, &self.setup.dir))
    }

    fn call_json(&self, call: &CallStatus) -> Json {
        let (origin, dir, reason) = match &call.outcome {
            CallOutcome::Found(origin, dir) => {
                let origin = match origin {
                    ModuleOrigin::Local => "local",
                    ModuleOrigin::Installed => "installed",
                    ModuleOrigin::Fetched => "fetched",
                };
                let dir = self.relative(dir);
                (Some(origin), Some(dir.clone()), format!("{origin}, in {dir}"))
            }
            CallOutcome::Unresolved(Unresolved::NoSuchFolder) => {
                (None, None, "there is no module at its source".to_owned())
            }
            CallOutcome::Unresolved(why) => (None, None, why.with_remedy().to_owned()),
            CallOutcome::NotConstant => {
                (None, None, "its source is not a constant, so it depends on the inputs".to_owned())
            }
        };
        json!({ "address": call.address.to_string(), "origin": origin, "dir": dir, "reason": reason })
    }

    fn trust_in_words(&self) -> String {
        match &self.trust {
            Trust::Listed(folder) => format!("trusted, as {} is on the trust list", folder.display()),
            Trust::ByEditor => "trusted by the editor's settings".to_owned(),
            Trust::Untrusted => "not trusted, so no installed provider is run; `tfsight trust` changes that".to_owned(),
        }
    }
}

fn provider_json(provider: &ProviderStatus) -> Json {
    let schema = provider.schema.as_ref().map(|(origin, selected)| {
        let version = selected.schema.version.as_ref().map(ToString::to_string);
        json!({ "origin": origin_word(*origin), "version": version, "exact": selected.fit == VersionFit::Exact })
    });
    json!({
        "address": provider.address.as_str(),
        "locked": provider.locked.as_ref().map(ToString::to_string),
        "constraints": provider.constraints,
        "schema": schema,
        "reason": schema_in_words(provider),
    })
}

fn origin_word(origin: SchemaOrigin) -> &'static str {
    match origin {
        SchemaOrigin::Bundled => "bundled",
        SchemaOrigin::Installed => "installed",
        SchemaOrigin::Fetched => "fetched",
        SchemaOrigin::Given => "given",
    }
}

fn schema_in_words(provider: &ProviderStatus) -> String {
    let Some((origin, selected)) = &provider.schema else {
        return "no schema, so its arguments are not checked; `tfsight fetch` and `tfsight trust`, or `--schema`, \
                give one"
            .into();
    };
    let version = selected.schema.version.as_ref().map(|version| format!(" of {version}")).unwrap_or_default();
    let unknown_names =
        if selected.may_lack_names { ", but a name that no recorded release has is a hint" } else { "" };
    let fit = match (selected.fit, &selected.in_use) {
        (VersionFit::Exact, _) => "it is the one in use, so what it refuses is an error".to_owned(),
        (VersionFit::Allowed, None) => {
            format!("no lock file says which version is in use, so what it refuses is a warning{unknown_names}")
        }
        (VersionFit::Allowed, Some(in_use)) => {
            format!(
                "{in_use} is in use and lies between two recorded releases, so what both refuse is a warning{unknown_names}"
            )
        }
        (VersionFit::Near | VersionFit::Mismatched, Some(in_use)) => {
            format!(
                "{in_use} is in use and is not recorded, so a typo or a wrong type is a warning, and the rest a hint"
            )
        }
        (VersionFit::Near | VersionFit::Mismatched, None) => format!(
            "it is not the release that \"{}\" selects, so a typo or a wrong type is a warning, and the rest a hint",
            provider.constraints.join(", ")
        ),
        (VersionFit::Borrowed, _) => {
            format!("it is that of {}, so a name that it lacks is not reported", selected.schema.source)
        }
    };
    format!("the {} schema{version}; {fit}", origin_word(*origin))
}
