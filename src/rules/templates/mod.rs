//! Rules about templates, and the scripts and documents that they render.

pub mod invalid_template;
mod shell;
pub mod template_output;
pub mod unquoted_json;
pub mod unused_template_variable;
