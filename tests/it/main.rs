//! Tests of the `tfsight` program as its users run it.

mod expressions;
mod fmt;
mod program;
