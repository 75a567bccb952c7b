//! Chooses a provider's schema, and says how far it can be trusted.

use std::sync::Arc;

use semver::Version;

use super::{BUILTIN_SOURCE, Constraint, ProviderSchema, bundled};

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    /// From `--schema` and `tfsight.hcl`; the last one for a source wins.
    pub given: Vec<Arc<ProviderSchema>>,
    /// From the providers that the root has installed.
    pub installed: Vec<Arc<ProviderSchema>>,
}

/// Ordered from the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Fit {
    /// The very version in use: a finding is an error.
    Exact,
    /// Nothing says which version is in use, and this one may be: a warning that names it.
    Allowed,
    /// Another version is in use: a hint.
    Mismatched,
    /// A sibling provider's schema, good for hover and values only.
    Borrowed,
}

#[derive(Clone, Debug)]
pub struct Selected {
    pub schema: Arc<ProviderSchema>,
    pub fit: Fit,
    /// The same for the schema's facts, which always come from the bundled version.
    pub facts_fit: Fit,
}

impl Catalog {
    /// `source` is normalized; `constraints` are those of every module of the configuration.
    pub fn select(&self, source: &str, locked: Option<&Version>, constraints: &[&str]) -> Option<Selected> {
        let fit = |version: Option<&Version>| match source {
            BUILTIN_SOURCE => Fit::Exact,
            _ => fit_of(version, locked, constraints),
        };
        let of_source = |schema: &&Arc<ProviderSchema>| schema.source == source;
        let given = self.given.iter().rfind(of_source);
        let installed = || {
            let matching = self.installed.iter().filter(of_source);
            let usable = matching.filter(|schema| fit(schema.version.as_ref()) <= Fit::Allowed);
            usable.max_by_key(|schema| &schema.version)
        };
        let (schema, schema_fit) = match (given, installed(), bundled(source)) {
            (Some(given), ..) => (given.clone(), Fit::Exact),
            (_, Some(schema), _) => (schema.clone(), fit(schema.version.as_ref())),
            (.., Some(schema)) => (schema.clone(), fit(schema.version.as_ref())),
            _ if source == "hashicorp/google-beta" => (bundled("hashicorp/google")?, Fit::Borrowed),
            _ => return None,
        };
        let facts_fit = match source {
            "hashicorp/google-beta" => Fit::Borrowed,
            _ if schema.version.is_some() && schema.facts_version() != schema.version.as_ref() => Fit::Mismatched,
            _ => fit(schema.facts_version()),
        };
        Some(Selected { schema, fit: schema_fit, facts_fit })
    }
}

fn fit_of(version: Option<&Version>, locked: Option<&Version>, constraints: &[&str]) -> Fit {
    let Some(version) = version else {
        return Fit::Mismatched;
    };
    if let Some(locked) = locked {
        return if locked == version { Fit::Exact } else { Fit::Mismatched };
    }
    let mut fit = Fit::Allowed;
    for text in constraints {
        match Constraint::parse(text) {
            Ok(constraint) if !constraint.allows(version) => return Fit::Mismatched,
            Ok(constraint) if constraint.pinned().is_some() => fit = Fit::Exact,
            Ok(_) => {}
            Err(_) => return Fit::Mismatched,
        }
    }
    fit
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::ProviderParts;

    const AWS: &str = "hashicorp/aws";

    #[test]
    fn the_lock_file_overrides_constraints() {
        let version = bundled(AWS).unwrap().version.clone().unwrap();
        let fit = |locked: Option<&Version>, constraints: &[&str]| {
            Catalog::default().select(AWS, locked, constraints).unwrap().fit
        };
        assert_eq!(fit(Some(&version), &["~> 4.0"]), Fit::Exact);
        assert_eq!(fit(Some(&Version::new(4, 67, 0)), &[]), Fit::Mismatched);
        assert_eq!(fit(None, &[">= 4.0"]), Fit::Allowed);
        assert_eq!(fit(None, &[">= 4.0", "< 5"]), Fit::Mismatched);
        assert_eq!(fit(None, &[&version.to_string()]), Fit::Exact);
    }

    #[test]
    fn an_installed_schema_is_exact_while_its_facts_are_not() {
        let version = Version::new(4, 67, 0);
        let parts = ProviderParts { source: AWS.into(), version: Some(version.clone()), ..ProviderParts::default() };
        let installed = vec![Arc::new(parts.finish().with_bundled_facts())];
        let catalog = Catalog { installed, ..Catalog::default() };
        let selected = catalog.select(AWS, Some(&version), &[]).unwrap();
        assert_eq!((selected.fit, selected.facts_fit), (Fit::Exact, Fit::Mismatched));
    }

    #[test]
    fn google_beta_borrows_and_strangers_get_nothing() {
        let select = |source| Catalog::default().select(source, None, &[]);
        assert_eq!(select("hashicorp/google-beta").unwrap().fit, Fit::Borrowed);
        assert!(select("acme/aws").is_none());
    }
}
