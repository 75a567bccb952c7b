//! The outputs of other roots, as they would be once those are applied.

use std::path::Path;
use std::sync::Arc;

use smol_str::SmolStr;

use super::states::{Workspace, Writer};
use crate::analysis::{AppliedRoot, applied_root};
use crate::config::Backend;
use crate::paths::{file_name, slashed};
use crate::workspace::Options;
use crate::workspace::project::{Environment, Graph, Root};
use crate::workspace::queries::Reader;
use crate::workspace::runs::RunLoader;

/// Roots may read each other in a circle. A limit on the depth ends that, with the same result from every start.
const MAX_ROOTS_DEEP: usize = 4;

impl Reader<'_> {
    /// The one root that writes the state which the root in `dir` reads.
    pub fn root_writing(&self, dir: &Path, read: &Backend, workspace: &str) -> Option<Arc<AppliedRoot>> {
        let index = self.snapshot.state_index(dir);
        let writers = index.writers(dir, read, workspace).into_iter();
        let roots: Vec<Root> = writers.filter_map(|(writer, workspace)| self.root_of(writer, workspace)).collect();
        let [root] = &roots[..] else { return None };
        self.applied(root)
    }

    fn root_of(&self, writer: &Writer, workspace: Workspace) -> Option<Root> {
        let environments = self.environments(&writer.dir);
        let folder = file_name(&writer.dir);
        let (Workspace::Named(name) | Workspace::Tagged(name)) = &workspace;
        let is_it = |environment: &&Environment| match (&environment.workspace, &environment.name) {
            _ if writer.environment.is_some() => environment.name == writer.environment,
            (Some(own), _) => own == name,
            (None, Some(own)) if matches!(workspace, Workspace::Tagged(_)) => ["-", "_"]
                .iter()
                .any(|joint| *name == format!("{folder}{joint}{own}") || *name == format!("{own}{joint}{folder}")),
            (None, own) => own.as_ref() == Some(name),
        };
        let environment = match (environments.named.iter().find(is_it), &workspace) {
            (Some(environment), _) => environment.clone(),
            (None, Workspace::Tagged(name)) if **name != *folder => return None,
            (None, _) => Environment::default(),
        };
        Some(Root {
            dir: writer.dir.clone(),
            environment: Environment { workspace: Some(name.clone()), ..environment },
        })
    }

    /// How many roots' outputs are being worked out, one for the next.
    pub(super) fn roots_deep(&self) -> usize {
        self.depth_in(&self.estate().applied)
    }

    /// Gives `None` if the root's outputs cannot all be listed.
    pub fn applied(&self, root: &Root) -> Option<Arc<AppliedRoot>> {
        let depth = self.roots_deep();
        if depth >= MAX_ROOTS_DEEP {
            return None;
        }
        let setup = Arc::new(self.setup(&root.dir, &Graph::default()));
        self.memoized_given(&self.estate().applied, (root.clone(), depth), setup.clone(), |reader| {
            // What the command line gives is for the root that it names.
            let (mut request, _) = reader.request_given(&root.dir, &root.environment, &Options::default());
            if request.module.files.is_empty() || !request.module.is_intact() {
                return None;
            }
            // Values that come from elsewhere, as a required one then must, may override any default as well.
            let set: Vec<SmolStr> = request.inputs.iter().map(|input| input.name.clone()).collect();
            let mut variables = request.module.variables.iter();
            if variables.any(|(name, variable)| variable.is_required() && !set.contains(name)) {
                request.leave_unknown(|name| !set.contains(name));
            }
            let real = reader.real_environments(&root.dir);
            if root.environment.name.is_none() && !real.contains(&Environment::default()) {
                let varying: Vec<SmolStr> = real.iter().flat_map(|other| reader.variables_set_by(other)).collect();
                request.leave_unknown(|name| varying.contains(name));
            }
            Some(Arc::new(applied_root(reader.name_of(root), request, &RunLoader::new(reader, &setup))))
        })
    }

    /// A root's folder, from the top of its repository, with its environment.
    pub fn name_of(&self, root: &Root) -> String {
        let top = self.estate_top(&root.dir);
        let inside = root.dir.strip_prefix(&top).ok().filter(|way| *way != "");
        let folder = slashed(inside.or(root.dir.file_name().map(Path::new)).unwrap_or(&root.dir));
        let Environment { name, workspace, .. } = &root.environment;
        match name.as_ref().or(workspace.as_ref()).filter(|name| *name != "default") {
            Some(name) => format!("{folder} ({name})"),
            None => folder,
        }
    }
}
