//! What arguments must look like, by the providers' validators and the services' APIs, and which kind of
//! identifier each attribute is. `docs/values.md` says where the tables in `data/limits` come from.
//!
//! Start with [`Limit`]. [`limits_of`] finds those of a type.

mod form;
mod identifier;
mod limit;
mod pattern;
mod table;
mod text;

pub use form::Form;
pub use identifier::Identifier;
pub use limit::{Breach, Limit};
pub use pattern::Pattern;
pub use table::{Authority, TypeLimits, has_probed_validators, identifiers_of, limits_of};
pub use text::Text;
