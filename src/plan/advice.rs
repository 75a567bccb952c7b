//! What to do about noise, and about a provider that contradicts itself.

use super::change::Change;
use super::diff::{self, Cause, Significance};
use super::real::ProviderError;
use crate::value::{PathStep, path_text};

pub fn advise(change: &Change) -> Vec<String> {
    if !change.is_modification() {
        return Vec::new();
    }
    let diff = change.diff();
    let leaves = diff.leaves();
    let mut advice = Vec::new();
    for forcing in &change.replace_paths {
        let beneath =
            || leaves.iter().filter(|(path, _)| path.starts_with(forcing)).map(|(_, leaf)| leaf.cause.significance());
        if beneath().any(|significance| significance == Significance::Noise)
            && beneath().all(|significance| significance != Significance::Real)
        {
            let path = path_text(forcing);
            advice.push(format!(
                "Noise alone in `{path}` destroys and recreates it. Restore the old text before you apply."
            ));
        }
    }
    let mut advised = Vec::new();
    for (path, leaf) in &leaves {
        let Some(PathStep::Key(name)) = path.first() else { continue };
        let sentence = match leaf.cause {
            Cause::JsonLayout => {
                format!("Build `{name}` with `jsonencode`, and have whatever else writes it keep that layout.")
            }
            Cause::YamlLayout => {
                format!("Build `{name}` with `yamlencode`, and have whatever else writes it keep that layout.")
            }
            // A replacement resets such values whatever the configuration says.
            Cause::NullOrEmpty | Cause::NullOrZero if !change.action.replaces() => {
                format!(
                    "If `{name}` is back in the plan after an apply, set in it what the state holds, \
                     or see whether it comes out emptier than you meant."
                )
            }
            _ => continue,
        };
        if !advised.contains(&name) {
            advised.push(name);
            advice.push(sentence);
        }
    }
    advice
}

impl ProviderError {
    pub fn diff(&self) -> Option<diff::Diff> {
        self.values.as_ref().map(|(expected, got)| diff::of_free_values(expected, got))
    }

    pub fn advice(&self) -> Vec<String> {
        let name = self.path.split(['.', '[']).next().unwrap_or_default();
        if name.is_empty() || name == "Root" {
            return vec![
                "The provider lost the object after applying it. Check whether it exists, and import it if so.".into(),
            ];
        }
        let is_noise = self.diff().is_some_and(|diff| diff.count(Significance::Real) == 0 && !diff.is_same());
        let workaround = match is_noise {
            true => format!(
                "The two values mean the same. Until the provider is mended, write `{name}` exactly as it returns it."
            ),
            false => format!("Until the provider is mended, write into `{name}` what the provider adds or changes."),
        };
        let split = format!(
            "A provider may not alter a configured value. Its authors should split `{name}` into a configured \
             attribute (`base_{name}`), which it keeps as written, and a computed one (`final_{name}`) for the result."
        );
        vec![split, workaround]
    }
}
