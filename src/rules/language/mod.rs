//! Rules about the shape of the language: its syntax, its blocks and their own arguments.

pub mod deprecated;
pub mod duplicate_declaration;
pub mod invalid_block;
pub mod invalid_meta_argument;
pub mod other_dialect;
pub mod required_version;
pub mod syntax_error;
pub mod unused_declaration;
