//! The user's cache of remote modules, providers and their documentation, and the downloads that fill it.
//!
//! Start with [`Downloader::get`], which answers one [`Need`], and [`Index`], which says what the cache holds.
//! The user's own `terraform`, `tofu` and `git` do all the talking to servers.

mod cache;
mod credentials;
mod documentation;
mod download;
mod index;
mod package;
mod page;
mod scratch;
mod terraform;

pub use cache::Cache;
pub use documentation::{page_name, page_path};
pub use download::{Downloader, Need};
pub use index::{Index, Release};
pub use package::{Package, PackageKind, Selector};
pub use page::Page;
pub use scratch::Patience;
