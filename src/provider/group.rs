//! A child process that takes its own children with it when it is stopped.

use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use tempfile::TempDir;

use super::tether::{self, Tether};

/// Stops the program when dropped. The program also ends if tfsight is killed; on Linux, with the thread that started it.
pub struct ProcessGroup {
    pub child: Child,
    tether: Option<Tether>,
    status: Option<ExitStatus>,
}

impl ProcessGroup {
    pub fn spawn(command: &mut Command) -> io::Result<ProcessGroup> {
        tether::detach(command);
        let mut group = ProcessGroup { child: command.spawn()?, tether: None, status: None };
        group.tether = Some(Tether::to(&group.child)?);
        Ok(group)
    }

    pub fn ends_within(&self, time: Duration) -> io::Result<bool> {
        // Unlike `Child::try_wait`, this leaves the process's number taken, for `finish`.
        Ok(waitpid_any::WaitHandle::open(self.child.id() as i32)?.wait_timeout(time)?.is_some())
    }

    /// Stops whatever still runs.
    pub fn finish(&mut self) -> io::Result<ExitStatus> {
        if let Some(status) = self.status {
            return Ok(status);
        }
        // The group's number stays taken until the `wait` below, so this stops no stranger.
        drop(self.tether.take());
        // It fails only when the program has already ended.
        _ = self.child.kill();
        Ok(*self.status.insert(self.child.wait()?))
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        _ = self.finish();
    }
}

/// A temporary folder that other users cannot read.
pub fn private_folder_in(parent: &Path, prefix: &str) -> io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix(prefix).tempdir_in(parent)
}
