//! Expressions, templates and functions, given a scope.

pub mod functions;
