//! Which recorded releases stand for the versions that a configuration may use.

use semver::Version;

use super::History;
use crate::schema::{Constraint, VersionFit};

/// The release whose schema is used, and the ends of those that may be in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Window {
    pub oldest: usize,
    pub used: usize,
    pub newest: usize,
}

impl Window {
    pub fn only(release: usize) -> Window {
        Window { oldest: release, used: release, newest: release }
    }

    /// True if both sides of the change that `release` made may be in use.
    pub(super) fn spans(self, release: usize) -> bool {
        self.oldest < release && release <= self.newest
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub window: Window,
    pub fit: VersionFit,
    /// The version in use may be one that is not recorded.
    pub may_lack_names: bool,
}

impl History {
    pub fn for_version(&self, version: &Version) -> Choice {
        let next = match self.releases.binary_search_by(|release| release.version.cmp(version)) {
            Ok(found) => return Choice { window: Window::only(found), fit: VersionFit::Exact, may_lack_names: false },
            Err(next) => next,
        };
        let oldest = next.saturating_sub(1);
        let newest = next.min(self.releases.len() - 1);
        let is_of_its_major = |release: usize| self.releases[release].version.major == version.major;
        // Within a major version names are only added, so the newer neighbour has them all.
        let (used, fit) = match (is_of_its_major(oldest), is_of_its_major(newest)) {
            (true, true) if oldest != newest => (newest, VersionFit::Allowed),
            (_, true) => (newest, VersionFit::Near),
            (true, false) => (oldest, VersionFit::Near),
            (false, false) => (newest, VersionFit::Mismatched),
        };
        Choice { window: Window { oldest, used, newest }, fit, may_lack_names: true }
    }

    /// The newest release that is allowed is used, as `init` would install it.
    pub fn for_constraint(&self, constraint: &Constraint) -> Choice {
        let allows = |release: &super::Release| constraint.allows(&release.version);
        let Some((oldest, used)) = self.releases.iter().position(allows).zip(self.releases.iter().rposition(allows))
        else {
            return constraint.example().map_or(self.for_any_version(), |version| self.for_version(&version));
        };
        let version = &self.releases[used].version;
        let next_minor = Version::new(version.major, version.minor + 1, 0);
        let allows_later = !self.releases[used].is_last_of_major && constraint.allows(&next_minor)
            || constraint.allows(&Version::new(version.major + 1, 0, 0));
        let next = self.releases.get(used + 1);
        let may_lack_names = allows_later && next.is_none_or(|next| next.follows_a_gap);
        let window = Window {
            // With no constraint at all, nothing speaks for an older release.
            oldest: if constraint.is_empty() { used } else { oldest },
            used,
            newest: if may_lack_names && next.is_some() { used + 1 } else { used },
        };
        Choice { window, fit: VersionFit::Allowed, may_lack_names }
    }

    /// For constraints that cannot be read, or that contradict each other.
    pub fn for_any_version(&self) -> Choice {
        let window = Window { oldest: 0, ..Window::only(self.releases.len() - 1) };
        Choice { window, fit: VersionFit::Mismatched, may_lack_names: true }
    }
}
