//! hashicorp/tls.

use jiff::SignedDuration;

use super::{ProviderModel, StoredObject};
use crate::model::clock::renewal;
use crate::value::Value;

pub struct Tls;

impl ProviderModel for Tls {
    fn hidden_change(&self, object: &StoredObject) -> Option<String> {
        if !matches!(object.type_name, "tls_self_signed_cert" | "tls_locally_signed_cert") {
            return None;
        }
        let hours = object.value.get("early_renewal_hours").and_then(Value::as_i64).unwrap_or(0);
        renewal(object.value, "validity_end_time", SignedDuration::from_secs(hours.saturating_mul(3600)))
    }
}
