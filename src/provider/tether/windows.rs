//! Ties a child and its own children to tfsight's life, on Windows.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use win32job::{ExtendedLimitInfo, Job};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// Windows ends a job's processes when its handle closes, which that does however tfsight ends.
pub struct Tether {
    _job: Job,
}

/// The program gets no console on which to ask for a password, and opens no window beside the editor.
pub fn detach(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW);
}

impl Tether {
    pub fn to(child: &Child) -> io::Result<Tether> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        job.assign_process(child.as_raw_handle() as isize)?;
        Ok(Tether { _job: job })
    }
}

#[cfg(test)]
mod tests {
    use std::process::Stdio;

    use super::*;

    #[test]
    fn the_child_ends_when_the_job_closes() {
        // It would wait for its input, which stays open.
        let mut child = Command::new("cmd").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
        let _input = child.stdin.take();
        let tether = Tether::to(&child).unwrap();
        assert_eq!(child.try_wait().unwrap(), None);
        drop(tether);
        child.wait().unwrap();
    }
}
