//! Files, open documents, the module graph, caches, snapshots and trust.

pub mod write;
