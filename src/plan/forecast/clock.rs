//! Objects that a provider renews once a time in their state has passed.

use jiff::{SignedDuration, Timestamp};

use crate::value::Value;

/// Says so if the `stored` object is due. Until then, the clock changes nothing.
pub fn expiry(type_name: &str, stored: &Value) -> Option<String> {
    let time = |name: &str| stored.get(name)?.as_str()?.parse::<Timestamp>().ok();
    let (name, due) = match type_name {
        "time_rotating" => ("rotation_rfc3339", time("rotation_rfc3339")?),
        "tls_self_signed_cert" | "tls_locally_signed_cert" => {
            let hours = stored.get("early_renewal_hours").and_then(Value::as_i64).unwrap_or(0);
            let early = SignedDuration::from_secs(hours.saturating_mul(3600));
            ("validity_end_time", time("validity_end_time")?.saturating_sub(early).ok()?)
        }
        _ => return None,
    };
    (due <= Timestamp::now()).then(|| format!("going by its `{name}`, it is due, so its provider will renew it"))
}
