//! "Did you mean".

use super::{Diagnostic, Edit, FixKind};
use crate::syntax::Span;

/// The candidate that `wrong` most likely stands for, if any is close.
pub fn closest<S: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let squash = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let (squashed, length) = (squash(wrong), wrong.chars().count());
    let distance = |candidate: &str| {
        let typos = (squashed.len().abs_diff(candidate.len()) < 12)
            .then(|| strsim::osa_distance(&squashed, &squash(candidate)))?;
        let extends = |long: &str, short: &str| {
            long.strip_prefix(short).is_some_and(|rest| rest.starts_with('_'))
                || long.strip_suffix(short).is_some_and(|rest| rest.ends_with('_'))
        };
        if typos <= (length / 3).clamp(1, 3) && typos < length {
            Some(typos)
        } else {
            (extends(wrong, candidate) || extends(candidate, wrong)).then_some(4 + typos)
        }
    };
    let scored = candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref() != wrong)
        .filter_map(|candidate| Some((distance(candidate.as_ref())?, candidate)));
    scored.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}

/// "`a`, `b` or `c`", cut short if there are many.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>, conjunction: &str) -> String {
    const SHOWN: usize = 8;
    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    if names.len() > SHOWN + 1 {
        let more = names.split_off(SHOWN).len();
        names.push(format!("{more} more"));
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

impl Diagnostic {
    /// Offers the closest candidate in the place of the bare word at `span`.
    pub(super) fn suggesting<S: AsRef<str>>(
        self,
        span: Span,
        wrong: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> Diagnostic {
        match closest(wrong, candidates) {
            Some(meant) => self.meaning(span, meant.as_ref(), meant.as_ref()),
            None => self,
        }
    }

    /// `written` is `meant` as it must stand in the file.
    pub(super) fn meaning(self, span: Span, meant: &str, written: &str) -> Diagnostic {
        self.help(format!("did you mean `{meant}`?")).fix(
            FixKind::Unsafe,
            format!("Change to `{meant}`"),
            [Edit::replace(span, written)],
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_typos_other_cases_and_longer_names() {
        let names = ["age", "encrypted", "storage_class"];
        assert_eq!(closest("encrpyted", names), Some("encrypted"));
        assert_eq!(closest("storageClass", names), Some("storage_class"));
        assert_eq!(closest("age_days", names), Some("age"));
        assert_eq!(closest("location", names), None);
    }
}
