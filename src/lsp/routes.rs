//! The system reports a change under the file's real path, while the workspace knows a file by the
//! path that it was read under. Links lie between the two.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use notify::RecursiveMode;
use rustc_hash::FxHashMap;

use crate::workspace::{Extent, normalize};

/// Linux follows no more links in one path.
const MAX_LINKS: usize = 40;

/// For each real path, the watched paths that end there or that pass through it as a link.
#[derive(Default)]
pub struct Routes(BTreeMap<PathBuf, Vec<(PathBuf, Extent)>>);

impl Routes {
    pub fn new(watched: &[(PathBuf, Extent)]) -> Routes {
        let mut routes = Routes::default();
        let mut resolver = Resolver::default();
        for (path, extent) in watched {
            let route = resolver.resolve(path, MAX_LINKS);
            for link in route.links {
                routes.0.entry(link).or_default().push((path.clone(), Extent::File));
            }
            routes.0.entry(route.end).or_default().push((path.clone(), *extent));
        }
        routes
    }

    /// The watched paths that may mean something else once `real` has come, gone or been written to.
    pub fn leading_to(&self, real: &Path, comes_or_goes: bool) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for (stop, watched) in self.0.range(real.to_owned()..).take_while(|(stop, _)| stop.starts_with(real)) {
            if !comes_or_goes && stop != real {
                break;
            }
            let affected = watched.iter().filter(|(_, extent)| comes_or_goes || *extent == Extent::File);
            found.extend(affected.map(|(path, _)| path.clone()));
        }
        found
    }

    /// The names that `real` has inside watched folders.
    pub fn names_of(&self, real: &Path) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for (depth, above) in real.ancestors().enumerate().skip(1) {
            let Ok(rest) = real.strip_prefix(above) else { continue };
            for (folder, extent) in self.0.get(above).into_iter().flatten() {
                if *extent == Extent::Tree || *extent == Extent::Entries && depth == 1 {
                    found.push(folder.join(rest));
                }
            }
        }
        found
    }

    /// The folders that the system has to watch. Those above a path are among them, as any of
    /// them may be replaced.
    pub fn folders(&self) -> BTreeMap<PathBuf, RecursiveMode> {
        let mut folders = BTreeMap::new();
        let mut tree: Option<&Path> = None;
        // Paths are sorted so that all under a folder follows it directly.
        for (real, watched) in &self.0 {
            if tree.is_some_and(|tree| real.starts_with(tree)) {
                continue;
            }
            let has = |wanted: Extent| watched.iter().any(|(_, extent)| *extent == wanted);
            if has(Extent::Tree) {
                tree = Some(real);
                folders.insert(real.clone(), RecursiveMode::Recursive);
            }
            for above in real.ancestors().skip(usize::from(!has(Extent::Entries))) {
                folders.entry(above.to_owned()).or_insert(RecursiveMode::NonRecursive);
            }
        }
        folders.retain(|folder, _| folder.is_dir());
        folders
    }
}

#[derive(Clone)]
struct Route {
    /// The real path of each link on the way.
    links: Vec<PathBuf>,
    end: PathBuf,
}

/// Unlike `canonicalize`, it names the links, and follows one whose target is missing.
#[derive(Default)]
struct Resolver(FxHashMap<PathBuf, Route>);

impl Resolver {
    fn resolve(&mut self, path: &Path, links_left: usize) -> Route {
        if let Some(route) = self.0.get(path) {
            return route.clone();
        }
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            return Route { links: Vec::new(), end: path.to_owned() };
        };
        let Route { mut links, end: folder } = self.resolve(parent, links_left);
        let mut end = folder.join(name);
        if links_left > 0
            && let Ok(target) = end.read_link()
        {
            let onward = self.resolve(&normalize(&folder.join(target)), links_left - 1);
            links.push(end);
            links.extend(onward.links);
            // A circle of links would otherwise double the list at each turn.
            links.sort();
            links.dedup();
            end = onward.end;
        }
        let route = Route { links, end };
        self.0.insert(path.to_owned(), route.clone());
        route
    }
}
