//! Chooses a provider's schema, and says how far it can be trusted.

use std::sync::Arc;

use semver::Version;

use super::bundle::{self, Bundled};
use super::history::{Choice, Release, Versions};
use super::{Constraint, ProviderSchema, bundled};
use crate::address::ProviderAddress;

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    /// The schemas from `--schema` and `tfsight.hcl`. The last one for a source wins.
    pub given: Vec<Arc<ProviderSchema>>,
    /// The schemas of the providers that the root has installed.
    pub installed: Vec<Arc<ProviderSchema>>,
}

/// How well a schema's version matches the one in use. The best comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum VersionFit {
    /// The very version in use: a finding is an error.
    Exact,
    /// This version may be the one in use, or that one lies between this and another recorded one: a warning.
    Allowed,
    /// The version in use is not recorded, but of the same major version: a warning for a wrong type or a typo.
    Near,
    /// Another major version is in use, or it is not known which: likewise, but what rests on its values is a hint.
    Mismatched,
    /// The schema of the provider that this one is a variant of. It lacks what only the variant has.
    Borrowed,
}

#[derive(Clone, Debug)]
pub struct SelectedSchema {
    pub schema: Arc<ProviderSchema>,
    pub fit: VersionFit,
    /// The same for the schema's facts, which always come from the bundle.
    pub facts_fit: VersionFit,
    /// The version in use may have names that no recorded release has.
    pub may_lack_names: bool,
    /// The version that is locked or pinned.
    pub in_use: Option<Version>,
}

impl SelectedSchema {
    /// The major version that is in use, or else most likely is.
    pub fn major(&self) -> Option<u64> {
        self.in_use.as_ref().or(self.schema.version.as_ref()).map(|version| version.major)
    }

    /// The release that removes a member, if that is of the major version after the schema's.
    pub fn next_major_removes(&self, versions: &Versions) -> Option<&'static Release> {
        let next_major = self.schema.version.as_ref()?.major.checked_add(1)?;
        versions.removed_in.filter(|release| release.version.major == next_major)
    }
}

impl Catalog {
    /// `constraints` are those of every module of the configuration.
    pub fn select(
        &self,
        source: &ProviderAddress,
        locked: Option<&Version>,
        constraints: &[&str],
    ) -> Option<SelectedSchema> {
        let constraint = Constraint::all_of(constraints);
        let pinned = constraint.as_ref().and_then(|all| all.pinned().filter(|version| all.allows(version)));
        let wanted = Wanted { in_use: locked.or(pinned), constraint: constraint.as_ref() };
        let of_source = |schema: &&Arc<ProviderSchema>| schema.source == *source;
        if let Some(given) = self.given.iter().rfind(of_source) {
            return Some(wanted.with_own_schema(given.clone(), VersionFit::Exact));
        }
        if *source == ProviderAddress::BUILTIN {
            return Some(wanted.with_own_schema(bundled(source)?, VersionFit::Exact));
        }
        let installed = self.installed.iter().filter(of_source).filter(|schema| wanted.allows(schema));
        match installed.max_by_key(|schema| &schema.version) {
            Some(schema) if wanted.in_use.is_some() => Some(wanted.with_own_schema(schema.clone(), VersionFit::Exact)),
            Some(schema) => Some(wanted.with_own_schema(schema.clone(), VersionFit::Allowed)),
            None => wanted.in_the_bundle(source),
        }
    }
}

/// The versions that a configuration may use.
#[derive(Clone, Copy)]
struct Wanted<'a> {
    in_use: Option<&'a Version>,
    /// This is `None` if one of the constraints cannot be read.
    constraint: Option<&'a Constraint>,
}

impl Wanted<'_> {
    fn allows(self, schema: &ProviderSchema) -> bool {
        let Some(version) = &schema.version else { return false };
        match self.in_use {
            Some(in_use) => in_use == version,
            None => self.constraint.is_some_and(|constraint| constraint.allows(version)),
        }
    }

    fn choice(self, bundled: &Bundled) -> Choice {
        match (self.in_use, self.constraint) {
            (Some(version), _) => bundled.history.for_version(version),
            (None, Some(constraint)) => {
                let choice = bundled.history.for_constraint(constraint);
                let major = bundled.history.releases.last().map_or(0, |newest| newest.version.major);
                if bundled.is_outdated() && constraint.allows(&Version::new(major + 1, 0, 0)) {
                    return Choice { fit: VersionFit::Mismatched, ..choice };
                }
                choice
            }
            (None, None) => bundled.history.for_any_version(),
        }
    }

    fn in_the_bundle(self, source: &ProviderAddress) -> Option<SelectedSchema> {
        let bundled = Bundled::of_family(source)?;
        let choice = self.choice(bundled);
        let schema = bundled.schema(choice.window);
        let is_borrowed = schema.source != *source;
        Some(SelectedSchema {
            fit: if is_borrowed { VersionFit::Borrowed } else { choice.fit },
            facts_fit: facts_fit(bundled, choice, &schema, source),
            may_lack_names: choice.may_lack_names || is_borrowed,
            in_use: self.in_use.cloned(),
            schema,
        })
    }

    /// For a schema that is not the bundle's, and has only its facts from there.
    fn with_own_schema(self, schema: Arc<ProviderSchema>, fit: VersionFit) -> SelectedSchema {
        let in_use = self.in_use.cloned();
        let facts_fit = match Bundled::of_family(&schema.source) {
            Some(bundled) => {
                let choice = Wanted { in_use: schema.version.as_ref().or(self.in_use), ..self }.choice(bundled);
                facts_fit(bundled, choice, &schema, &schema.source).max(fit)
            }
            None if schema.source == ProviderAddress::BUILTIN => VersionFit::Exact,
            None => VersionFit::Mismatched,
        };
        SelectedSchema { schema, fit, facts_fit, may_lack_names: false, in_use }
    }
}

/// Facts are certain only for the release on which they were observed.
fn facts_fit(bundled: &Bundled, choice: Choice, schema: &ProviderSchema, source: &ProviderAddress) -> VersionFit {
    let release = &bundled.history.releases[choice.window.used];
    // A given schema has no version, and so the newest release's facts. Some major versions have none of their own.
    if schema.facts_version() != Some(&release.version) {
        return VersionFit::Mismatched;
    }
    let is_observed = release.is_probed && bundle::has(source);
    if is_observed { choice.fit } else { choice.fit.max(VersionFit::Allowed) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::ProviderParts;

    fn aws() -> ProviderAddress {
        ProviderAddress::parse("aws")
    }

    #[test]
    fn the_lock_file_overrides_constraints() {
        let version = bundled(&aws()).unwrap().version.clone().unwrap();
        let fit = |locked: Option<&Version>, constraints: &[&str]| {
            Catalog::default().select(&aws(), locked, constraints).unwrap().fit
        };
        assert_eq!(fit(Some(&version), &["~> 4.0"]), VersionFit::Exact);
        assert_eq!(fit(Some(&Version::new(2, 0, 0)), &[]), VersionFit::Mismatched);
        assert_eq!(fit(None, &[">= 4.0"]), VersionFit::Allowed);
        assert_eq!(fit(None, &["~> 4.0", "~> 5.0"]), VersionFit::Mismatched);
        assert_eq!(fit(None, &[&version.to_string()]), VersionFit::Exact);
    }

    #[test]
    fn an_installed_schema_is_exact_and_has_the_facts_of_the_nearest_release() {
        let select = |version: Version| {
            let parts = ProviderParts { source: aws(), version: Some(version.clone()), ..ProviderParts::default() };
            let installed = vec![Arc::new(parts.finish().with_bundled_facts())];
            let selected = Catalog { installed, ..Catalog::default() }.select(&aws(), Some(&version), &[]).unwrap();
            assert_eq!(selected.fit, VersionFit::Exact);
            (selected.schema.facts_version().unwrap().to_string(), selected.facts_fit)
        };
        assert_eq!(select(Version::new(5, 100, 0)), ("5.100.0".into(), VersionFit::Exact));
        assert_eq!(select(Version::new(6, 45, 0)), ("6.46.0".into(), VersionFit::Allowed));
        assert_eq!(select(Version::new(6, 999, 0)).1, VersionFit::Near);
    }

    #[test]
    fn google_beta_borrows_and_strangers_get_nothing() {
        let select = |source| Catalog::default().select(&ProviderAddress::parse(source), None, &[]);
        let beta = select("hashicorp/google-beta").unwrap();
        assert_eq!((beta.fit, beta.facts_fit), (VersionFit::Borrowed, VersionFit::Allowed));
        assert!(select("acme/aws").is_none());
    }
}
