//! Types and values in the packed form.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smol_str::SmolStr;

use crate::value::{Field, Type, Value};

#[derive(Serialize, Deserialize)]
enum StoredType {
    Dynamic,
    Bool,
    Number,
    String,
    List(Box<StoredType>),
    Set(Box<StoredType>),
    Map(Box<StoredType>),
    Tuple(Vec<StoredType>),
    /// Each field's name, type and whether it is optional.
    Object(Vec<(SmolStr, StoredType, bool)>),
}

impl From<&Type> for StoredType {
    fn from(ty: &Type) -> StoredType {
        let boxed = |element: &Type| Box::new(element.into());
        match ty {
            Type::Dynamic => StoredType::Dynamic,
            Type::Bool => StoredType::Bool,
            Type::Number => StoredType::Number,
            Type::String => StoredType::String,
            Type::List(element) => StoredType::List(boxed(element)),
            Type::Set(element) => StoredType::Set(boxed(element)),
            Type::Map(element) => StoredType::Map(boxed(element)),
            Type::Tuple(items) => StoredType::Tuple(items.iter().map(StoredType::from).collect()),
            Type::Object(fields) => {
                StoredType::Object(fields.iter().map(|f| (f.name.clone(), (&f.ty).into(), f.optional)).collect())
            }
        }
    }
}

impl From<StoredType> for Type {
    fn from(stored: StoredType) -> Type {
        match stored {
            StoredType::Dynamic => Type::Dynamic,
            StoredType::Bool => Type::Bool,
            StoredType::Number => Type::Number,
            StoredType::String => Type::String,
            StoredType::List(element) => Type::list((*element).into()),
            StoredType::Set(element) => Type::set((*element).into()),
            StoredType::Map(element) => Type::map((*element).into()),
            StoredType::Tuple(items) => Type::tuple(items.into_iter().map(Type::from)),
            StoredType::Object(fields) => Type::object(
                fields.into_iter().map(|(name, ty, optional)| Field { optional, ..Field::new(name, ty.into()) }),
            ),
        }
    }
}

/// True if the two are packed alike.
pub fn are_equal<T: Serialize>(a: &T, b: &T) -> bool {
    postcard::to_stdvec(a) == postcard::to_stdvec(b)
}

/// One zstd frame, which is how a type's schema and its history are each packed.
pub fn to_frame(value: &impl Serialize, compression_level: i32) -> anyhow::Result<Vec<u8>> {
    Ok(zstd::bulk::compress(&postcard::to_stdvec(value)?, compression_level)?)
}

/// Gives `None` if the frame is damaged.
pub fn from_frame<T: DeserializeOwned>(frame: &[u8]) -> Option<T> {
    postcard::from_bytes(&zstd::decode_all(frame).ok()?).ok()
}

pub mod version {
    use semver::Version;
    use serde::de::Error;

    use super::*;

    pub fn serialize<S: Serializer>(version: &Version, serializer: S) -> Result<S::Ok, S::Error> {
        version.to_string().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Version, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

pub mod ty {
    use super::*;

    pub fn serialize<S: Serializer>(ty: &Type, serializer: S) -> Result<S::Ok, S::Error> {
        StoredType::from(ty).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Type, D::Error> {
        StoredType::deserialize(deserializer).map(Type::from)
    }
}

pub mod value {
    use serde::de::Error;

    use super::*;

    pub fn serialize<S: Serializer>(value: &Value, serializer: S) -> Result<S::Ok, S::Error> {
        (StoredType::from(&value.ty()), value.to_json().to_string()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        let (ty, text) = <(StoredType, String)>::deserialize(deserializer)?;
        let json = serde_json::from_str(&text).map_err(D::Error::custom)?;
        Value::from_json(&json).convert(&ty.into()).map_err(D::Error::custom)
    }
}
