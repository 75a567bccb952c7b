//! Ties a child's process group to tfsight's life, on Linux and macOS.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// Kills the group when dropped.
pub struct Tether {
    group: libc::pid_t,
    /// Only Linux can signal a child when its parent dies, so other systems need a process that waits for that.
    watchdog: Option<Child>,
}

/// A session of its own gives the program a process group, and no terminal on which to ask for a password.
pub fn detach(command: &mut Command) {
    // SAFETY: both are plain system calls, which are safe between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::setsid();
            #[cfg(target_os = "linux")]
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}

impl Tether {
    pub fn to(child: &Child) -> io::Result<Tether> {
        let watchdog = if cfg!(target_os = "linux") { None } else { Some(watchdog_for(child)?) };
        Ok(Tether { group: child.id() as libc::pid_t, watchdog })
    }
}

impl Drop for Tether {
    fn drop(&mut self) {
        // SAFETY: it is a plain system call.
        unsafe { libc::killpg(self.group, libc::SIGKILL) };
        if let Some(watchdog) = &mut self.watchdog {
            _ = watchdog.kill();
            _ = watchdog.wait();
        }
    }
}

/// A shell that kills the child's group once its input ends, which that does however tfsight ends.
fn watchdog_for(child: &Child) -> io::Result<Child> {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", r#"read -r line; kill -s KILL -- "-$0""#, &child.id().to_string()]);
    // In tfsight's own group, a Ctrl-C would kill it first.
    shell.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;

    use super::*;

    #[test]
    fn the_watchdog_kills_the_group_when_its_input_ends() {
        let mut command = Command::new("sleep");
        detach(command.arg("60"));
        let mut child = command.spawn().unwrap();
        let mut watchdog = watchdog_for(&child).unwrap();
        assert_eq!(child.try_wait().unwrap(), None);
        // This closes its input first.
        watchdog.wait().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGKILL));
    }
}
