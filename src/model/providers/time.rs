//! hashicorp/time.

use jiff::SignedDuration;

use super::{ProviderModel, StoredObject};
use crate::model::clock::renewal;

pub struct Time;

impl ProviderModel for Time {
    fn hidden_change(&self, object: &StoredObject) -> Option<String> {
        match object.type_name {
            "time_rotating" => renewal(object.value, "rotation_rfc3339", SignedDuration::ZERO),
            _ => None,
        }
    }
}
