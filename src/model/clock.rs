//! Objects that a provider renews once a time in their state has passed.

use jiff::{SignedDuration, Timestamp};

use crate::value::Value;

/// Says so if the time in the attribute `name` is less than `early` away. Until then, the clock changes nothing.
pub fn renewal(stored: &Value, name: &str, early: SignedDuration) -> Option<String> {
    let due = stored.get(name)?.as_str()?.parse::<Timestamp>().ok()?.saturating_sub(early).ok()?;
    (due <= Timestamp::now()).then(|| format!("going by its `{name}`, it is due, so its provider will renew it"))
}
